// run.sh bench.ts TRIAL GRAPH REPEATS [FLAGS]: prints as JSON what a trial of the page has measured in each round.
// tests/bench/editor.py runs it.
import { readFileSync } from "node:fs";
import { launch, Session } from "./session";

const QUICK_EDIT_MS = 16;
const REST_MS = 1500;

const LEGS = 4;
/** So much of the wheel flies about 30 km, which is past all that was in view. */
const LEG_PIXELS = 250_000;

type Figures = Record<string, number>;

/** The seconds to the marks of engine/painter.ts from the first edit, or for `settled` from the last. */
async function secondsToMarks(session: Session): Promise<Figures> {
  await session.page.waitForFunction(() => performance.getEntriesByName("sharp").length, null, {
    polling: 200,
  });
  await session.settle();
  return session.page.evaluate(() => {
    const times = (mark: string) => performance.getEntriesByName(mark).map(({ startTime }) => startTime);
    const since = (time: number) => (time - (times("edit")[0] ?? NaN)) / 1000;
    const first = (...marks: string[]) => since(Math.min(...marks.flatMap(times)));
    return {
      painted: first("painted"),
      first: first("coarse", "heights"),
      ground: first("ground"),
      settled: since(Math.max(...times("sharp"))) - since(Math.max(...times("edit"))),
    };
  });
}

async function slide(session: Session, name: string, steps: number): Promise<Figures> {
  await session.page.waitForTimeout(REST_MS);
  await session.page.getByLabel(`${name} slider`).evaluate(
    async (slider, [count = 1, pause]) => {
      performance.clearMarks();
      for (let step = 0; step < count; step++) {
        slider.dispatchEvent(
          new KeyboardEvent("keydown", {
            key: count > 1 && step >= 0.6 * count ? "ArrowLeft" : "ArrowRight",
            bubbles: true,
          }),
        );
        await new Promise((resolve) =>
          step ? setTimeout(resolve, pause) : requestAnimationFrame(() => setTimeout(resolve)),
        );
        if (!step) performance.mark("painted");
      }
    },
    [steps, QUICK_EDIT_MS],
  );
  return secondsToMarks(session);
}

async function paint(session: Session, round: number): Promise<Figures> {
  const { page } = session;
  if (!round) await session.button("Paint").click();
  await page.mouse.move(...(await session.onLand(0.42 + 0.04 * (round % 5), 0.6)));
  await page.waitForTimeout(REST_MS);
  await page.evaluate(() => performance.clearMarks());
  await page.mouse.down();
  await page.mouse.up();
  return secondsToMarks(session);
}

/** From the page's first question about the graph. */
async function opening({ page }: Session): Promise<Figures> {
  await page.waitForFunction(() => performance.getEntriesByName("heights").length, null, { polling: 200 });
  return page.evaluate(() => {
    const asked = performance.getEntriesByType("resource").find(({ name }) => name.endsWith("/check"));
    return {
      first:
        ((performance.getEntriesByName("heights")[0]?.startTime ?? NaN) - (asked?.startTime ?? NaN)) / 1000,
    };
  });
}

/** The page's MiB after some legs, with the arrays behind its textures and meshes. */
async function fly(session: Session): Promise<Figures> {
  const tools = await session.page.context().newCDPSession(session.page);
  await session.button("Walk").click();
  await session.page.mouse.move(...(await session.onLand(0.5, 0.6)));
  for (let leg = 0; leg < LEGS; leg++) {
    await session.page.mouse.wheel(0, -LEG_PIXELS);
    await session.page.locator(".land-status[aria-busy=true]").waitFor();
    await session.settle();
  }
  await tools.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await tools.send("Runtime.getHeapUsage");
  return { page: (usedSize + backingStorageSize) / 2 ** 20 };
}

/** "sliders" needs a graph with the parameters "before" and "after". */
const TRIALS: Record<string, (session: Session, round: number) => Promise<Record<string, Figures>>> = {
  sliders: async (session) => ({
    after: await slide(session, "after", 1),
    before: await slide(session, "before", 1),
    fifty: await slide(session, "before", 50),
  }),
  strokes: async (session, round) => ({ stroke: await paint(session, round) }),
  opening: async (session) => ({ opening: await opening(session) }),
  flight: async (session) => ({ flight: await fly(session) }),
};

function peakMib({ server }: Session): number {
  const child = readFileSync(`/proc/${server?.pid}/task/${server?.pid}/children`, "utf8").trim();
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child}/status`, "utf8"))?.[1]) / 1024;
}

/** Playwright has the browser report every request to it, which costs more than the request. It offers no way out. */
async function stopWatchingNetwork({ page }: Session): Promise<void> {
  type Inner = { delegate: { _mainFrameSession: { _client: { send(method: string): Promise<void> } } } };
  const { _connection } = page as unknown as { _connection: { toImpl(of: unknown): Inner } };
  await _connection.toImpl(page).delegate._mainFrameSession._client.send("Network.disable");
}

const [trial = "", graph = "", repeats = "1", ...flags] = process.argv.slice(2);
// Without a graphics card, drawing would hide all else. A flight makes its textures and meshes, but no pixels.
const browser = await launch(trial === "flight");
const session = await (trial === "flight" ? Session.in(browser, 800, 480) : Session.in(browser));
await session.page.addInitScript(() => {
  for (const name of ["drawArrays", "drawElements", "drawArraysInstanced"] as const)
    WebGL2RenderingContext.prototype[name] = () => undefined;
});
await stopWatchingNetwork(session);
session.write("graph.xml", readFileSync(graph));
await session.start("graph.xml", "-j", "2", ...flags);
if (trial !== "opening") await session.settle();
const rounds = [];
for (let round = 0; round < Number(repeats); round++) rounds.push(await TRIALS[trial]?.(session, round));
console.log(JSON.stringify({ rounds, peak: peakMib(session) }));
await session.close();
await browser.close();
