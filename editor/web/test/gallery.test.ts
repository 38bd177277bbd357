// Gestures on each card of the gallery, judged by the engine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addChild } from "../src/model/adding";
import { referenceTo } from "../src/model/graph";
import { dataWriters, inputsMeant, mainPortOf, readPorts, resultPorts } from "../src/model/ground";
import {
  canLosePoint,
  handlesOf,
  movePlace,
  pointsText,
  valuesOfStops,
  withPoint,
} from "../src/model/handles";
import { lookOf } from "../src/model/look";
import { addStroke } from "../src/model/painting";
import { applied } from "../src/model/splice";
import { copyOfCard } from "../src/model/starting";
import { remove, toggleBypass } from "../src/model/wiring";
import type { Inspected } from "./engine";
import { add, built, changed, drawRidge, engine, lineOn, must, needsMore, tableNamed } from "./judging";

const HILLS = `<graph version="2">
  <world size="4096"/>
  <perlin id="hills" wavelength="3000" amplitude="100" offset="200" octaves="3"/>
  <write in="hills" file="write.png"/>
  <preview in="hills" file="preview.png"/>
</graph>`;
const AROUND = { center: { x: 0, y: 0 }, size: 1, values: new Map() };

/** The keys of what the writers of data read, and of the ground in view. */
function seen({ graph, factsOf, checked }: Inspected) {
  const writers = dataWriters(graph);
  const ground = lookOf(graph, undefined, factsOf, new Map())?.ground;
  return {
    written: writers.map((node) => factsOf(must(readPorts(node)[0]))?.key).join(),
    shown: Object.values(checked.ports).find(({ name }) => name === ground)?.key,
  };
}

for (const card of engine.start.examples.sort())
  test(`${card} takes a ridge and a filter into its files`, async () => {
    const opened = await engine.inspect(copyOfCard(await engine.card(card)));
    assert.deepEqual(opened.errors, []);
    const before = seen(opened);
    for (const now of [await drawRidge(opened), await add(opened, "terrace")]) {
      assert.deepEqual(now.errors, [], now.graph.text);
      assert.notEqual(seen(now).shown, before.shown);
      if (before.written) assert.notEqual(seen(now).written, before.written, now.graph.text);
    }
    for (const name of ["flow", "measure", "select"]) assert.deepEqual(seen(await add(opened, name)), before);
  });

test("the cards with a survey and with roads run in an empty folder", async () => {
  for (const card of ["island-villages.xml", "yosemite-lap.xml"])
    assert.ok((await built(await engine.inspect(copyOfCard(await engine.card(card))))).size >= 4);
});

test("a ridge on a map that writes only its own mesh is in that mesh, and in its tiles", async () => {
  const opened = await engine.inspect(await engine.card("hexagon-map.xml"));
  const ridged = await drawRidge(opened);
  const without = await changed(ridged, toggleBypass(ridged.graph, [must(ridged.graph.byKey.get("sculpt"))]));
  const [before, after] = [await built(without), await built(ridged)];
  for (const name of ["hexagon-map.glb", "hexagon-map.csv"])
    assert.notDeepEqual(before.get(name), after.get(name), name);
});

test("each node works when it is added twice, and with two more of each child", async () => {
  const opened = await engine.inspect(HILLS.replace("<write", '<place id="marks" points="9 9"/><write'));
  const subGraphs = [...engine.tables.subGraphs.keys()].map(tableNamed);
  const faults: string[] = [];
  const tables = [...engine.tables.types.values(), ...subGraphs].filter((each) => !needsMore(each));
  assert.ok(tables.length > 50);
  for (const table of tables) {
    const { id, ...twice } = await add(await add(opened, table.name), table.name);
    let now = twice;
    // The layers of `pack` stand in place of its inputs, and those of `colorize` are for weights.
    const isApart = (name: string) => name === "layer" && ["pack", "colorize"].includes(table.name);
    const children = table.attributes.filter(({ role, name }) => role === "elements" && !isApart(name));
    for (const row of [...children, ...children])
      now = await changed(now, addChild(now.graph, must(now.graph.byKey.get(id)), row, now.factsOf));
    faults.push(...now.errors.map((each) => `${table.name}: ${each}`));
  }
  assert.deepEqual(faults, []);
});

test("second writers have files of their own, and a second noise is no twin", async () => {
  let now = await engine.inspect(HILLS);
  for (const name of ["write", "write", "preview", "stats", "stats", "export", "export", "perlin"])
    now = await add(now, name);
  assert.notEqual(
    now.factsOf({ id: "perlin" })?.key,
    (await add(now, "perlin")).factsOf({ id: "perlin2" })?.key,
  );
  for (const name of ["triangulate", "scatter", "river"]) {
    const source = await add(now, name);
    now = await add(source, "write", { from: { id: source.id } });
  }
  assert.ok((await built(now)).size > 12);
});

test("an island is eroded, not its mask, and a mask says where a filter acts", async () => {
  const island = await add(await engine.inspect(HILLS), "island-mask.xml");
  const node = must(island.graph.byKey.get(island.id));
  const eroded = await add(island, "erode", { from: mainPortOf(node, island.factsOf) });
  assert.match(
    eroded.graph.text,
    /<erode id="erode" in="island-mask.height"\/>.*<write in="erode".*<preview in="erode"/s,
  );
  assert.match(
    (await changed(island, remove(island.graph, [node], island.factsOf))).graph.text,
    /<write in="hills"/,
  );
  const masked = await add(island, "erode", { from: referenceTo(node, "mask") });
  assert.match(masked.graph.text, /in="island-mask.height" mask="island-mask"\/>.*<write in="erode"/s);

  const { inputs } = must(eroded.graph.byKey.get("erode"));
  const meant = (kind: "ground" | "mask") =>
    inputsMeant(
      inputs.filter(({ key }) => key !== "like"),
      kind,
    ).map(({ key }) => key);
  assert.deepEqual([meant("ground"), meant("mask")], [["in"], ["hardness", "rain", "keep", "mask"]]);
});

test("places raise peaks, and a drawn line becomes a route whose only stop can go", async () => {
  const opened = await engine.inspect(HILLS);
  const heights = async (now: Inspected) => must((await built(now)).get("write.png"));
  const plain = await heights(opened);
  assert.ok(!plain.equals(await heights(await drawRidge(opened, "place"))));

  const line = await add(opened, "path", { values: { points: pointsText(lineOn(opened)) } });
  const values = valuesOfStops(tableNamed("route"), lineOn(opened));
  const route = await add(line, "route", { values, replaces: line.id });
  const road = await add(route, "carve", { from: { id: route.id }, values: { mode: "grade" } });
  assert.ok(!road.graph.byKey.has(line.id) && !plain.equals(await heights(road)));
  const stops = handlesOf(road.graph, must(road.graph.byKey.get("route")), AROUND).filter(
    (each) => "points" in each,
  );
  assert.deepEqual(stops.map(canLosePoint), [false, true, false]);
  assert.deepEqual(withPoint(must(stops[1]), 0), { via: undefined });
});

test("a stroke goes before a landscape's erosion, but does not replace a world's own ground", async () => {
  const paint = async (name: string) => {
    const now = await engine.inspect(
      `<graph version="2"><use id="land" graph="${name}"/><write in="land.height" file="h.png"/></graph>`,
    );
    const { graph, factsOf, checked } = now;
    const aim = {
      stage: "before",
      factsOf,
      result: resultPorts(graph, factsOf),
      nodeTypes: checked.nodeTypes,
    } as const;
    return changed(now, addStroke(graph, aim, { points: "1 2" }).splices);
  };
  assert.match((await paint("landscape-hills.xml")).graph.text, /<brush id="brush" in="0">.*in="brush"/s);
  await assert.rejects(paint("world.xml"), /makes its own ground/);
});

test("a new route knows of the rivers that it must bridge", async () => {
  for (const card of ["rolling-lowlands.xml", "island-villages.xml"]) {
    const { graph } = await add(await engine.inspect(await engine.card(card)), "route");
    assert.match(graph.text, /<route id="route" [^>]*water="rivers.wet"/);
  }
});

test("the result shows the ground, the bridges and the props that are built", async () => {
  const look = async (card: string, id?: string) => {
    const { graph, factsOf } = await engine.inspect(await engine.card(card));
    return must(lookOf(graph, id ? { id } : undefined, factsOf, new Map()));
  };
  assert.doesNotMatch((await look("rolling-lowlands.xml")).ground ?? "canopy", /canopy/);
  assert.equal((await look("valley-level.xml", "woods")).ground, "ground.height");
  assert.match(
    (await look("valley-level.xml")).overlays.map(({ port }) => port).join(),
    /ground\.bridges.*props/,
  );
  assert.match(
    (await look("island-villages.xml")).overlays.map(({ port }) => port).join(),
    /houses.*ground\.bridges/,
  );
});

test("no grip is idle, and a volcano takes its crater's mask along", async () => {
  const handles = async (text: string, key: string) => {
    const { graph } = await engine.inspect(text);
    return { graph, all: handlesOf(graph, must(graph.byKey.get(key)), AROUND) };
  };
  const cones = await handles('<graph><place id="p" points="5 6"/><volcano id="v" at="p"/></graph>', "v");
  assert.deepEqual(
    cones.all.map(({ kind }) => kind),
    ["radius", "places"],
  );
  const painted = '<graph><brush id="b"><stroke points="1 2"/></brush><blur id="soft" in="b"/></graph>';
  assert.deepEqual((await handles(painted, "soft")).all, []);
  const pad = await handles(await engine.card("valley-level.xml"), "pad");
  assert.deepEqual(
    pad.all.map((each) => "points" in each && each.heights),
    [undefined],
  );
  const { graph, all } = await handles(await engine.card("volcanic-island.xml"), "cone");
  const splices = movePlace(graph, must(all.find(({ kind }) => kind === "place")), { x: 1, y: 2 }, AROUND);
  assert.equal(applied(graph.text, splices).match(/x="1" y="2"/g)?.length, 2);
});
