// Adding a node, wired so that it does something at once.
import {
  changedBy,
  referenceText,
  referenceTo,
  typesOf,
  upstreamOf,
  wiresOf,
  type Graph,
  type GraphNode,
  type Input,
  type Reference,
} from "./graph";
import { isMeantFor, kindOf, NO_FACTS, type ResultPort } from "./ground";
import type { FactsOf } from "./look";
import {
  difference,
  elementText,
  insertChild,
  removeElement,
  setAttribute,
  setAttributes,
  type Splice,
  type Values,
} from "./splice";
import { childValues, firstChildren, firstValues } from "./starting";
import { Edge, filteredOutput, isNeeded, type Row, type Table } from "./tables";
import { freeName, redirect } from "./wiring";
import { valueOf, type Element } from "./xml";

/** Where a new node goes. */
export interface Site {
  /** The port that it reads. */
  from?: Reference;
  /** The input that reads it. */
  into?: { node: GraphNode; input: Input };
  /** Whether it takes the place of the ground that it changes, for all who read that. */
  joinsChain?: boolean;
  /** The ports of the result, which feed the inputs that it needs; the heights come first. */
  result?: readonly ResultPort[];
  factsOf?: FactsOf;
  /** A drawn shape that has only lent it its points, and goes. */
  replaces?: string;
  /** The key of a node that it is to stand before in the text. */
  precedes?: string;
  values?: Values;
  /** In place of the example's. */
  children?: string[];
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
export function inputFor(table: Table, types: number, kind?: Row["kind"]): Row | undefined {
  const fitting = inputRows(table).filter((row) => row.types & types && isMeantFor(row, kind));
  // What shapes the ground takes a mask as the place where it acts.
  const mask = table.attributes.find((row) => row.common && row.name === "mask");
  if (mask && kind === "mask" && inputRows(table)[0]?.kind === "ground") return mask;
  return fitting.find(isNeeded) ?? fitting[0];
}

function entryFor(graph: Graph, table: Table, { from, factsOf = NO_FACTS }: Site): Row | undefined {
  return from && inputFor(table, typesOf(graph, from), kindOf(graph, from, factsOf));
}

/** A sub-graph may give a mask before its heights. */
export function outputFor(table: Table, types: number): Row | undefined {
  const fitting = table.attributes.filter((row) => row.role === "output" && row.types & types);
  return fitting.find(({ name }) => types === Edge.heightmap && name === "height") ?? fitting[0];
}

export function fits(graph: Graph, table: Table, site: Site): boolean {
  const { from, into } = site;
  return (!from || !!entryFor(graph, table, site)) && (!into || !!outputFor(table, into.input.row.types));
}

function wireInputs(graph: Graph, table: Table, site: Site): Map<Row, Reference> {
  const { from, into, result = [], factsOf = NO_FACTS } = site;
  const wired = new Map<Row, Reference>();
  const entry = entryFor(graph, table, site);
  if (from && entry) wired.set(entry, from);
  const isWriter = !outputFor(table, Edge.any);
  const free = result.filter(({ id }) => !into || !upstreamOf(graph, [id]).has(into.node.key));
  for (const [i, row] of inputRows(table).entries()) {
    const fitting = free.filter((each) => typesOf(graph, each) & row.types);
    const meant = fitting.filter((each) => isMeantFor(row, kindOf(graph, each, factsOf)));
    // A writer is given all of the result; others get the ground, its masks, and what they cannot do without.
    const isItsLike = ({ readAs }: ResultPort) =>
      readAs === row.name || (isWriter && row.types === Edge.points);
    const isShadedBy = row.kind === "ground" && outputFor(table, Edge.any)?.types === Edge.layers;
    const isWanted = isNeeded(row) || (!into && (i === 0 || isShadedBy));
    const offered = isWanted
      ? (meant[0] ?? fitting[0])
      : (isWriter || row.kind === "mask") && meant.find(isItsLike);
    if (offered && !wired.has(row)) wired.set(row, offered);
  }
  return wired;
}

/** Whether it cannot do without lines, and is given none. */
export function lacksLine(graph: Graph, table: Table, { from, into }: Site): boolean {
  const given = from ? typesOf(graph, from) : 0;
  const lacks = (row: Row) =>
    isNeeded(row) && row.types & Edge.paths && !(row.types & (given | Edge.heightmap));
  return !into && inputRows(table).some(lacks);
}

/** The port whose place the new node takes, if it is a filter. */
function replacedPort(graph: Graph, table: Table, wired: Map<Row, Reference>): Reference | undefined {
  const [main] = inputRows(table);
  const from = main && wired.get(main);
  return from && (filteredOutput(table)?.types ?? 0) & main.types & typesOf(graph, from) ? from : undefined;
}

function portOf(id: string, table: Table, output: Row | undefined): Reference {
  return { id, port: output === outputFor(table, Edge.any) ? undefined : output?.name };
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

export interface Added {
  splices: Splice[];
  id: string;
}

function insertNode(graph: Graph, table: Table, site: Site): Added & { replaced?: Reference } {
  const id = newId(graph, site.name ?? table.name);
  const isUse = table.family === "sub-graph";
  const wired = wireInputs(graph, table, site);
  const values: Values = isUse ? { id, graph: table.name } : { id };
  for (const row of table.attributes) {
    const from = wired.get(row);
    if (from) values[row.name] = referenceText(from);
  }
  const [main] = inputRows(table);
  const read = main && wired.get(main);
  for (const [name, value] of Object.entries(firstValues(graph, table, id, read && typesOf(graph, read))))
    values[name] ??= value;
  const written = elementText(
    isUse ? "use" : table.name,
    { ...values, ...site.values },
    site.children ?? firstChildren(table),
  );

  const sources = new Set([...wired.values()].map((each) => each.id));
  const next = graph.byKey.get(site.precedes ?? "") ?? site.into?.node;
  const { children } = graph.root;
  const latest = site.precedes ? undefined : graph.nodes.findLast((node) => sources.has(node.key))?.element;
  const otherwise = next ? children[children.indexOf(next.element) - 1] : children.at(-1);
  const sibling = outputFor(table, Edge.any) ? (latest ?? otherwise) : children.at(-1);
  const splices = [insertChild(graph.text, graph.root, sibling, written)];

  const source = graph.byKey.get(site.from?.id ?? "")?.element;
  if (source) splices.push(...setAttributes(graph.text, source, site.sourceValues ?? {}));

  const writer = graph.byKey.get(site.shownBy ?? "");
  if (writer && site.from) splices.push(...showOn(graph, writer, site.from));

  const replaced = site.joinsChain ? replacedPort(graph, table, wired) : undefined;
  if (site.into) {
    const { element, row } = site.into.input;
    const port = portOf(id, table, outputFor(table, row.types));
    splices.push(...setAttribute(graph.text, element, row.name, referenceText(port)));
  } else if (replaced) {
    const port = portOf(id, table, filteredOutput(table));
    splices.push(...redirect(graph, replaced, port, upstreamOf(graph, sources)));
  }
  return { splices, id, replaced };
}

/** A generator's own mesh and points know nothing of a filter after its heights, so their readers get fresh ones. */
function withFreshGeometry(start: Graph, source: string, filter: string, { result = [] }: Site): Graph {
  const [generator, added] = [start.byKey.get(source), start.byKey.get(filter)];
  if (generator?.element.name === "use" || generator?.inputs[0]?.row.kind || !added) return start;
  const ground = referenceTo(added, filteredOutput(added.table)?.name);
  const colors = result.filter((each) => typesOf(start, each) === Edge.layers);
  const staleOf = (graph: Graph, types: number) =>
    wiresOf(graph).find(
      ({ from, node }) => from.id === source && typesOf(graph, from) === types && !node.outputs.length,
    )?.from;
  const renew = (graph: Graph, old: Reference | undefined, table: Table | undefined, site: Site) => {
    if (!old || !table) return graph;
    const { splices, id } = insertNode(graph, table, site);
    return changedBy(graph, [...splices, ...redirect(graph, old, { id }, upstreamOf(graph, [filter]))]);
  };
  const types = [...start.tables.types.values()];
  const mesher = types.find(
    (table) => inputRows(table)[0]?.kind === "ground" && outputFor(table, Edge.any)?.types === Edge.mesh,
  );
  const values = (mesher ? inputRows(mesher) : []).flatMap(({ name }) =>
    colors.filter(({ readAs }) => readAs === name).map((each) => [name, referenceText(each)] as const),
  );
  const meshed = renew(start, staleOf(start, Edge.mesh), mesher, {
    from: ground,
    values: Object.fromEntries(values),
  });
  const draper = types.find((table) => {
    const [shapes, heights] = inputRows(table).filter(isNeeded);
    return (
      (shapes?.types ?? 0) & (filteredOutput(table)?.types ?? 0) & Edge.points &&
      heights?.types === Edge.heightmap
    );
  });
  const points = staleOf(meshed, Edge.points);
  return renew(meshed, points, draper, { from: points, result: [ground] });
}

export function addNode(graph: Graph, table: Table, site: Site): Added {
  const lender = graph.byKey.get(site.replaces ?? "");
  const start = lender ? changedBy(graph, [removeElement(graph.text, lender.element)]) : graph;
  const { splices, id, replaced } = insertNode(start, table, site);
  const added = changedBy(start, splices);
  const isGround = replaced && kindOf(start, replaced, site.factsOf ?? NO_FACTS) !== "mask";
  const end = isGround ? withFreshGeometry(added, replaced.id, id, site) : added;
  return { splices: start === graph && end === added ? splices : [difference(graph.text, end.text)], id };
}

/** Has an input read a port; and all that it read before, through a node that joins the two. */
export function joinTo(graph: Graph, key: string, inputKey: string, from: Reference): Graph {
  const node = graph.byKey.get(key);
  const input = node?.inputs.find((each) => each.key === inputKey);
  const types = typesOf(graph, from);
  if (!node || !input || !(input.row.types & types)) return graph;
  const old = valueOf(input.element, input.row.name);
  if (!old)
    return changedBy(graph, setAttribute(graph.text, input.element, input.row.name, referenceText(from)));
  const joiner = [...graph.tables.types.values()].find((table) => {
    const [first, second] = inputRows(table);
    return first && first.types & types && first.types === second?.types && outputFor(table, types);
  });
  const [first, second] = joiner ? inputRows(joiner) : [];
  if (!joiner || !first || !second) return graph;
  const values = { [first.name]: old, [second.name]: referenceText(from) };
  return changedBy(graph, insertNode(graph, joiner, { into: { node, input }, values }).splices);
}

/** Like the last of its kind, or else like the example's. */
export function addChild(graph: Graph, node: GraphNode, row: Row, factsOf = NO_FACTS): Splice[] {
  const last = node.element.children.findLast((each) => each.name === row.name);
  const written = elementText(row.name, childValues(graph, node, row, factsOf));
  return [insertChild(graph.text, node.element, last ?? node.element.children.at(-1), written)];
}

/** Changes places with a neighbor, since the order of children has a meaning. */
export function swapElements(graph: Graph, a: Element, b: Element): Splice[] {
  return [
    { from: a.from, to: a.to, insert: graph.text.slice(b.from, b.to) },
    { from: b.from, to: b.to, insert: graph.text.slice(a.from, a.to) },
  ];
}
