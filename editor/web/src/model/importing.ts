// Which node reads a file, what it must be told, and where in the graph it goes.
import { addNode, type Added, type Site } from "./adding";
import { changedBy, isSamePort, wiresOf, type Graph, type GraphNode } from "./graph";
import { chainFrom } from "./ground";
import { difference, elementText, insertChild, removeElement, setAttributes, type Values } from "./splice";
import { Edge, isNeeded, type Row, type Table, type Tables } from "./tables";
import { redirect } from "./wiring";

/** A node that reads files, with all that it has been told of them. */
export interface Reading {
  table: Table;
  /** More than one are its parts. */
  files: readonly string[];
  values: Values;
}

function fileRowIn(rows: readonly Row[] | undefined): Row | undefined {
  return rows?.find(({ role, common }) => role === "file" && !common);
}

export function isReader({ attributes: rows, family }: Table): boolean {
  const needsInput = rows.some((row) => row.role === "input" && isNeeded(row));
  return (
    !!fileRowIn(rows) && !needsInput && family !== "sub-graph" && rows.some(({ role }) => role === "output")
  );
}

export function readersOf({ types }: Tables): Table[] {
  return [...types.values()].filter(isReader);
}

export function partRowOf(table: Table): Row | undefined {
  return table.attributes.find(({ attributes }) => fileRowIn(attributes));
}

export function givesRaster({ attributes }: Table): boolean {
  return attributes.some(({ role, types }) => role === "output" && types & Edge.heightmap);
}

/** An error of a file that cannot say something names the attributes that settle it. */
export function rowsNamedIn(message: string, table: Table): Row[] {
  const at = ({ name }: Row) => message.search(new RegExp(`"${name}"|(?<![\\w-])${name}="`));
  return table.attributes
    .filter(
      (row) => !["input", "output", "elements", "file"].includes(row.role) && !row.common && at(row) >= 0,
    )
    .sort((a, b) => at(a) - at(b));
}

/** Braces in a file's name are no expression. */
export function fileValue(name: string): string {
  return name.replaceAll("{", "{{");
}

export function addReader(graph: Graph, { table, files, values }: Reading, site: Site): Added {
  const [first = "", ...more] = files;
  const part = more.length ? partRowOf(table) : undefined;
  const parts =
    part &&
    files.map((file) =>
      elementText(part.name, { [fileRowIn(part.attributes)?.name ?? ""]: fileValue(file) }),
    );
  const name = first
    .replace(/.*\//, "")
    .replace(/\..*/, "")
    .replace(/[^\p{L}\d_-]+/gu, "-");
  const own = part ? {} : { [fileRowIn(table.attributes)?.name ?? ""]: fileValue(first) };
  return addNode(graph, table, { ...site, name, children: parts, values: { ...own, ...values } });
}

/** The generator from which the result's ground is made, if a file's heights could stand in for all that it gives. */
export function firstGenerator(graph: Graph, { result = [] }: Site): GraphNode | undefined {
  const first = chainFrom(graph, result[0]).at(-1);
  const isOnlyPort =
    first && wiresOf(graph).every(({ from }) => from.id !== first.id || isSamePort(graph, from, first));
  return isOnlyPort ? graph.byKey.get(first.id) : undefined;
}

function withWorldLike(graph: Graph, like: string): Graph {
  const { text, root, world, params } = graph;
  const values = { like, size: undefined, samples: undefined, origin: undefined, margin: undefined };
  return changedBy(
    graph,
    world
      ? setAttributes(text, world, values)
      : [insertChild(text, root, params.at(-1), elementText("world", values))],
  );
}

/** The world takes the file's grid, and its place on Earth. */
export function replaceByReader(start: Graph, key: string, reading: Reading): Added {
  const { splices, id } = addReader(start, reading, { precedes: key });
  const added = changedBy(start, splices);
  const gone = added.nodes
    .filter((node) => node.key === key)
    .map(({ element }) => removeElement(added.text, element));
  const from = wiresOf(added).find((wire) => wire.from.id === key)?.from ?? { id: key };
  const wired = changedBy(added, [...redirect(added, from, { id }, new Set()), ...gone]);
  return { id, splices: [difference(start.text, withWorldLike(wired, id).text)] };
}
