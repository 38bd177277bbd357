// The values with which a new node or child starts, so that it works and is no twin of another.
import { referenceText, referenceTo, typesOf, upstreamOf, type Graph, type GraphNode } from "./graph";
import { kindOf } from "./ground";
import type { FactsOf } from "./look";
import { unindented, type Values } from "./splice";
import { Edge, edgeNames, isNeeded, type Row, type Table } from "./tables";
import { freeName, Refusal } from "./wiring";
import { parse, valueOf, type Element } from "./xml";

export const BLANK = `<graph version="2">
  <world size="8192" samples="1025" seed="1"/>

  <perlin id="hills" wavelength="3000" amplitude="300" offset="300"/>

  <preview in="hills" view="oblique" file="preview.png"/>
</graph>
`;

/** The gallery lies beside the library's folder, and a copy does not. */
export function copyOfCard(text: string): string {
  return text.replaceAll('graph="lib/', 'graph="');
}

export function exampleOf(table: Table): { text: string; element?: Element; others: Element[] } {
  const { text, root } = parse(table.example ?? "");
  return {
    text,
    element: root?.children.find((each) => each.name === table.name),
    others: root?.children ?? [],
  };
}

/** What a row that must be given starts with. */
function firstValue(row: Row, example: Element | undefined): string {
  const shown = valueOf(example, row.name);
  if (shown !== undefined && !shown.includes("{")) return shown;
  if (row.role === "choice") return row.choices?.[0] ?? "";
  if (row.role === "color") return "#808080";
  return row.role === "number" || row.role === "integer"
    ? (row.min ?? String(Number(row.above ?? -1) + 1))
    : "";
}

function neededValues(rows: readonly Row[], example: Element | undefined): Values {
  const needed = rows.filter((row) => isNeeded(row) && !["input", "output", "elements"].includes(row.role));
  return Object.fromEntries(needed.map((row) => [row.name, firstValue(row, example)]));
}

/** The example's children, but for those that read its other nodes. */
export function firstChildren(table: Table): string[] {
  const { text, element } = exampleOf(table);
  return (element?.children ?? [])
    .filter((child) => {
      const row = table.attributes.find((each) => each.name === child.name);
      return (
        row?.min_count && !row.attributes?.some((each) => each.role === "input" && valueOf(child, each.name))
      );
    })
    .map((child) => unindented(text, child));
}

/** A raster's file keeps the example's ending. */
function endingFor(types: number, shown: string): string {
  if (types & (Edge.heightmap | Edge.layers)) return /\.\w+$/.exec(shown)?.[0] ?? "";
  return types === Edge.mesh ? ".glb" : ".geojson";
}

/** `types` is what its main input reads. */
export function firstValues(graph: Graph, table: Table, id: string, types: number = Edge.any): Values {
  const values = neededValues(table.attributes, exampleOf(table).element);
  const taken = (nodes: GraphNode[], name: string) => nodes.map(({ element }) => valueOf(element, name));
  const twins = graph.nodes.filter((node) => node.table?.name === table.name);
  const hasRow = (name: string) => table.attributes.some((row) => row.name === name);
  const isWriter = !table.attributes.some(({ role }) => role === "output");
  if (isWriter && values.file) {
    const ending = endingFor(types, values.file);
    values.file = freeName(id, (stem) => taken(graph.nodes, "file").includes(stem + ending)) + ending;
  }
  if (isWriter && twins.length && hasRow("dir"))
    values.dir = freeName(id, (name) => taken(twins, "dir").includes(name));
  if (twins.length && hasRow("seed"))
    values.seed = String(Math.max(...taken(twins, "seed").map((seed) => Number(seed) || 0)) + 1);
  return values;
}

/** Without a cycle: the last mask or geometry that fits, or else the last port of any kind that does. */
function portForChild(graph: Graph, node: GraphNode, row: Row, factsOf: FactsOf): string {
  const fitting = graph.nodes
    .filter(({ id, key }) => id && !upstreamOf(graph, [key]).has(node.key))
    .flatMap((each) => each.outputs.map(({ name }) => referenceTo(each, name)))
    .filter((port) => (factsOf(port)?.type ?? typesOf(graph, port)) & row.types);
  const from =
    fitting.findLast((port) => (kindOf(graph, port, factsOf) ?? "mask") === "mask") ?? fitting.at(-1);
  if (!from) throw new Refusal(`First add a node that gives ${edgeNames(row.types).join(" or ")}`);
  return referenceText(from);
}

/** A name is made free, and the first number goes on as those before it did. */
export function childValues(graph: Graph, node: GraphNode, row: Row, factsOf: FactsOf): Values {
  const rows = row.attributes ?? [];
  const siblings = node.element.children.filter((each) => each.name === row.name);
  const shown = node.table && exampleOf(node.table).element?.children.find((each) => each.name === row.name);
  const values = neededValues(rows, siblings.at(-1) ?? shown);
  if (values.name !== undefined)
    values.name = freeName(values.name || row.name, (name) =>
      siblings.some((each) => valueOf(each, "name") === name),
    );
  // One that has a name gets its color from that.
  const color = values.name === undefined && rows.find((each) => each.role === "color" && !each.default);
  if (color) values[color.name] ??= firstValue(color, siblings.at(-1) ?? shown);
  const ordered = rows.find((each) => isNeeded(each) && each.role === "number");
  const [last = NaN, before = NaN] = siblings
    .map((each) => Number(valueOf(each, ordered?.name ?? "")))
    .reverse();
  if (ordered && Number.isFinite(last))
    values[ordered.name] = String(Number((last + (last - before || Math.abs(last) || 1)).toPrecision(6)));
  for (const each of rows)
    if (each.role === "input" && isNeeded(each)) values[each.name] = portForChild(graph, node, each, factsOf);
  return values;
}
