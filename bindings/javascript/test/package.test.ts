// The packed package in Node, beside the command. .ci/web runs it in a folder where that is installed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { Context, load, loads, OrographError, Stopped, type Graph } from "orograph";

const OROGRAPH = process.env.OROGRAPH ?? "";
const PLUGINS = ["lift/lift.wasm", "faults/faults.wasm"].map((path) => resolve(path));

const graphOf = (nodes: string, world = 'size="2048" samples="65"') =>
  `<graph version="2">\n<world ${world}/>\n${nodes}\n</graph>`;

const HILLS = '<param name="relief" default="100"/> <perlin id="hills" amplitude="{relief}"/>';
const SLOW = graphOf(
  '<perlin id="n" octaves="16"/> <stats in="n" file="s.json"/>',
  'size="99999" samples="999999"',
);

/** Gives a new folder with the graph as graph.xml, and with what the command writes of it in "out". */
function run(text: string | Buffer, ...flags: string[]): string {
  const cwd = mkdtempSync("run-");
  writeFileSync(join(cwd, "graph.xml"), text);
  execFileSync(OROGRAPH, ["run", "-q", "graph.xml", "-o", "out", ...flags], { cwd });
  return cwd;
}

function floatsIn(...path: string[]): number[] {
  return [...new Float32Array(new Uint8Array(readFileSync(join(...path))).buffer)];
}

async function failure(call: Promise<unknown>): Promise<OrographError> {
  const error = await call.then(
    () => assert.fail("it did not fail"),
    (thrown: unknown) => thrown,
  );
  assert.ok(error instanceof OrographError, String(error));
  return error;
}

test("a window of a level has the command's samples, with the same settings", async () => {
  const text = graphOf(`${HILLS} <write in="hills" file="h.r32"/>`);
  const whole = floatsIn(run(text, "-D", "relief=700", "--seed", "9"), "out/h.r32");
  const graph = await loads(text, { seed: 9 });
  const before = await graph.key("hills");
  graph.set("relief", 700);
  assert.deepEqual([...(await graph.read("hills"))], whole);
  const part = await graph.read("hills", { window: [3, 5, 4, 2] });
  assert.deepEqual(
    [...part],
    [5, 6].flatMap((row) => whole.slice(65 * row + 3, 65 * row + 7)),
  );
  assert.deepEqual([part.width, part.height, part.channels], [4, 2, 1]);
  assert.equal((await graph.read("hills", { level: 2 })).width, 17);
  assert.equal(await graph.evaluate("{2 * relief}"), "1400");
  graph.set("relief", null);
  assert.equal(await graph.key("hills"), before);
});

test("windows that are read at once, far out in an endless world, are those read in turn", async () => {
  const text = graphOf(HILLS, 'size="512" samples="33" margin="auto"');
  const windows = [0, 1, 2, 3].map((i) => [2 ** 33 + 32 * i, -7, 33, 9] as const);
  const [one, many] = [await loads(text), await loads(text, { context: new Context({ workers: 3 }) })];
  const atOnce = await Promise.all(windows.map((window) => many.read("hills", { window })));
  for (const [i, window] of windows.entries())
    assert.deepEqual(atOnce[i], await one.read("hills", { window }));
  assert.equal(atOnce[0]?.[32], atOnce[1]?.[0]);
  assert.notEqual(atOnce[0]?.[0], atOnce[1]?.[0]);
});

test("layers and every type of geometry come whole", async () => {
  const graph = await loads(
    graphOf(`${HILLS} <normals id="normals" in="hills"/> <triangulate id="mesh" in="hills"/> <voronoi id="v"/>
      <scatter id="places" in="hills" count="5"/> <path id="line" in="hills" points="100 100 900 700" width="8"/>`),
  );
  const [heights, normals] = [await graph.read("hills"), await graph.read("normals")];
  assert.equal(normals.channels, (await graph.port("normals")).channels.length);
  assert.ok(Math.abs(Math.hypot(...[0, 1, 2].map((k) => normals[k * 65 * 65] ?? 0)) - 1) < 1e-5);
  const [mesh, places, line, cells] = await Promise.all(
    ["mesh", "places", "line", "v.cells"].map((port) => graph.geometry(port)),
  );
  assert.ok(
    mesh?.type === "mesh" && places?.type === "points" && line?.type === "paths" && cells?.type === "cells",
  );
  assert.deepEqual(mesh.vertices.filter((_, i) => i % 3 === 1).sort(), Float32Array.from(heights).sort());
  assert.equal(mesh.triangles.length, 3 * 2 * 64 * 64);
  assert.equal(places.points.length, 3 * 5);
  assert.deepEqual(
    [line.points[0], line.points.at(-2), line.widths[0], line.starts[1]],
    [100, 700, 8, line.widths.length],
  );
  assert.equal(cells.starts.at(-1), cells.cellEdges.length);
  const half = await graph.geometry("mesh", { window: [0, 0, 33, 65] });
  assert.equal(half.type === "mesh" && half.triangles.length, mesh.triangles.length / 2);
});

test("write gives the command's bytes, in memory and on the disk", async () => {
  const folder = run(
    graphOf(`${HILLS} <triangulate id="m" in="hills"/>
      <write id="raw" in="hills" file="maps/h.r32"/> <write in="hills" file="h.tif"/> <write in="m" file="m.glb"/>`),
  );
  const graph = await load(join(folder, "graph.xml"));
  const files = await graph.write();
  assert.deepEqual([...files.keys()].sort(), ["h.tif", "m.glb", "maps/h.r32"]);
  for (let round = 0; round < 2; round++) {
    rmSync(join(folder, "ours ж"), { recursive: true, force: true });
    assert.deepEqual(await graph.write(join(folder, "ours ж"), { only: ["raw"] }), [
      join(folder, "ours ж/maps/h.r32"),
    ]);
  }
  assert.equal((await graph.write(join(folder, "ours ж"))).length, 3);
  assert.deepEqual(readdirSync(join(folder, "ours ж")).sort(), ["h.tif", "m.glb", "maps"]);
  for (const [name, bytes] of files) {
    const [ours, theirs] = [join(folder, "ours ж", name), join(folder, "out", name)];
    assert.deepEqual([Buffer.from(bytes), readFileSync(ours)], [readFileSync(theirs), readFileSync(theirs)]);
    assert.equal(statSync(ours).mode, statSync(theirs).mode);
  }
});

test("files are read from the graph's folder, or from those that are given", async () => {
  const folder = run(graphOf(`${HILLS} <write in="hills" file="h.png"/>`));
  const reader = graphOf('<read id="in" file="out/h.png"/>');
  const fromDisk = await (await loads(reader, { folder })).read("in");
  const graph = await loads(reader, { files: { "out/h.png": readFileSync(join(folder, "out/h.png")) } });
  assert.deepEqual(await graph.read("in"), fromDisk);
  graph.setFiles({ "out/h.png": "no picture" });
  assert.match((await failure(graph.read("in"))).message, /h\.png/);
  graph.setFiles({});
  assert.match((await failure(graph.read("in"))).message, /h\.png/);
  assert.throws(() => graph.setFiles({ "../h.png": "" }), RangeError);
});

test("a graph in an encoding of East Asia gives the command's samples", async () => {
  for (const [label, id, hex] of [
    ["Shift_JIS", "表ｱ", "955cb1"],
    ["EUC-JP", "山", "bbb3"],
    ["GB18030", "岭", "c1eb"],
    ["Big5", "山", "a473"],
    ["CP949", "산", "bbea"],
  ] as const) {
    const nodes = `<!--${"@".repeat(50_000)}--> <perlin id="@"/> <write in="@" file="h.r32"/>`;
    const text = `<?xml version="1.0" encoding="${label}"?>${graphOf(nodes)}`;
    const code = Buffer.from(hex, "hex").toString("latin1");
    const folder = run(Buffer.from(text.replaceAll("@", code), "latin1"));
    const graph = await load(join(folder, "graph.xml"));
    assert.deepEqual([...(await graph.read(id))], floatsIn(folder, "out/h.r32"));
    const half = text.replace('id="@"', `id="${code[0]}"`);
    writeFileSync(join(folder, "graph.xml"), half, "latin1");
    assert.match((await failure(load(join(folder, "graph.xml")))).message, /byte 0x/);
  }
});

test("formats that need GDAL or OpenEXR say so", async () => {
  const folder = run(graphOf(`${HILLS} <write in="hills" file="h.tif"/> <write in="hills" file="h.exr"/>`));
  const errorOf = async (nodes: string) =>
    (await failure(loads(graphOf(nodes), { folder }).then((graph) => graph.write()))).message;
  assert.match(await errorOf('<read id="a" file="out/h.tif"/>'), /h\.tif needs GDAL/);
  assert.match(await errorOf('<read id="a" file="out/h.exr"/>'), /h\.exr needs OpenEXR/);
  assert.match(await errorOf(`${HILLS} <write in="hills" file="h.exr"/>`), /needs OpenEXR/);
});

test("errors have diagnostics, and the graph can be put right", async () => {
  const { diagnostics } = await failure(loads(graphOf('<perlin id="a" octave="3"/>')));
  assert.deepEqual(
    diagnostics.map(({ line, node, attribute }) => [line, node, attribute]),
    [[3, "a", "octave"]],
  );
  const graph = await loads(graphOf(HILLS));
  assert.match((await failure(graph.read("hils"))).message, /hils/);
  await assert.rejects(graph.read("hills", { window: [0, 0, 0.5, 1] }), RangeError);
  await assert.rejects(graph.read("hills", { level: -1 }), RangeError);
  graph.set("relief", "steep");
  assert.match((await failure(graph.read("hills"))).message, /steep/);
  graph.set("relief", 5);
  assert.equal((await graph.check()).params.relief, "5");
});

test("running out of memory is an error like any other", async () => {
  const graph = await loads(graphOf(`${HILLS} <flow id="f" in="hills"/> <triangulate id="m" in="hills"/>`), {
    samples: 60_001,
  });
  assert.match((await failure(graph.read("hills"))).message, /memory/);
  assert.match((await failure(graph.geometry("m"))).message, /memory/);
  graph.setSamples(9);
  assert.equal((await graph.read("f")).length, 81);
});

test("a call tells its progress, and can be stopped", async () => {
  const graph: Graph = await loads(SLOW, { progress: ({ node }) => node && graph.stop() });
  assert.ok((await failure(graph.write())) instanceof Stopped);
  assert.ok(
    (await failure(graph.read("n", { window: [0, 0, 1, 1], signal: AbortSignal.abort() }))) instanceof
      Stopped,
  );
  assert.equal((await graph.read("n", { window: [0, 0, 2, 2] })).length, 4);
});

test('a plugin of "plugin new" is loaded by its path or its bytes', async () => {
  const text = graphOf('<acme.lift id="it" in="10" amount="3" pivot="4"/>');
  for (const plugin of [PLUGINS[0] ?? "", readFileSync(PLUGINS[0] ?? "")])
    assert.equal(
      (await (await loads(text, { context: new Context({ plugins: [plugin] }) })).read("it"))[0],
      22,
    );
  const context = new Context({ plugins: [new Uint8Array(9)] });
  assert.match((await failure(loads(text, { context }))).message, /not WebAssembly/);
});

test("a plugin that traps or hangs is named or stopped, and the graph lives on", async () => {
  const failing = (fault: string) => graphOf(`\n<test.faults id="bad" in="7" fault="${fault}"/>`);
  const graph = await loads(failing("none"), { context: new Context({ plugins: PLUGINS, workers: 1 }) });
  for (const fault of ["trap", "wild-pointer"]) {
    graph.setText(failing(fault));
    const {
      diagnostics: [told],
    } = await failure(graph.read("bad"));
    assert.deepEqual([told?.node, told?.line], ["bad", 4]);
    assert.match(told?.message ?? "", /crashed in the plugin faults\.wasm/);
  }
  graph.setText(failing("endless-loop"));
  await graph.check();
  assert.ok((await failure(graph.read("bad", { signal: AbortSignal.timeout(200) }))) instanceof Stopped);
  graph.setText(failing("none"));
  assert.equal((await graph.read("bad"))[0], 7);
});
