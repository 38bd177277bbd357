// Gestures on nodes that exist. Each is a pure function from a graph to splices of its text.
import {
  isOff,
  isSamePort,
  outputOf,
  PLACE_NAMESPACE,
  referenceIn,
  referenceText,
  referenceTo,
  typesOf,
  upstreamOf,
  wiresOf,
  type Graph,
  type GraphNode,
  type Input,
  type Point,
  type Reference,
} from "./graph";
import { kindOf, NO_FACTS } from "./ground";
import type { FactsOf } from "./look";
import {
  insertAfter,
  removeElement,
  setAttribute,
  setAttributes,
  unindented,
  type Splice,
  type Values,
} from "./splice";
import { edgeNames, filteredOutput, isNeeded } from "./tables";
import { attributeOf, valueOf, type Element } from "./xml";

/** A gesture that cannot be made, with the reason for the user. */
export class Refusal extends Error {}

/** Collects attributes by element, so that each element's splices fit together. */
export class Changes {
  private readonly all = new Map<Element, Values>();

  set(element: Element, name: string, value: string | undefined): void {
    this.all.set(element, { ...this.all.get(element), [name]: value });
  }

  splices(text: string): Splice[] {
    return [...this.all].flatMap(([element, values]) => setAttributes(text, element, values));
  }
}

export function freeName(stem: string, isTaken: (name: string) => boolean): string {
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = stem.replace(/\d+$/, "") + number;
  return name;
}

export function whyNotConnect(
  graph: Graph,
  from: Reference,
  node: GraphNode,
  input: Input,
): string | undefined {
  const given = typesOf(graph, from);
  if (!(given & input.row.types))
    return `${input.label} takes ${edgeNames(input.row.types).join(" or ")}, not ${edgeNames(given).join(" or ")}`;
  return upstreamOf(graph, [from.id]).has(node.key) ? "That would make a cycle" : undefined;
}

export function connect(graph: Graph, from: Reference, node: GraphNode, input: Input): Splice[] {
  const reason = whyNotConnect(graph, from, node, input);
  if (reason) throw new Refusal(reason);
  return setAttribute(graph.text, input.element, input.row.name, referenceText(from));
}

export function disconnect(graph: Graph, input: Input): Splice[] {
  return setAttribute(graph.text, input.element, input.row.name);
}

/** Puts a node that stands aside on the wire that ends in `input`. */
export function insertOnWire(graph: Graph, inserted: GraphNode, node: GraphNode, input: Input): Splice[] {
  const from = input.from;
  const entry = from && inserted.inputs.find((each) => !whyNotConnect(graph, from, inserted, each));
  if (!from || !entry || !inserted.id || !inserted.outputs.length)
    throw new Refusal("It does not fit that wire");
  const exit = referenceTo(inserted, filteredOutput(inserted.table)?.name);
  return [...connect(graph, from, inserted, entry), ...connect(graph, exit, node, input)];
}

/** What a port's readers get when its node has gone: that node's main input, if it is of the same type and kind. */
function replacementFor(
  graph: Graph,
  from: Reference,
  gone: ReadonlySet<string>,
  factsOf: FactsOf,
): Reference | undefined {
  let at: Reference | undefined = from;
  for (let steps = gone.size; at && gone.has(at.id); steps--) {
    const node: GraphNode | undefined = graph.byKey.get(at.id);
    const main: Reference | undefined = node?.inputs[0]?.from;
    const passes: boolean =
      steps > 0 &&
      !!main &&
      outputOf(graph, at) === filteredOutput(node?.table) &&
      (!factsOf(at) || kindOf(graph, at, factsOf) === kindOf(graph, main, factsOf)) &&
      !!(typesOf(graph, main) & typesOf(graph, at));
    at = passes ? main : undefined;
  }
  return at;
}

export function remove(graph: Graph, nodes: readonly GraphNode[], factsOf = NO_FACTS): Splice[] {
  const gone = new Set(nodes.map((node) => node.key));
  const changes = new Changes();
  const orphans = new Set<Element>();
  for (const { node, input, from } of wiresOf(graph)) {
    if (gone.has(node.key) || !gone.has(from.id)) continue;
    const replacement = replacementFor(graph, from, gone, factsOf);
    // A child such as an overlay means nothing without its input.
    if (!replacement && input.element !== node.element && isNeeded(input.row)) orphans.add(input.element);
    else changes.set(input.element, input.row.name, replacement && referenceText(replacement));
  }
  const removed = [...nodes.map((node) => node.element), ...orphans].map((each) =>
    removeElement(graph.text, each),
  );
  const isKept = (splice: Splice) =>
    ![...orphans].some(({ from, to }) => from <= splice.from && splice.to <= to);
  return [...removed, ...changes.splices(graph.text).filter(isKept)];
}

export function isPinned({ element }: GraphNode): boolean {
  return !!valueOf(element, "pinned");
}

export function rename(graph: Graph, node: GraphNode, id: string): Splice[] {
  if (id === node.id) return [];
  if (isPinned(node)) throw new Refusal(`Its pin holds the id "${node.id}"; free it first`);
  if (!/^\p{L}[^\s./:{}"'\\]*$/u.test(id) || id === "world")
    throw new Refusal("An id starts with a letter, and holds no dot, slash, colon, brace, quote or space");
  if (graph.byKey.has(id)) throw new Refusal(`There is already a node "${id}"`);
  const changes = new Changes();
  changes.set(node.element, node.element.name === "input" ? "name" : "id", id);
  for (const { input, from } of wiresOf(graph))
    if (from.id === node.id) changes.set(input.element, input.row.name, referenceText({ ...from, id }));
  for (const { element, row } of graph.nodes.flatMap(({ inputs }) => inputs)) {
    const written = valueOf(element, row.name) ?? "";
    const chosen = written.replace(
      /(['"])([^'".]*)([^'"]*)\1/g,
      (whole, quote: string, name: string, port: string) =>
        name === node.id ? quote + id + port + quote : whole,
    );
    if (written.includes("{") && chosen !== written) changes.set(element, row.name, chosen);
  }
  const like = referenceIn(valueOf(graph.world, "like"));
  if (graph.world && like && like.id === node.id)
    changes.set(graph.world, "like", referenceText({ ...like, id }));
  return changes.splices(graph.text);
}

/** After a sub-graph's input or parameter has been renamed: has each <use> of it say the new name. */
export function renameInUses(
  graph: Graph,
  isThatFile: (name: string) => boolean,
  old: string,
  name: string,
): Splice[] {
  return graph.nodes.flatMap(({ element }) => {
    const isUse = element.name === "use" && isThatFile(valueOf(element, "graph") ?? "");
    const given = isUse ? attributeOf(element, old) : undefined;
    return given ? [{ from: given.from, to: given.from + old.length, insert: name }] : [];
  });
}

/** A name for a new file in the graph's own folder. */
export function graphFileName(typed: string): string {
  const stem = typed.trim().replace(/\.xml$/i, "");
  if (!/^[^./\\{}][^/\\{}]*$/.test(stem))
    throw new Refusal("A graph needs a name that has no slash or brace, and does not start with a dot");
  return `${stem}.xml`;
}

/** Wires among the copies follow the copies. Gives their ids too. */
export function duplicate(graph: Graph, nodes: readonly GraphNode[]): { splices: Splice[]; ids: string[] } {
  const ids = new Map<string, string>();
  const isTaken = (name: string) => graph.byKey.has(name) || [...ids.values()].includes(name);
  for (const { id } of nodes) if (id) ids.set(id, freeName(id, isTaken));
  const splices = nodes.map((node) => {
    const changes = new Changes();
    changes.set(node.element, graph.placeAttribute, undefined);
    changes.set(node.element, "pinned", undefined);
    if (node.id) changes.set(node.element, node.element.name === "input" ? "name" : "id", ids.get(node.id));
    for (const { from, element, row } of node.inputs)
      if (from) changes.set(element, row.name, referenceText({ ...from, id: ids.get(from.id) ?? from.id }));
    return insertAfter(
      graph.text,
      node.element,
      unindented(graph.text, node.element, changes.splices(graph.text)),
    );
  });
  return { splices, ids: [...ids.values()] };
}

export function toggleBypass(graph: Graph, nodes: readonly GraphNode[]): Splice[] {
  if (nodes.some((node) => valueOf(node.element, "if")?.includes("{")))
    throw new Refusal('An expression decides whether it is on; change "if" in its form');
  const value = nodes.every(isOff) ? undefined : "false";
  return nodes.flatMap((node) => setAttribute(graph.text, node.element, "if", value));
}

/** A node without a place is laid out automatically. */
export function move(graph: Graph, places: ReadonlyMap<GraphNode, Point | undefined>): Splice[] {
  const declaration = `xmlns:${graph.placeAttribute.replace(/:.*/, "")}`;
  const isInUse = graph.nodes.some((node) => (places.has(node) ? places.get(node) : node.place));
  return [
    ...setAttribute(graph.text, graph.root, declaration, isInUse ? PLACE_NAMESPACE : undefined),
    ...[...places].flatMap(([node, at]) =>
      setAttribute(
        graph.text,
        node.element,
        graph.placeAttribute,
        at && `${Math.round(at.x)} ${Math.round(at.y)}`,
      ),
    ),
  ];
}

/** Has all readers of a port read another, but for those in `spared`. */
export function redirect(graph: Graph, old: Reference, to: Reference, spared: ReadonlySet<string>): Splice[] {
  return wiresOf(graph)
    .filter(({ node, from }) => isSamePort(graph, from, old) && !spared.has(node.key))
    .flatMap(({ input }) => setAttribute(graph.text, input.element, input.row.name, referenceText(to)));
}
