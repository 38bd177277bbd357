// run.sh bench.ts GRAPH REPEATS [FLAGS]: prints as JSON the seconds from edits until their heights are in the page.
// tests/bench/editor.py runs it, with a graph that has the parameters "before" and "after".
import { readFileSync } from "node:fs";
import { launch, Session } from "./session";

const QUICK_EDIT_MS = 16;
const REST_MS = 1500;

const [graph = "", repeats = "1"] = process.argv.slice(2);
const browser = await launch(false);

/** Steps a parameter's slider, and gives the seconds from the first step to some marks. */
async function slide(session: Session, name: string, steps: number): Promise<Record<string, number>> {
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
  await session.page.waitForFunction(() => performance.getEntriesByName("sharp").length, null, {
    polling: 200,
  });
  await session.settle();
  return session.page.evaluate(() => {
    const times = (mark: string) =>
      performance.getEntriesByName(mark).map(({ startTime }) => startTime / 1000);
    const [began = NaN] = times("edit");
    const first = (...marks: string[]) => Math.min(...marks.flatMap(times)) - began;
    return {
      painted: first("painted"),
      first: first("coarse", "heights", "sharp"),
      heights: first("heights", "sharp"),
      settled: Math.max(...times("sharp")) - began,
    };
  });
}

function peakMib({ server }: Session): number {
  const child = readFileSync(`/proc/${server?.pid}/task/${server?.pid}/children`, "utf8").trim();
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child}/status`, "utf8"))?.[1]) / 1024;
}

const session = await Session.in(browser);
await session.open(readFileSync(graph, "utf8"), "-j", "2", ...process.argv.slice(4));
const rounds = [];
for (let round = 0; round < Number(repeats); round++)
  rounds.push({
    after: await slide(session, "after", 1),
    before: await slide(session, "before", 1),
    fifty: await slide(session, "before", 50),
  });
console.log(JSON.stringify({ rounds, peak: peakMib(session) }));
await session.close();
await browser.close();
