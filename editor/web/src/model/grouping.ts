// Turning some nodes into a sub-graph file, and a <use> of it that makes the same land.
import {
  outputOf,
  referenceText,
  referenceTo,
  typesOf,
  upstreamOf,
  wiresOf,
  type Graph,
  type GraphNode,
  type Reference,
} from "./graph";
import { paramsUsedBy, USE_ATTRIBUTES, type Pieces } from "./params";
import { elementText, removeElement, unindented, type Splice, type Values } from "./splice";
import { edgeNames } from "./tables";
import { Changes, freeName, Refusal } from "./wiring";
import { valueOf } from "./xml";

export interface Grouped {
  splices: Splice[];
  file: string;
  id: string;
}

/** Gives each port that crosses the border one name. */
class Crossings {
  readonly names = new Map<string, { name: string; from: Reference }>();

  constructor(
    private readonly graph: Graph,
    private readonly isTaken: (name: string) => boolean,
  ) {}

  nameOf(from: Reference, stem: string): string {
    const node = this.graph.byKey.get(from.id);
    const key = referenceText(node ? referenceTo(node, from.port) : from);
    const isTaken = (name: string) =>
      this.isTaken(name) || [...this.names.values()].some((each) => each.name === name);
    const known = this.names.get(key) ?? { name: freeName(stem, isTaken), from };
    this.names.set(key, known);
    return known.name;
  }

  typeOf(from: Reference): string | undefined {
    const [only, other] = edgeNames(typesOf(this.graph, from));
    return other ? undefined : only;
  }
}

function checkBorder(graph: Graph, nodes: readonly GraphNode[], inside: ReadonlySet<string>): void {
  if (nodes.some(({ element }) => element.name === "input" || element.name === "output"))
    throw new Refusal("A graph's own inputs and outputs stay where they are");
  if (inside.has(valueOf(graph.world, "like") ?? ""))
    throw new Refusal("The world takes its grid from one of them");
  const feeding = nodes.flatMap((node) =>
    node.inputs.flatMap(({ from }) => (from && !inside.has(from.id) ? [from.id] : [])),
  );
  if ([...upstreamOf(graph, feeding)].some((key) => inside.has(key)))
    throw new Refusal("Select the nodes between them too, or the sub-graph would read itself");
}

export function group(graph: Graph, chosen: readonly GraphNode[], fileName: string, pieces: Pieces): Grouped {
  const inside = new Set(chosen.map((node) => node.key));
  const nodes = graph.nodes.filter((node) => inside.has(node.key));
  checkBorder(graph, nodes, inside);
  const id = freeName(
    fileName
      .replace(/\.xml$/i, "")
      .replace(/[^\p{L}\d_-]/gu, "-")
      .replace(/^(?=\P{L})/u, "n"),
    (name) => graph.byKey.has(name) && !inside.has(name),
  );
  const params = new Set(nodes.flatMap((node) => paramsUsedBy(graph, node.element, pieces)));
  for (const param of params) for (const used of paramsUsedBy(graph, param, pieces)) params.add(used);
  const paramNames = [...params].map((param) => valueOf(param, "name") ?? "");

  const inputs = new Crossings(
    graph,
    (name) => inside.has(name) || [...paramNames, ...USE_ATTRIBUTES].includes(name),
  );
  const body = nodes.map((node) => {
    const changes = new Changes();
    changes.set(node.element, graph.placeAttribute, undefined);
    for (const { from, element, row } of node.inputs)
      if (from && !inside.has(from.id))
        changes.set(element, row.name, inputs.nameOf(from, inputs.names.size ? from.id : "in"));
    return unindented(graph.text, node.element, changes.splices(graph.text));
  });

  const outputs = new Crossings(graph, () => false);
  const readers = new Changes();
  const leaving = wiresOf(graph).filter(({ node, from }) => !inside.has(node.key) && inside.has(from.id));
  const readInside = new Set(nodes.flatMap((node) => node.inputs.map(({ from }) => from?.id)));
  const last = nodes.findLast((node) => node.id && node.outputs.length && !readInside.has(node.id));
  if (last) outputs.nameOf({ id: last.key }, last.outputs[0]?.name ?? "out");
  for (const { input, from } of leaving) {
    const port = outputs.nameOf(from, outputOf(graph, from)?.name ?? "out");
    const isFirst = port === [...outputs.names.values()][0]?.name;
    readers.set(input.element, input.row.name, referenceText({ id, port: isFirst ? undefined : port }));
  }

  const lines = [
    ...graph.params.filter((param) => params.has(param)).map((param) => unindented(graph.text, param)),
    ...[...inputs.names.values()].map(({ name, from }) =>
      elementText("input", { name, type: inputs.typeOf(from) }),
    ),
    ...body,
    ...[...outputs.names.values()].map(({ name, from }) =>
      elementText("output", { name, from: referenceText(from), type: outputs.typeOf(from) }),
    ),
  ];
  const namespaces = graph.root.attributes.filter(
    ({ name }) =>
      name.startsWith("xmlns:") && lines.some((line) => line.includes(`${name.slice("xmlns:".length)}:`)),
  );
  const rootValues = {
    version: "2",
    ...Object.fromEntries(namespaces.map(({ name, value }) => [name, value])),
  };
  const file = `${elementText(
    "graph",
    rootValues,
    lines.map((line) => line.replaceAll("\n", "\n  ")),
  )}\n`;

  const values: Values = { id, graph: fileName, seed: "inherit" };
  for (const { name, from } of inputs.names.values()) values[name] = referenceText(from);
  for (const name of paramNames) values[name] = `{${name}}`;
  const replaced = nodes.map(({ element }, i) =>
    i === nodes.length - 1
      ? { from: element.from, to: element.to, insert: elementText("use", values) }
      : removeElement(graph.text, element),
  );
  return { splices: [...replaced, ...readers.splices(graph.text)], file, id };
}
