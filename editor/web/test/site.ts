// The site and the package's example, from a static server. .ci/web sets INSTALLED to where the package and two plugins are.
import assert from "node:assert/strict";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { unzipSync } from "fflate";
import { writeLink } from "../src/site/link";
import { GRAPH, inPage, run } from "./harness";
import { host } from "./host";
import { ROOT, type Session } from "./session";

const INSTALLED = process.env.INSTALLED ?? "";
rmSync(join(INSTALLED, "any folder"), { force: true });
symlinkSync(join(ROOT, "dist/site"), join(INSTALLED, "any folder"));
const server = await host(INSTALLED);
const SITE = `${server.address}any%20folder/`;
after(server.close);

async function linkTo(text: string): Promise<string> {
  return SITE + (await writeLink(new Map([["graph.xml", new TextEncoder().encode(text)]])));
}

async function visit(session: Session, address: string): Promise<void> {
  await session.page.goto("about:blank");
  await session.page.goto(address);
}

/** As a graph of the user's own. */
async function openFile(session: Session, text: string, more = {}): Promise<void> {
  await visit(session, SITE);
  await session.button("plain hills").waitFor();
  await session.drop({ "graph.xml": text, ...more });
  await session.page.locator(".window").waitFor();
}

async function downloadBy(session: Session, button: string): Promise<Buffer> {
  const [download] = await Promise.all([
    session.page.waitForEvent("download"),
    session.button(button).first().click(),
  ]);
  return readFileSync(await download.path());
}

async function textOf(session: Session): Promise<string> {
  return (await downloadBy(session, "Download the graph")).toString();
}

async function save(session: Session): Promise<void> {
  await session.page.keyboard.press("Control+s");
  await session.button("Saved").waitFor();
}

inPage(
  "a graph is made, painted, built and reopened, and only the plugins that it needs are fetched",
  async (session) => {
    const { page } = session;
    const plugins = new Set<string>();
    page.on("request", (request) => plugins.add(/plugins\/(.*)\.wasm/.exec(request.url())?.[1] ?? "noise"));
    await page.goto(SITE);
    assert.equal(await page.evaluate(() => crossOriginIsolated), false);
    await session.button("plain hills").click();
    await session.button("OK").click();
    await session.settle();
    assert.ok(plugins.has("preview") && !plugins.has("erosion"), [...plugins].join());

    await openFile(session, GRAPH);
    await session.settle();
    session.write("graph.xml", GRAPH);
    const unpainted = run(session, "height.r32", "before");
    await session.button("Paint").click();
    await session.stroke([0.45, 0.6], [0.5, 0.5], [0.55, 0.6]);
    await session.button("Save").waitFor();
    const painted = await textOf(session);
    assert.match(painted, /<stroke mode="raise"/);
    session.write("graph.xml", painted);
    const zip = unzipSync(await downloadBy(session, "Build"));
    assert.deepEqual(Object.keys(zip), ["height.r32"]);
    assert.deepEqual(Buffer.from(zip["height.r32"] ?? []), run(session, "height.r32", "after"));
    assert.notDeepEqual(Buffer.from(zip["height.r32"] ?? []), unpainted);

    await page.reload();
    await page.getByText("unsaved changes to graph.xml are back").waitFor();
    await save(session);
    await visit(session, SITE);
    await session.button("my-land.xml").waitFor();
    await session.button("graph.xml").click();
    assert.equal(await textOf(session), painted);
  },
);

inPage(
  "a link carries sub-graphs and unsaved changes, and its graph reads only what is dropped on it",
  async (session) => {
    const { page } = session;
    const survey = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 4096\n1 2\n3 4\n";
    const part = '<graph version="2"><read id="r" file="own.asc"/><output name="out" from="r"/></graph>';
    await openFile(session, GRAPH.replace("<write", '<use id="part" graph="part.xml"/><write'), {
      "part.xml": part,
      "own.asc": survey,
    });
    await session.settle();
    assert.equal(await page.locator("[role=tab] .error").count(), 0);
    await session.type("tall", "123");
    await session.button("Make a link").click();
    await page.getByText("It does not carry own.asc").waitFor();
    const link = await page.getByRole("textbox", { name: "Link" }).inputValue();

    await visit(session, link);
    await page.getByRole("tab", { name: /problems/ }).click();
    await page.locator(".problem", { hasText: "own.asc" }).waitFor();
    await session.drop({ "own.asc": survey });
    await page.locator(".problem", { hasText: "own.asc" }).waitFor({ state: "detached" });
    await page.reload();
    await session.settle();
    const files = unzipSync(await downloadBy(session, "Download the graph"));
    assert.match(Buffer.from(files["graph.xml"] ?? []).toString(), /default="123"/);
    assert.equal(Buffer.from(files["part.xml"] ?? []).toString(), part);

    await visit(
      session,
      await linkTo(GRAPH.replace("<write", '<read id="r" file="/graphs/own.asc"/><write')),
    );
    await page.getByRole("tab", { name: /problems/ }).click();
    await page.locator(".problem", { hasText: "own.asc" }).waitFor();
  },
);

inPage(
  "a link shows what was sent, changes to it are kept apart, and a damaged one gets a message",
  async (session) => {
    const { page } = session;
    const link = await linkTo(GRAPH);
    await visit(session, link);
    await session.type("tall", "77");
    await save(session);
    await visit(session, link);
    assert.equal(await textOf(session), GRAPH);
    await page.goto(page.url().replace(/#.*/, new URL(link).hash.slice(0, -9)));
    await page.getByRole("alert").getByText("This link is damaged").waitFor();
    await session.button("Kept in this browser").click();
    await session.button("graph.xml").first().click();
    assert.match(await textOf(session), /default="77"/);
  },
);

inPage(
  "with full storage an edit stays, can be downloaded, and is saved once there is room",
  async (session) => {
    const { page } = session;
    const devTools = await page.context().newCDPSession(page);
    const origin = new URL(SITE).origin;
    await devTools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    await visit(session, await linkTo(GRAPH));
    await page.getByText(/only while this page is open, since the browser's storage is full/).waitFor();
    await session.type("tall", "77");
    await page.keyboard.press("Control+s");
    await page.getByText(/Not saved: the browser's storage is full/).waitFor();
    assert.match(await textOf(session), /default="77"/);
    await devTools.send("Storage.overrideQuotaForOrigin", { origin });
    await save(session);
    await page
      .getByText(/storage is full/)
      .first()
      .waitFor({ state: "detached" });
    await page.reload();
    assert.match(await textOf(session), /default="77"/);
  },
);

inPage("in Firefox too, a link opens, and is changed, kept and built", async (session) => {
  const { page } = session;
  const slow = GRAPH.replace('samples="65"', 'samples="{n}"').replace(
    "<world",
    '<param name="n" default="65"/><world',
  );
  await visit(session, await linkTo(slow.replace(/<write.*/, '<stats in="steps" file="s.json"/>')));
  await session.settle();
  await page.mouse.move(...(await session.onLand(0.5, 0.5)));
  await page.locator(".land-readout").waitFor();
  await session.type("tall", "77");
  await save(session);
  await page.reload();
  await session.button("Build").click();
  await page.getByText(/^1 file in/).waitFor();
  await page.getByRole("tab", { name: "form" }).click();
  assert.equal(await page.getByLabel("tall", { exact: true }).inputValue(), "77");
  await session.type("n", "999999");
  await session.button("Build").click();
  await page.locator(".running span", { hasText: /./ }).waitFor();
  await session.button("Cancel").click();
  await page.getByText("Cancelled").waitFor();
});

inPage("a build that lacks memory says so, and a long one is cancelled", async (session) => {
  const { page } = session;
  const huge = GRAPH.replace('samples="65"', 'samples="60001"');
  await openFile(
    session,
    huge.replace(/<write.*/, '<triangulate id="m" in="steps"/><write in="m" file="m.glb"/>'),
  );
  await session.type("tall", "77");
  await session.button("Build").click();
  await page
    .locator(".problem", { hasText: /the budget is/ })
    .first()
    .waitFor();
  assert.match(await textOf(session), /default="77"/);

  await visit(
    session,
    await linkTo(
      huge.replace('"60001"', '"999999"').replace(/<write.*/, '<stats in="steps" file="s.json"/>'),
    ),
  );
  await session.button("Build").click();
  await page.locator(".running span", { hasText: /./ }).waitFor();
  const workers = page.workers();
  await session.button("Cancel").click();
  await page.getByText("Cancelled").waitFor();
  assert.ok(
    workers.every((each) => page.workers().includes(each)),
    "a worker was ended, and its results lost",
  );
});

inPage("a pin is stored, and holds its node still after a reload", async (session) => {
  await openFile(session, GRAPH);
  await session.card("peak").click();
  await session.button("Pin").click();
  await session.button("Pin again").waitFor();
  await session.type("radius", "700");
  await save(session);
  await session.page.reload();
  const zip = unzipSync(await downloadBy(session, "Build"));
  session.write("graph.xml", GRAPH);
  assert.deepEqual(Buffer.from(zip["height.r32"] ?? []), run(session, "height.r32", "out"));
});

inPage("a dropped plugin gets a form, and its trap is a problem on its node", async (session) => {
  const { page } = session;
  await openFile(session, GRAPH.replace("<write", '<test.faults id="bad" in="hills"/><write'));
  await session.type("tall", "77");
  await session.drop({ "damaged.wasm": "\0asm" });
  await page.getByText("The plugin was not added").waitFor();
  await Promise.all([
    page.waitForEvent("load"),
    session.drop({ "faults.wasm": readFileSync(join(INSTALLED, "faults/faults.wasm")) }),
  ]);
  await session.card("bad").click();
  await page.getByLabel("fault", { exact: true }).selectOption("trap");
  await page.getByRole("tab", { name: /problems/ }).click();
  await page
    .locator(".problem", { hasText: /"bad" crashed in the plugin faults.wasm/ })
    .first()
    .waitFor();
  assert.match(await textOf(session), /default="77".*fault="trap"/s);
});

inPage(
  "the example walks through an endless world, on the ground that the command builds",
  async (session) => {
    const { page } = session;
    await page.goto(server.address);
    const told = async () =>
      (/at (\S+), (\S+) is (\S+) m/.exec(await page.locator("output").innerText()) ?? [])
        .slice(1)
        .map(Number);
    await page.getByText(/is (?!0\.0 )\S+ m high/).waitFor();
    const [firstX = 0, firstY = 0] = await told();
    await page.keyboard.down("w");
    for (
      let [x = 0, y = 0] = await told();
      Math.hypot(x - firstX, y - firstY) < 3;
      [x = 0, y = 0] = await told()
    )
      await page.waitForTimeout(100);
    await page.keyboard.up("w");
    await page.waitForTimeout(500);
    const [x = 0, y = 0] = await told();
    const world = `<world size="512" samples="257" margin="auto" sea-level="0" origin="${2 * Math.round(x / 2)} ${2 * Math.round(y / 2)}"/>`;
    session.write(
      "graph.xml",
      `<graph version="2">${world}<use id="w" graph="world.xml"/><write in="w.height" file="h.r32"/></graph>`,
    );
    const built = run(session, "h.r32", "out").readFloatLE(0);
    await page.waitForFunction(
      (height) =>
        Math.abs(Number(/is (\S+) m/.exec(document.querySelector("output")?.value ?? "")?.[1]) - height) < 2,
      built,
    );
  },
);
