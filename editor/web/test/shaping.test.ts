// Painting, pins, roads and dropped files in a browser, judged by the saved file and by built heights.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GRAPH, inPage, run } from "./harness";
import type { Session } from "./session";

const SIDE = 129;
const ERODED = `<graph version="2">
  <world size="4096" samples="${SIDE}"/>
  <perlin id="hills" wavelength="3000" amplitude="100" offset="300" octaves="3"/>
  <erode id="cut" in="hills"/>
  <select id="high" in="cut" height="2000"/>
  <write in="cut" file="height.r32"/>
  <write in="high" file="mask.r32"/>
</graph>
`;
const TRACK = `<gpx version="1.1" creator="test" xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>
<trkpt lat="60" lon="10"><ele>9000</ele></trkpt><trkpt lat="60" lon="10.02"><ele>9000</ele></trkpt></trkseg></trk></gpx>`;

async function built(session: Session, file = "height.r32"): Promise<Float32Array> {
  await session.settle();
  await session.save();
  return new Float32Array(new Uint8Array(run(session, file, "ran")).buffer);
}

async function openOnMap(session: Session, text: string): Promise<void> {
  await session.open(text);
  await session.button("Map").click();
}

/** The number of the sample nearest the last stroke's first point. */
function sampleOfStroke(session: Session): number {
  const [, x = NaN, y = NaN] = ([...session.read().matchAll(/points="(\S+) ([^ "]+)/g)].at(-1) ?? []).map(
    Number,
  );
  return Math.round(y / 32) * SIDE + Math.round(x / 32);
}

function rawSquare(side: number, peak: number): Uint8Array {
  return new Uint8Array(
    Uint16Array.from({ length: side * side }, (_, i) => (peak * (i % side)) / (side - 1)).buffer,
  );
}

inPage("a stroke is one short line and one undo step, and changes only its own place", async (session) => {
  const { page } = session;
  await openOnMap(session, ERODED);
  const before = await built(session);
  await page.keyboard.press("p");
  const size = async () =>
    parseFloat((await page.getByLabel("Size", { exact: true }).first().getAttribute("aria-valuetext")) ?? "");
  const first = await size();
  for (const key of ["]", "[", "[", "{"]) await page.keyboard.press(key);
  assert.ok((await size()) < first);
  await page.mouse.move(...(await session.onLand(0.5, 0.5)));
  await page.locator(".draped.ring").waitFor({ state: "attached" });
  await session.stroke([0.45, 0.6], [0.5, 0.5], [0.55, 0.6]);
  const raised = await built(session);
  const radius = await size();
  assert.match(
    session.read(),
    new RegExp(
      `<brush id="brush" in="cut">\n {4}<stroke mode="raise" radius="${radius}" strength="0.9" points="(\\d+ ?){6}"/>\n {2}</brush>`,
    ),
  );
  const at = sampleOfStroke(session);
  assert.ok(Math.abs((raised[at] ?? 0) - (before[at] ?? 0) - 0.09 * radius) < 0.01 * radius);
  assert.ok(raised.filter((each, i) => each !== before[i]).length < raised.length / 5);

  for (const mode of ["lower", "flatten", "smooth", "roughen"]) {
    const old = await built(session);
    await session.button(mode).click();
    await session.stroke([0.5, 0.5]);
    assert.notDeepEqual(await built(session), old, mode);
  }
  const saved = session.read();
  assert.equal(saved.match(/<brush/g)?.length, 1);
  await page.mouse.down();
  await page.mouse.move(...(await session.onLand(0.4, 0.7)), { steps: 5 });
  await page.keyboard.press("Escape");
  await page.mouse.up();
  assert.equal(await session.save(), saved);
  for (let i = 0; i < 5; i++) await page.keyboard.press("Control+z");
  assert.equal(await session.save(), ERODED);
});

inPage("a pen paints by its pressure, before erosion or worn in, and on a mask", async (session) => {
  const { page } = session;
  await openOnMap(session, ERODED);
  await session.button("Paint").click();
  await page.getByLabel("Where strokes go").selectOption("before");
  for (const [type, across, pressure] of [
    ["down", 0.45, 0.2],
    ["move", 0.55, 0.8],
    ["up", 0.55, 0],
  ] as const) {
    const [clientX, clientY] = await session.onLand(across, 0.6);
    await page
      .locator(".over-land")
      .dispatchEvent(`pointer${type}`, { clientX, clientY, pressure, pointerType: "pen" });
  }
  await built(session);
  assert.match(
    session.read(),
    /<brush id="brush" in="hills">\s*<stroke [^>]*strength="0.2 0.8".*<erode id="cut" in="brush"/s,
  );

  await page.getByLabel("Where strokes go").selectOption("worn");
  for (const across of [0.45, 0.55]) await session.stroke([across, 0.7]);
  await built(session);
  assert.match(
    session.read(),
    /<brush id="brush2" in="cut" seed="1">(\s*<stroke[^>]*>){2}\s*<\/brush>\s*<use id="worn" graph="wear-in.xml" in="brush2" before="cut" touched="brush2.touched"\/>.*<write in="worn"/s,
  );

  await session.button("See all nodes").click();
  await session.card("high").click();
  await session.button("erase").waitFor();
  await session.stroke([0.5, 0.5]);
  const mask = await built(session, "mask.r32");
  assert.deepEqual([mask[0], mask[sampleOfStroke(session)]], [0, 1]);
  await page.keyboard.down("Control");
  await session.stroke([0.5, 0.5]);
  await page.keyboard.up("Control");
  assert.equal((await built(session, "mask.r32"))[sampleOfStroke(session)], 0);
});

inPage("a free mask is painted from its field, and Pin holds a node still", async (session) => {
  const { page } = session;
  await openOnMap(session, GRAPH);
  await session.card("steps").click();
  await session.button("Paint mask").click();
  await session.settle();
  await session.stroke([0.5, 0.5]);
  const before = await built(session);
  assert.match(
    session.read(),
    /<brush id="painted" as="mask">\s*<stroke mode="paint".*step="50" mask="painted"/s,
  );

  await session.button("See all nodes").click();
  await session.card("peak").click();
  await session.button("Pin").click();
  await session.button("Pin again").waitFor();
  await session.type("radius", "700");
  assert.deepEqual(await built(session), before);
  assert.ok(existsSync(join(session.folder, "graph.peak.pin")));
  await session.type("id", "other");
  await page.getByText("free it first").waitFor();
  await session.button("Pin").click();
  await session.button("Build").click();
  await page.getByText("1 file in").waitFor();
  const freed = await built(session);
  assert.notDeepEqual(freed, before);
  assert.ok(readFileSync(join(session.folder, "out/height.r32")).equals(new Uint8Array(freed.buffer)));
});

inPage("a few clicks make a network, and a later road is built with it", async (session) => {
  const { page } = session;
  await openOnMap(session, ERODED.replace("<write", '<preview in="cut" file="view.png"/><write'));
  const click = async (tool: string, ...shares: [number, number][]) => {
    const before = await built(session);
    await session.button(tool).click();
    for (const at of shares) await page.mouse.click(...(await session.onLand(...at)));
    await page.keyboard.press("Enter");
    assert.notDeepEqual(await built(session), before);
  };
  await click("Network", [0.42, 0.4], [0.58, 0.4], [0.5, 0.6]);
  await click("Road", [0.42, 0.8], [0.58, 0.8]);
  await click("Network", [0.6, 0.6]);
  assert.equal(session.read().match(/<carve/g)?.length, 1);
  assert.match(
    session.read(),
    /<route id="route3" [^>]*roads="merge".*paths="route3".*<preview in="road" [^>]*paths="road.paths"/s,
  );
});

inPage("a dropped heightmap is asked for its scale, and a track for its place", async (session) => {
  const { page } = session;
  await session.open(ERODED.replace('<erode id="cut"', '<blur radius="1" id="cut"'));
  session.write("ramp.r16", "another file of that name");
  await session.drop({ "ramp.r16": rawSquare(65, 65535).subarray(0, 2 * 65 * 33) });
  await page.locator(".inquiry").getByLabel("samples").fill("65 33");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /^In place of hills/ }).click();
  await page.getByText("how high or how wide").waitFor();
  await page.locator(".inquiry").getByLabel("range").fill("10 110");
  await session.button("OK").click();
  await session.card("ramp").waitFor();
  const heights = await built(session);
  assert.deepEqual([heights.length, Math.round(heights[32] ?? 0)], [65 * 33, 60]);
  assert.equal(session.read("ramp.r16"), "another file of that name");

  await session.drop({ "ride.gpx": TRACK });
  await page.locator(".inquiry").getByLabel("center").waitFor();
  await session.button("OK").click();
  await page.getByRole("option", { name: /carve cut/ }).click();
  assert.notDeepEqual(await built(session), heights);
  assert.match(session.read(), /<read-paths id="ride" in="cut" file="ride.gpx" center="2048 1024"\/>/);

  await session.drop({ "notes.doc": "no land" });
  await page.getByText(/notes.doc as heightmap; use/).waitFor();
});

inPage("two tiles of a survey that are dropped on the gallery are a new graph", async (session) => {
  const tile = (west: number) =>
    `ncols 3\nnrows 3\nxllcorner ${west}\nyllcorner 5000000\ncellsize 30\n1 2 3\n4 5 6\n7 8 9\n`;
  await session.start("graph.xml");
  await session.page.getByText("plain hills").waitFor();
  await session.drop({ "west.asc": tile(500000), "east.asc": tile(500090) });
  await session.card("west").waitFor();
  await session.settle();
  assert.match(
    await session.save(),
    /<world seed="1" like="west"\/>\s*<read id="west">\s*<part file="west.asc"\/>\s*<part file="east.asc"\/>/,
  );
  assert.ok(run(session, "preview.png", "ran").length);
});
