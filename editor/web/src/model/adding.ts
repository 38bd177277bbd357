// Adding a node, wired so that it does something at once.
import {
  referenceText,
  typesOf,
  upstreamOf,
  type Graph,
  type GraphNode,
  type Input,
  type Reference,
} from "./graph";
import {
  elementText,
  insertChild,
  setAttribute,
  setAttributes,
  unindented,
  type Splice,
  type Values,
} from "./splice";
import { Edge, isNeeded, keepsKind, type Row, type Table } from "./tables";
import { freeName, redirect } from "./wiring";
import { parse, valueOf, type Element } from "./xml";

/** Where a new node goes. */
export interface Site {
  /** The port that it reads. */
  from?: Reference;
  /** The input that reads it. */
  into?: { node: GraphNode; input: Input };
  /** Whether it takes the place of the ground that it changes, for all who read that. */
  joinsChain?: boolean;
  /** The ports of the result, which feed the inputs that it needs; the heights come first. */
  result?: readonly Reference[];
  values?: Values;
  /** What to call it, if not by its type. */
  name?: string;
  /** A writer that is to show what it reads, too. */
  shownBy?: string;
  /** Changes to the node that it reads. */
  sourceValues?: Values;
}

function inputRows(table: Table): Row[] {
  return table.attributes.filter((row) => row.role === "input" && !row.common);
}

/** An input that must be connected is preferred to an earlier one that need not be. */
export function inputFor(table: Table, types: number): Row | undefined {
  const fitting = inputRows(table).filter((row) => row.types & types);
  return fitting.find(isNeeded) ?? fitting[0];
}

/** A sub-graph may give a mask before its heights. */
export function outputFor(table: Table, types: number): Row | undefined {
  const fitting = table.attributes.filter((row) => row.role === "output" && row.types & types);
  return fitting.find(({ name }) => types === Edge.heightmap && name === "height") ?? fitting[0];
}

export function fits(graph: Graph, table: Table, { from, into }: Site): boolean {
  return (
    (!from || !!inputFor(table, typesOf(graph, from))) && (!into || !!outputFor(table, into.input.row.types))
  );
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
function firstChildren(table: Table): string[] {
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

function wireInputs(graph: Graph, table: Table, { from, into, result = [] }: Site): Map<Row, Reference> {
  const wired = new Map<Row, Reference>();
  const entry = from && inputFor(table, typesOf(graph, from));
  if (from && entry) wired.set(entry, from);
  const isWriter = !outputFor(table, Edge.any);
  const free = new Set(result.filter(({ id }) => !into || !upstreamOf(graph, [id]).has(into.node.key)));
  for (const [i, row] of inputRows(table).entries()) {
    // A writer is given all of the result; others get the ground, and what they cannot do without.
    if (
      wired.has(row) ||
      !(isNeeded(row) || (!into && (i === 0 || (isWriter && !(row.types & Edge.heightmap)))))
    )
      continue;
    const offered = [...free].find((each) => typesOf(graph, each) & row.types);
    if (offered) wired.set(row, offered);
    if (offered && isWriter) free.delete(offered);
  }
  return wired;
}

/** The port whose place the new node takes, if it is a filter. */
function replacedPort(graph: Graph, table: Table, wired: Map<Row, Reference>): Reference | undefined {
  const [main] = inputRows(table);
  const output = outputFor(table, Edge.any);
  const from = main && wired.get(main);
  // A sub-graph does not say what kind its outputs are of, so its word is taken.
  const isFilter = table.family === "sub-graph" ? output?.name === "height" : output && keepsKind(output);
  return from && output && isFilter && output.types & typesOf(graph, from) ? from : undefined;
}

function newId(graph: Graph, wish: string): string {
  const stem = wish
    .replace(/\.xml$/i, "")
    .replace(/.*[./]/, "")
    .replace(/[\s:{}]/g, "-");
  return freeName(
    /^\p{L}/u.test(stem) ? stem : `n${stem}`,
    (name) => graph.byKey.has(name) || name === "world",
  );
}

/** In the writer's free input for that type, or else in a new child. */
function showOn(graph: Graph, writer: GraphNode, from: Reference): Splice[] {
  const types = typesOf(graph, from);
  const free = writer.inputs.find(
    (each) => each.row.types === types && !valueOf(each.element, each.row.name),
  );
  if (free) return setAttribute(graph.text, free.element, free.row.name, referenceText(from));
  const child = writer.table?.attributes.find((row) => row.attributes?.some((each) => each.types & types));
  const input = child?.attributes?.find((each) => each.types & types);
  const { element } = writer;
  return child && input
    ? [
        insertChild(
          graph.text,
          element,
          element.children.at(-1),
          elementText(child.name, { [input.name]: referenceText(from) }),
        ),
      ]
    : [];
}

export function addNode(graph: Graph, table: Table, site: Site): { splices: Splice[]; id: string } {
  const id = newId(graph, site.name ?? table.name);
  const isUse = table.family === "sub-graph";
  const wired = wireInputs(graph, table, site);
  const values: Values = isUse ? { id, graph: table.name } : { id };
  for (const row of inputRows(table)) {
    const from = wired.get(row);
    values[row.name] = from && referenceText(from);
  }
  for (const [name, value] of Object.entries(neededValues(table.attributes, exampleOf(table).element)))
    values[name] ??= value?.replace(/^example(?=[.-])/, id);
  const written = elementText(
    isUse ? "use" : table.name,
    { ...values, ...site.values },
    firstChildren(table),
  );

  const sources = new Set([...wired.values()].map((each) => each.id));
  const before = site.into && graph.root.children[graph.root.children.indexOf(site.into.node.element) - 1];
  const after = outputFor(table, Edge.any)
    ? (graph.nodes.findLast((node) => sources.has(node.key))?.element ?? before)
    : undefined;
  const splices = [insertChild(graph.text, graph.root, after ?? graph.root.children.at(-1), written)];

  const source = graph.byKey.get(site.from?.id ?? "")?.element;
  if (source) splices.push(...setAttributes(graph.text, source, site.sourceValues ?? {}));

  const writer = graph.byKey.get(site.shownBy ?? "");
  if (writer && site.from) splices.push(...showOn(graph, writer, site.from));

  const replaced = site.joinsChain ? replacedPort(graph, table, wired) : undefined;
  if (site.into) {
    const { element, row } = site.into.input;
    const output = outputFor(table, row.types);
    const port = output === outputFor(table, Edge.any) ? undefined : output?.name;
    splices.push(...setAttribute(graph.text, element, row.name, referenceText({ id, port })));
  } else if (replaced) {
    splices.push(...redirect(graph, replaced, { id }, upstreamOf(graph, sources)));
  }
  return { splices, id };
}

/** Like the last of its kind, or else like the example's. */
export function addChild(graph: Graph, node: GraphNode, row: Row): Splice[] {
  const last = node.element.children.findLast((each) => each.name === row.name);
  const shown = node.table && exampleOf(node.table).element?.children.find((each) => each.name === row.name);
  const values = neededValues(row.attributes ?? [], last ?? shown);
  if (values.name)
    values.name = freeName(values.name, (name) =>
      node.element.children.some((each) => valueOf(each, "name") === name),
    );
  return [
    insertChild(
      graph.text,
      node.element,
      last ?? node.element.children.at(-1),
      elementText(row.name, values),
    ),
  ];
}

/** Changes places with a neighbor, since the order of children has a meaning. */
export function swapElements(graph: Graph, a: Element, b: Element): Splice[] {
  return [
    { from: a.from, to: a.to, insert: graph.text.slice(b.from, b.to) },
    { from: b.from, to: b.to, insert: graph.text.slice(a.from, a.to) },
  ];
}
