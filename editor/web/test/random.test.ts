// Random gestures on each card of the gallery, in an empty folder, judged by the view and the built files. SEED chooses others, and STEPS more.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { changedBy, referenceTo, type GraphNode } from "../src/model/graph";
import { dataWriters, inputsMeant, kindOf, mainPortOf, resultPorts } from "../src/model/ground";
import { group } from "../src/model/grouping";
import { pointsText, valuesOfStops } from "../src/model/handles";
import { lookOf } from "../src/model/look";
import { addStroke, GROUND_MODES, strokeValues } from "../src/model/painting";
import { renameParam } from "../src/model/params";
import { addNetwork, addRoad } from "../src/model/roads";
import { applied, setAttributes } from "../src/model/splice";
import { copyOfCard } from "../src/model/starting";
import { filteredOutput } from "../src/model/tables";
import { ungroup } from "../src/model/ungrouping";
import { connect, freeName, Refusal, remove, rename, toggleBypass } from "../src/model/wiring";
import { valueOf } from "../src/model/xml";
import { picker } from "./chance";
import type { Inspected } from "./engine";
import { add, changed, drawRidge, engine, lineOn, must, needsMore, tableNamed } from "./judging";

const STEPS = Number(process.env.STEPS ?? 4);
const FILTERS = [...engine.tables.types.values()].filter((each) => filteredOutput(each) && !needsMore(each));

/** It takes long to find that there is no way. */
const EASY = { "max-grade": "1", "max-cut": "200" };

type Pick = ReturnType<typeof picker>;
type Gesture = (now: Inspected, pick: Pick) => Promise<Inspected>;

interface Outcome {
  view: Buffer;
  files: Map<string, Buffer>;
}

const siteOf = ({ graph, factsOf }: Inspected) => ({ factsOf, result: resultPorts(graph, factsOf) });
const sourcesOf = ({ graph }: Inspected) => graph.nodes.filter(({ id, outputs }) => id && outputs.length);

function paint(now: Inspected, pick: Pick, isMask: boolean): Promise<Inspected> {
  const { graph, factsOf, checked } = now;
  const masks = sourcesOf(now)
    .flatMap((node) => node.outputs.map(({ name }) => referenceTo(node, name)))
    .filter((port) => kindOf(graph, port, factsOf) === "mask");
  const selected = isMask ? pick(masks) : undefined;
  const dabs = lineOn(now).map((at) => ({ ...at, pressure: pick([0.5, 1]) }));
  const brush = {
    mode: selected ? pick(["paint", "erase"] as const) : pick(GROUND_MODES),
    radius: must(dabs[1]).x - must(dabs[0]).x,
    strength: 1,
    stage: pick(["after", "worn", "before"] as const),
  };
  const aim = { ...siteOf(now), stage: brush.stage, selected, nodeTypes: checked.nodeTypes };
  return changed(now, addStroke(graph, aim, strokeValues(dabs, brush)).splices);
}

let groups = 0;

/** Some neighbors in the text, which are grouped, built, and put back. */
async function regroup(now: Inspected, pick: Pick): Promise<Inspected> {
  const { graph } = now;
  const first = graph.nodes.indexOf(pick(sourcesOf(now)));
  const name = `part${++groups}.xml`;
  const { splices, file, id } = group(
    graph,
    graph.nodes.slice(first, first + pick([1, 2, 4])),
    name,
    await engine.pieces(graph),
  );
  writeFileSync(join(engine.start.folder, name), file);
  const grouped = await changed(now, splices);
  assert.deepEqual(
    (await outcomeOf(grouped))?.files,
    (await outcomeOf(now))?.files,
    `${grouped.graph.text}\n${file}`,
  );
  const inner = (await engine.inspect(file)).graph;
  const use: GraphNode = must(grouped.graph.byKey.get(id));
  return changed(grouped, ungroup(grouped.graph, use, inner, await engine.pieces(inner)).splices);
}

/** These check cleanly, and reach the files of data if they reach the view. */
const SHAPING: Record<string, Gesture> = {
  stroke: (now, pick) => paint(now, pick, false),
  ridge: (now) => drawRidge(now),
  filter: (now, pick) => add(now, pick(FILTERS).name),
  road: (now) => {
    const values = { ...valuesOfStops(tableNamed("route"), lineOn(now)), ...EASY };
    return changed(now, addRoad(now.graph, tableNamed("route"), { ...siteOf(now), values }).splices);
  },
  async network(now) {
    const values = { points: pointsText(lineOn(now).map(({ x, y }) => ({ x: y, y: x }))) };
    const { splices, id } = addNetwork(now.graph, tableNamed("route"), tableNamed("place"), {
      ...siteOf(now),
      values,
    });
    const graph = changedBy(now.graph, splices);
    return engine.inspect(
      applied(graph.text, setAttributes(graph.text, must(graph.byKey.get(id)).element, EASY)),
    );
  },
};

/** These change no byte. */
const NEUTRAL: Record<string, Gesture> = {
  regroup,
  rename: (now, pick) =>
    changed(
      now,
      rename(
        now.graph,
        pick(sourcesOf(now)),
        freeName("renamed", (name) => now.graph.byKey.has(name)),
      ),
    ),
  async parameter(now, pick) {
    const { graph } = now;
    const param = graph.params.length ? pick(graph.params) : undefined;
    return changed(
      now,
      param ? renameParam(graph, param, `${valueOf(param, "name")}_b`, await engine.pieces(graph)) : [],
    );
  },
};

const WILD: Record<string, Gesture> = {
  mask: (now, pick) => paint(now, pick, true),
  branch: (now, pick) =>
    add(now, pick(FILTERS).name, { from: mainPortOf(pick(sourcesOf(now)), now.factsOf) }),
  remove: (now, pick) => changed(now, remove(now.graph, [pick(sourcesOf(now))], now.factsOf)),
  bypass: (now, pick) => changed(now, toggleBypass(now.graph, [pick(sourcesOf(now))])),
  wire(now, pick) {
    const { graph, factsOf } = now;
    const [from, node] = [mainPortOf(pick(sourcesOf(now)), factsOf), pick(graph.nodes)];
    const [input] = inputsMeant(node.inputs, kindOf(graph, from, factsOf));
    return changed(now, input ? connect(graph, from, node, input) : []);
  },
};

/** Nothing, if the page would show a problem at a line of the text. */
async function outcomeOf({ graph, factsOf }: Inspected): Promise<Outcome | undefined> {
  const { files, error, diagnostics } = await engine.build(graph.text);
  if (error) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    assert.ok(
      errors.length && errors.every(({ line }) => line),
      `${JSON.stringify(diagnostics)}\n${graph.text}`,
    );
    return undefined;
  }
  // A sub-graph that has taken in the only writer has no output to look at.
  const look = lookOf(graph, undefined, factsOf, new Map());
  return {
    view: look ? await engine.read(graph.text, must(look.ground), look.grid) : Buffer.of(),
    files: new Map(files.map(({ name }) => [name, readFileSync(join(engine.start.output, name))])),
  };
}

function changedFiles(before: Outcome, after: Outcome): string[] {
  const names = new Set([...before.files.keys(), ...after.files.keys()]);
  return [...names].filter((name) => !before.files.get(name)?.equals(after.files.get(name) ?? Buffer.of()));
}

for (const [number, card] of engine.start.examples.sort().entries())
  if (card.includes(process.env.ONLY ?? ""))
    test(`${card} bears random gestures`, async () => {
      const pick = picker(number);
      // Small pictures keep the builds quick.
      let now = await engine.inspect(
        copyOfCard(await engine.card(card))
          .replace(/<preview( [^>]*?) width="\d+"/g, "<preview$1")
          .replaceAll("<preview ", '<preview width="96" '),
      );
      let before = must(await outcomeOf(now));
      for (let step = 0; step < STEPS; step++) {
        const kind = must([SHAPING, NEUTRAL, SHAPING, WILD][step % 4]);
        const [name, gesture] = pick(Object.entries(kind));
        const next = await Promise.resolve(now)
          .then((at) => gesture(at, pick))
          .catch((error: unknown) => {
            if (!(error instanceof Refusal)) throw error;
            return now;
          });
        const story = `${name} led to\n${next.graph.text}`;
        if (kind !== WILD && name !== "filter") assert.deepEqual(next.errors, [], story);
        const after = await outcomeOf(next);
        if (kind === NEUTRAL) assert.deepEqual(after && changedFiles(before, after), [], story);
        if (!after) continue;
        const pictures = next.graph.nodes
          .filter((node) => !dataWriters(next.graph).includes(node))
          .map(({ element }) => valueOf(element, "file"));
        const mustBeData = kind === SHAPING && dataWriters(next.graph).length > 0;
        const changes = changedFiles(before, after).filter((file) => !mustBeData || !pictures.includes(file));
        if (!after.view.equals(before.view)) assert.ok(changes.length, story);
        [now, before] = [next, after];
      }
    });
