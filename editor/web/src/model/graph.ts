// The nodes and wires that a text holds, by the tables.
import type { Point } from "../viewer/source";
import { applied, type Splice } from "./splice";
import { Edge, edgeNamed, tableOfUse, words, type Row, type Table, type Tables } from "./tables";
import { attributeOf, isForeign, parse, valueOf, type Element } from "./xml";

export const PLACE_NAMESPACE = "urn:orograph:editor";

export type { Point };

/** ID or ID.PORT. */
export interface Reference {
  id: string;
  port?: string;
}

/** An attribute that can name a port: a node's own, or one of a child element. */
export interface Input {
  /** Unique within its node. */
  key: string;
  label: string;
  row: Row;
  element: Element;
  from?: Reference;
}

export interface GraphNode {
  /** Its id, or else its type and its number among those without one. */
  key: string;
  id?: string;
  element: Element;
  table?: Table;
  inputs: Input[];
  outputs: Row[];
  /** Where the user has put it on the canvas. */
  place?: Point;
}

export interface Graph {
  text: string;
  root: Element;
  tables: Tables;
  nodes: GraphNode[];
  byKey: ReadonlyMap<string, GraphNode>;
  world?: Element;
  params: Element[];
  /** The attribute in which a node keeps its place. */
  placeAttribute: string;
}

export function referenceIn(value: string | undefined): Reference | undefined {
  const [, id, port] = /^([^\s\d.{+-][^\s.{]*)(?:\.([^\s{]+))?$/.exec(value ?? "") ?? [];
  return id === undefined ? undefined : { id, port };
}

export function referenceText({ id, port }: Reference): string {
  return port ? `${id}.${port}` : id;
}

/** The language's own attributes that name nodes are declared as text. */
function asEdge(element: Element, row: Row): Row {
  const types =
    row.name === "like" && (row.common || element.name === "world")
      ? Edge.any
      : row.name === "mask" && row.common
        ? Edge.heightmap
        : (element.name === "output" && row.name === "from") ||
            (element.name === "input" && row.name === "default")
          ? edgeNamed(valueOf(element, "type"))
          : 0;
  return types ? { ...row, role: "input", types } : row;
}

function tableOf(element: Element, tables: Tables): Table | undefined {
  const table =
    element.name === "use"
      ? tableOfUse(tables, valueOf(element, "graph") ?? "")
      : (tables.keywords.get(element.name) ?? tables.types.get(element.name));
  return table && { ...table, attributes: table.attributes.map((row) => asEdge(element, row)) };
}

function inputsOf(element: Element, rows: readonly Row[], prefix = ""): Input[] {
  return rows.flatMap((row) => {
    if (row.role === "elements")
      return element.children
        .filter((child) => child.name === row.name)
        .flatMap((child, i) =>
          inputsOf(child, row.attributes ?? [], `${valueOf(child, "name") ?? row.name}#${i + 1} `),
        );
    if (row.role !== "input") return [];
    const value = valueOf(element, row.name);
    const from = row.name === "like" && value === "world" ? undefined : referenceIn(value);
    return [{ key: prefix + row.name, label: prefix.replace(/#\d+/, "") + row.name, row, element, from }];
  });
}

/** Without a table, an attribute is taken for a wire if it names a node. */
function guessedRows(element: Element, ids: ReadonlySet<string | undefined>): Row[] {
  const wires = element.attributes.filter(
    ({ name, value }) => !["id", "graph"].includes(name) && ids.has(referenceIn(value.trim())?.id ?? ""),
  );
  return [
    ...wires.map(({ name }): Row => ({ name, role: "input", types: Edge.any })),
    { name: "out", role: "output", types: Edge.any },
  ];
}

function idOf(element: Element): string | undefined {
  return element.name === "output" ? undefined : valueOf(element, element.name === "input" ? "name" : "id");
}

function placeAttributeOf(root: Element): string {
  const declared = root.attributes.find(
    (each) => each.name.startsWith("xmlns:") && each.value === PLACE_NAMESPACE,
  );
  let prefix = declared?.name.slice("xmlns:".length) ?? "edit";
  while (!declared && attributeOf(root, `xmlns:${prefix}`)) prefix += "2";
  return `${prefix}:at`;
}

export function readGraph(text: string, root: Element, tables: Tables): Graph {
  const own = root.children.filter((each) => !isForeign(each));
  const elements = own.filter((each) => each.name !== "world" && each.name !== "param");
  const ids = new Set(elements.map(idOf));
  const placeAttribute = placeAttributeOf(root);
  const byKey = new Map<string, GraphNode>();
  for (const element of elements) {
    const id = idOf(element);
    let key = id;
    for (let number = 1; !key || byKey.has(key); number++) key = `${element.name}:${number}`;
    const table = tableOf(element, tables);
    const isKnown = table && (element.name !== "use" || tables.subGraphs.has(table.name));
    const rows = isKnown ? table.attributes : guessedRows(element, ids);
    const outputs: Row[] =
      element.name === "input"
        ? [{ name: "value", role: "output", types: edgeNamed(valueOf(element, "type")) }]
        : rows.filter((row) => row.role === "output");
    const [x = NaN, y = NaN] = words(valueOf(element, placeAttribute)).map(Number);
    const place = Number.isFinite(x + y) ? { x, y } : undefined;
    byKey.set(key, { key, id, element, table, inputs: inputsOf(element, rows), outputs, place });
  }
  return {
    text,
    root,
    tables,
    nodes: [...byKey.values()],
    byKey,
    world: own.find((each) => each.name === "world"),
    params: own.filter((each) => each.name === "param"),
    placeAttribute,
  };
}

/** For a gesture of several steps. */
export function changedBy(graph: Graph, splices: readonly Splice[]): Graph {
  const { text, root } = parse(applied(graph.text, splices));
  return readGraph(text, root ?? graph.root, graph.tables);
}

/** The shortest reference to one of a node's outputs. */
export function referenceTo(node: GraphNode, port?: string): Reference {
  return { id: node.key, port: port === node.outputs[0]?.name ? undefined : port };
}

export function outputOf(graph: Graph, { id, port }: Reference): Row | undefined {
  return graph.byKey.get(id)?.outputs.find((row) => port === undefined || row.name === port);
}

export function isSamePort(graph: Graph, a: Reference, b: Reference): boolean {
  return a.id === b.id && (a.port === b.port || outputOf(graph, a) === outputOf(graph, b));
}

/** An output with several types takes that of its node's first input. */
export function typesOf(graph: Graph, reference: Reference): number {
  let types: number = Edge.any;
  let at: Reference | undefined = reference;
  for (let steps = graph.nodes.length; at && steps > 0 && types & (types - 1); steps--) {
    types = types & (outputOf(graph, at)?.types ?? Edge.any) || types;
    const node = graph.byKey.get(at.id);
    at = node?.element.name === "use" ? undefined : node?.inputs[0]?.from;
  }
  return types;
}

/** The keys of these nodes and of all that they read. */
export function upstreamOf(graph: Graph, keys: Iterable<string>): Set<string> {
  const found = new Set(keys);
  for (const key of found)
    for (const { from } of graph.byKey.get(key)?.inputs ?? []) if (from) found.add(from.id);
  return found;
}

export interface Wire {
  node: GraphNode;
  input: Input;
  from: Reference;
}

export function wiresOf(graph: Graph): Wire[] {
  return graph.nodes.flatMap((node) =>
    node.inputs.flatMap((input) => (input.from ? [{ node, input, from: input.from }] : [])),
  );
}

export function isWriter({ outputs, element }: GraphNode): boolean {
  return !outputs.length && element.name !== "output";
}

export function isOff(node: GraphNode): boolean {
  return /^(false|0)$/i.test(valueOf(node.element, "if") ?? "");
}

export function titleOf(node: GraphNode): string {
  return node.id ?? valueOf(node.element, "name") ?? node.element.name;
}

export function nodeAt(graph: Graph, position: number): GraphNode | undefined {
  return graph.nodes.find(({ element }) => element.from <= position && position <= element.to);
}
