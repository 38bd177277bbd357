// Gestures as pure functions from a text to splices.
import { history, isolateHistory, undo } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { addChild, addNode } from "../src/model/adding";
import { chooseDraft } from "../src/model/drafts";
import { decode, encode } from "../src/model/encoding";
import { readGraph, upstreamOf, wiresOf, type Graph, type GraphNode } from "../src/model/graph";
import { group } from "../src/model/grouping";
import { handlesOf, pointsIn, withPoint } from "../src/model/handles";
import { strokeValues } from "../src/model/painting";
import { makeParam, renameParam } from "../src/model/params";
import { sliderOf, valueAt } from "../src/model/slider";
import { applied, setAttribute, type Splice } from "../src/model/splice";
import { Edge, type Row, type Table } from "../src/model/tables";
import { ungroup } from "../src/model/ungrouping";
import {
  connect,
  duplicate,
  graphFileName,
  move,
  Refusal,
  remove,
  rename,
  renameInUses,
  toggleBypass,
} from "../src/model/wiring";
import { parse, valueOf } from "../src/model/xml";

const input = (name: string, types: number = Edge.heightmap): Row => ({
  name,
  role: "input",
  types,
  required: true,
});
const output = (name: string, types: number = Edge.heightmap): Row => ({ name, role: "output", types });
const size: Row = { name: "size", role: "number", types: 0, default: "10", unit: "m" };
const layer: Row = { name: "layer", role: "elements", types: 0, attributes: [input("in"), size] };
const points: Row = { name: "points", role: "numbers", types: 0, handle: "line" };
const FILTER: Table = {
  name: "filter",
  attributes: [input("in"), { ...input("other"), required: false }, size, output("height"), output("flow")],
};
const TYPES: Table[] = [
  FILTER,
  { name: "select", attributes: [input("in"), { ...output("mask"), kind: "mask" }] },
  { name: "noise", attributes: [size, output("height")] },
  {
    name: "line",
    attributes: [points, { name: "z", role: "numbers", types: 0 }, size, output("paths", Edge.paths)],
  },
  { name: "save", attributes: [input("in"), size, layer] },
];

const PIECES = { "{tall * 2}": ["{", "tall", " * 2}"] };

function graphOf(text: string): Graph {
  const { root } = parse(text);
  assert.ok(root, `not well-formed:\n${text}`);
  return readGraph(text, root, {
    types: new Map(TYPES.map((each) => [each.name, each])),
    keywords: new Map(),
    subGraphs: new Map(),
  });
}

function must<T>(value: T | undefined): T {
  assert.ok(value);
  return value;
}

const TEXT = `<?xml version="1.0"?>
<!-- a <noise id="a"/> in a comment -->
<graph version="2" xmlns:x="urn:other">
\t<param name="tall" default="3"/>
\t<noise id="a"   size = '5' x:note="a &amp; é"/> <!-- kept -->

\t<filter id="b" in="a"
\t        size="{tall * 2}"/><line id="l" points="0 0 10 0 10 10" z="1 2 4"/>
\t<x:memo in="a">a</x:memo>
\t<filter id="c" in=" b.flow " other="a"></filter>
\t<save in="c">
\t\t<layer in="b"/>
\t</save>
</graph>`;

/** The lines that a gesture removes and adds. */
function diff(gesture: (graph: Graph, node: (key: string) => GraphNode) => Splice[]): string[] {
  const graph = graphOf(TEXT);
  const [before, after] = [
    TEXT.split("\n"),
    applied(
      TEXT,
      gesture(graph, (key) => must(graph.byKey.get(key))),
    ).split("\n"),
  ];
  return [
    ...before.filter((line) => !after.includes(line)).map((line) => `-${line}`),
    ...after.filter((line) => !before.includes(line)).map((line) => `+${line}`),
  ];
}

const added = (lines: string[]) =>
  lines.filter((line) => line.startsWith("+")).map((line) => line.slice(1).trim());

test("a value changes between its own quotes", () => {
  assert.deepEqual(added(diff((_, node) => setAttribute(TEXT, node("a").element, "size", "<'\""))), [
    `<noise id="a"   size = '&lt;&apos;"' x:note="a &amp; é"/> <!-- kept -->`,
  ]);
});

test("renaming follows every reference and nothing else", () => {
  assert.deepEqual(added(diff((graph, node) => rename(graph, node("b"), "hills"))), [
    '<filter id="hills" in="a"',
    '<filter id="c" in="hills.flow" other="a"></filter>',
    '<layer in="hills"/>',
  ]);
  for (const id of ["a", "1st", "a.b", "world"])
    assert.throws(() => diff((graph, node) => rename(graph, node("b"), id)), Refusal);
});

test("deleting a filter joins its readers to its input", () => {
  assert.deepEqual(
    diff((graph, node) => remove(graph, [node("c")])),
    ['-\t<filter id="c" in=" b.flow " other="a"></filter>', '-\t<save in="c">', '+\t<save in="b.flow">'],
  );
});

test("wrong types and cycles are refused", () => {
  assert.throws(
    () => diff((graph, node) => connect(graph, { id: "l" }, node("b"), must(node("b").inputs[0]))),
    /takes heightmap, not paths/,
  );
  assert.throws(
    () => diff((graph, node) => connect(graph, { id: "c" }, node("b"), must(node("b").inputs[1]))),
    /cycle/,
  );
});

test("a new filter takes its place in the chain", () => {
  assert.deepEqual(
    added(diff((graph) => addNode(graph, FILTER, { from: { id: "c" }, joinsChain: true }).splices)),
    ['<filter id="filter" in="c"/>', '<save in="filter">'],
  );
});

test("a value becomes a parameter, which can be renamed", () => {
  assert.deepEqual(added(diff((graph, node) => makeParam(graph, node("c").element, size))), [
    '<param name="c_size" default="10" unit="m"/>',
    '<filter id="c" in=" b.flow " other="a" size="{c_size}"></filter>',
  ]);
  assert.match(
    added(diff((graph) => renameParam(graph, must(graph.params[0]), "high", PIECES))).join(),
    /name="high".*size="\{high \* 2\}"/,
  );
});

test("a sub-graph takes along the parameters, inputs and outputs that it needs", () => {
  const graph = graphOf(TEXT);
  const { splices, file } = group(graph, [must(graph.byKey.get("b"))], "part.xml", PIECES);
  assert.equal(
    file,
    `<graph version="2">
  <param name="tall" default="3"/>
  <input name="in" type="heightmap"/>
  <filter id="b" in="in"
          size="{tall * 2}"/>
  <output name="height" from="b" type="heightmap"/>
  <output name="flow" from="b.flow" type="heightmap"/>
</graph>
`,
  );
  assert.match(
    applied(TEXT, splices),
    /<use id="part" graph="part.xml" seed="inherit" in="a" tall="\{tall\}"\/>.*in="part.flow".*<layer in="part"\/>/s,
  );
  assert.throws(
    () =>
      group(
        graph,
        graph.nodes.filter(({ id }) => id === "a" || id === "c"),
        "x.xml",
        PIECES,
      ),
    /between/,
  );
});

test("a sub-graph's nodes get free names, its inputs and its values when it is taken apart", () => {
  const outer = graphOf(`<graph>
  <param name="tall" default="3"/>
  <noise id="a"/>
  <use id="u" graph="s.xml" in="a" tall="{tall + 1}"/>
  <filter id="c" in="u" other="u.wet"/>
</graph>`);
  const inner =
    graphOf(`<graph><param name="tall" default="9"/><input name="in"/><input name="spare" default="0"/>
    <filter id="a" in="in" other="spare" size="{tall * 2}"/><output name="height" from="a"/><output name="wet" from="a.flow"/></graph>`);
  assert.equal(
    applied(outer.text, ungroup(outer, must(outer.byKey.get("u")), inner, PIECES).splices),
    `<graph>
  <param name="tall" default="3"/>
  <param name="tall2" default="{tall + 1}"/>
  <noise id="a"/>
  <filter id="a2" in="a" other="0" size="{tall2 * 2}"/>
  <filter id="c" in="a2" other="a2.flow"/>
</graph>`,
  );
});

test("a drag of any length is a few short points that stay near it", () => {
  const brush = { mode: "raise", radius: 100, strength: 1, stage: "after" } as const;
  const circle = Array.from({ length: 2001 }, (_, i) => (Math.PI * i) / 1000);
  const dabs = circle.map((turn) => ({
    x: 500.123 * Math.cos(turn),
    y: 500.123 * Math.sin(turn),
    pressure: 1,
  }));
  const { points = "", strength } = strokeValues(dabs, brush);
  const kept = pointsIn(points);
  assert.ok(strength === undefined && kept.length <= 17 && /^[-\d ]+$/.test(points));
  for (const [i, { x, y }] of kept.slice(1).entries())
    assert.ok(Math.hypot((x + must(kept[i]).x) / 2, (y + must(kept[i]).y) / 2) > 500 - brush.radius / 4);
  const pressed = [0.1, 0.7, 0.2].map((pressure) => ({ x: 10, y: 20, pressure }));
  assert.deepEqual(strokeValues(pressed, brush), {
    mode: "raise",
    radius: "100",
    strength: "0.7",
    points: "10 20",
  });
});

test("a line's heights keep in step with its points", () => {
  const graph = graphOf(TEXT);
  const [line] = handlesOf(graph, must(graph.byKey.get("l")), {
    center: { x: 0, y: 0 },
    size: 1,
    values: new Map(),
  });
  assert.ok(line && "points" in line);
  assert.deepEqual(withPoint(line, 1, { x: 12, y: 5 }), { points: "0 0 10 0 12 5 10 10", z: "1 2 3 4" });
  assert.deepEqual(withPoint(line, 0), { points: "10 0 10 10", z: "2 4" });
});

test("renaming follows a node into an expression, and a parameter into each use", () => {
  const graph = graphOf(
    `<graph><noise id="a"/><filter in="{if(x, 'a.height', 'ab')}"/><use graph="s.xml" p='1'/><use graph="t.xml" p="2"/></graph>`,
  );
  assert.match(applied(graph.text, rename(graph, must(graph.nodes[0]), "z")), /'z.height', 'ab'/);
  assert.match(
    applied(
      graph.text,
      renameInUses(graph, (name) => name === "s.xml", "p", "size"),
    ),
    /size='1'.* p="2"/,
  );
  assert.throws(() => rename(graph, must(graph.nodes[0]), 'x"y'), Refusal);
});

test("the readers of a deleted mask do not get the heights in its place", () => {
  const graph = graphOf('<graph><noise id="a"/><select id="m" in="a"/><filter in="a" other="m"/></graph>');
  assert.equal(
    applied(graph.text, remove(graph, [must(graph.byKey.get("m"))])),
    '<graph><noise id="a"/><filter in="a"/></graph>',
  );
});

test("a new file's name is a plain one", () => {
  assert.deepEqual([" my land ", "a.XML"].map(graphFileName), ["my land.xml", "a.xml"]);
  for (const name of ["  ", ".xml", "levels/one", ".hidden", "{a}"])
    assert.throws(() => graphFileName(name), Refusal);
});

test("a tab takes up its own draft, or else the latest that is nobody's", () => {
  const drafts = ["a", "b", "c"].map((tab, time) => ({ tab, time, text: "", version: "" }));
  const chosen = (former: string | null, ...open: string[]) =>
    chooseDraft(drafts, former, new Set(open))?.tab;
  assert.deepEqual(
    [chosen("a", "c"), chosen(null, "c"), chosen("gone"), chosen(null, "a", "b", "c")],
    ["a", "b", "c", undefined],
  );
});

test("a slider gives short numbers within the bounds", () => {
  const rows: Row[] = [
    { ...size, above: "0" },
    { ...size, min: "-1e9", max: "1e9" },
    { ...size, role: "integer", min: "3", max: "256" },
    { ...size, min: "0", max: "1" },
  ];
  for (const row of rows)
    for (let share = 0; share <= 1; share += 0.013) {
      const value = valueAt(sliderOf(row, 0.5, 8192), row, share);
      assert.ok(
        value > Number(row.above ?? -Infinity) &&
          value >= Number(row.min ?? -Infinity) &&
          value <= Number(row.max ?? Infinity),
      );
      assert.match(String(value), row.role === "integer" ? /^\d+$/ : /^-?[\d.]{1,7}$/);
    }
});

test("every graph, in every encoding, comes back as the same bytes", () => {
  const texts = ["../../graphs/", "../../graphs/lib/"].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith(".xml"))
      .map((name) => readFileSync(folder + name, "utf8")),
  );
  for (const text of [...texts, TEXT])
    for (const varied of [
      text,
      `\ufeff${text}`,
      text.replaceAll("\n", "\r\n"),
      text.replaceAll("\n", "\r"),
      text.replace("\n", "\r\n"),
    ])
      for (const [bytes, encoding] of [
        [Buffer.from(varied), "UTF-8"],
        [Buffer.from(varied, "utf16le"), "UTF-16LE"],
        [Buffer.from(varied, "utf16le").swap16(), "UTF-16BE"],
        [Buffer.from(varied.replace(/[\u0100-\uffff]/g, ""), "latin1"), null],
      ] as const) {
        const decoded = decode(bytes, encoding);
        graphOf(decoded.text);
        assert.ok(bytes.equals(encode(decoded.text, decoded.format)));
      }
});

test("a graph is shown in the encoding that it declares, and what is typed is saved in that", () => {
  const fileOf = (label: string, hex: string, more = "") =>
    Buffer.concat(
      [`<?xml version="1.0" encoding="${label}"?><!--`, Buffer.from(hex, "hex"), more].map((each) =>
        Buffer.from(each),
      ),
    );
  for (const [label, word, hex] of [
    ["Shift_JIS", "表示", "955c8ea6"],
    ["CP949", "산", "bbea"],
    ["windows-1251", "гора", "e3eef0e0"],
    ["ISO-8859-1", "î", "ee"],
  ] as const) {
    const { text, format } = decode(fileOf(label, hex), null);
    assert.ok(text.endsWith(`<!--${word}`), text);
    assert.deepEqual(Buffer.from(encode(`${text}${word}🌋`, format)), fileOf(label, hex + hex, "&#127755;"));
  }
  for (const odd of [
    fileOf("Shift_JIS", "ff81"),
    fileOf("none", "e9"),
    fileOf("UTF-8", "e9"),
    fileOf("UTF-16", "e9"),
  ]) {
    const { text, format } = decode(odd, null);
    assert.deepEqual(Buffer.from(encode(text, format)), odd);
  }
});

test("random gestures leave all other bytes alone, and undo restores the file", () => {
  let seed = 1;
  const pick = <T>(list: readonly T[]) =>
    must([list[((seed = Math.imul(seed, 1664525) + 1013904223) >>> 8) % list.length]])[0] as T;
  let made = 0;
  for (let round = 0; round < 60; round++) {
    let state = EditorState.create({ doc: TEXT, extensions: history() });
    for (let step = 0; step < 25 && graphOf(state.doc.toString()).nodes.length; step++) {
      const graph = graphOf(state.doc.toString());
      const [node, other] = [pick(graph.nodes), pick(graph.nodes)];
      const from = other.id && other.outputs.length ? { id: other.id } : undefined;
      let splices: Splice[];
      try {
        splices = pick([
          () => setAttribute(graph.text, node.element, "size", pick(["1", "<&'\">", undefined])),
          () => (from && node.inputs.length ? connect(graph, from, node, pick(node.inputs)) : []),
          () =>
            node.outputs.length
              ? addNode(graph, FILTER, { from: { id: node.key }, joinsChain: true }).splices
              : addChild(graph, node, layer),
          () => remove(graph, [node]),
          () => rename(graph, node, `n${step}`),
          () => duplicate(graph, [node]).splices,
          () => toggleBypass(graph, [node]),
          () => move(graph, new Map([[node, pick([{ x: step, y: round }, undefined])]])),
          () => makeParam(graph, node.element, size),
        ])();
      } catch (error) {
        assert.ok(error instanceof Refusal, String(error));
        continue;
      }
      made += Number(splices.length > 0);
      state = state.update({ changes: splices, annotations: isolateHistory.of("full") }).state;
      const after = graphOf(state.doc.toString());
      assert.equal(after.text, applied(graph.text, splices));

      // Only the node and its readers may differ, and comments and foreign markup stay.
      const written = ({ text }: Graph, { element }: GraphNode) => text.slice(element.from, element.to);
      const untouched = graph.nodes.filter(
        (each) => each !== node && !each.inputs.some((wire) => wire.from?.id === node.key),
      );
      for (const each of untouched)
        assert.ok(after.nodes.some((now) => written(after, now) === written(graph, each)));
      for (const kept of [
        TEXT.slice(0, TEXT.indexOf('other">') + 6),
        "<!-- kept -->",
        '\t<x:memo in="a">a</x:memo>\n',
      ])
        assert.ok(after.text.includes(kept), kept);
      for (const wire of wiresOf(after))
        assert.ok(
          after.byKey.has(wire.from.id) && !upstreamOf(after, [wire.from.id]).has(wire.node.key),
          after.text,
        );
      assert.equal(new Set(after.params.map((each) => valueOf(each, "name"))).size, after.params.length);
    }
    while (undo({ state, dispatch: (change) => (state = change.state) }));
    assert.equal(state.doc.toString(), TEXT);
  }
  assert.ok(made > 800);
});
