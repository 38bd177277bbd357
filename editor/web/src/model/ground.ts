// Ground, masks and measures are all heightmaps. This tells them apart, and finds the ground that is built.
import {
  isOff,
  isSamePort,
  outputOf,
  referenceTo,
  upstreamOf,
  type Graph,
  type GraphNode,
  type Input,
  type Reference,
} from "./graph";
import type { FactsOf } from "./look";
import { Edge, isNeeded, KIND_NAMES, type Row } from "./tables";

export const NO_FACTS: FactsOf = () => undefined;

/** A port of the result, with the name of the input by which its writer reads it. */
export type ResultPort = Reference & { readAs?: string };

/** As the check found it, or else as the table says. */
export function kindOf(graph: Graph, from: Reference, factsOf: FactsOf): Row["kind"] {
  const facts = factsOf(from);
  if (facts) return facts.type & (Edge.heightmap | Edge.layers) ? KIND_NAMES[facts.kind] : undefined;
  const kind = outputOf(graph, from)?.kind;
  return kind === "same" ? undefined : kind;
}

export function takesMask(row: Row): boolean {
  return !!(row.types & Edge.heightmap) && (row.common ? row.name === "mask" : row.kind === "mask");
}

/** Whether an input is meant for that kind. One that names none takes any, and a measure may be any number. */
export function isMeantFor(row: Row, kind: Row["kind"]): boolean {
  const wanted = takesMask(row) ? "mask" : row.kind;
  return !kind || !wanted || wanted === kind || (wanted === "measure" && kind === "mask");
}

function ownWires(node: GraphNode | undefined): Input[] {
  return node?.inputs.filter(({ from, row }) => from && !row.common) ?? [];
}

export function readPorts(node: GraphNode | undefined): ResultPort[] {
  return ownWires(node).flatMap(({ from, row }) => (from ? [{ ...from, readAs: row.name }] : []));
}

function isGround(from: Reference | undefined, factsOf: FactsOf): boolean {
  const facts = from && factsOf(from);
  return !!facts && facts.ground === facts.name;
}

export function isLit(node: GraphNode): boolean {
  return node.table?.attributes.some((row) => row.name === "sun") ?? false;
}

/** The writer that shows most, or else the node at the end of the longest chain of heights. */
export function resultOf(graph: Graph, factsOf: FactsOf): GraphNode | undefined {
  const merit = (node: GraphNode) => {
    const isWriter = !node.outputs.length;
    if (isOff(node) || !(isWriter ? readPorts(node)[0] : node.id)) return -1;
    const hasHeights = isGround(isWriter ? readPorts(node)[0] : mainPortOf(node, factsOf), factsOf);
    const isWhole = isWriter && hasHeights;
    return (
      Number(isWhole && isLit(node)) * 8 + Number(isWhole) * 4 + Number(hasHeights) * 2 + Number(isWriter)
    );
  };
  const merits = graph.nodes.map(merit);
  const most = Math.max(0, ...merits);
  const best = graph.nodes.filter((_, i) => merits[i] === most);
  const reach = (node: GraphNode) =>
    (node.outputs.length ? 0 : readPorts(node).length * graph.nodes.length) +
    upstreamOf(graph, [node.key]).size;
  return best.map((node) => ({ node, reach: reach(node) })).sort((a, b) => b.reach - a.reach)[0]?.node;
}

/** Its first output; but a sub-graph may give a mask before its ground. */
export function mainPortOf(node: GraphNode, factsOf: FactsOf): Reference {
  const ports = node.element.name === "use" ? node.outputs.map(({ name }) => referenceTo(node, name)) : [];
  return ports.find((each) => isGround(each, factsOf)) ?? { id: node.key };
}

/** A port, what its node mainly reads, and so on upstream. */
export function chainFrom(graph: Graph, port: Reference | undefined): Reference[] {
  const chain: Reference[] = [];
  for (let at = port; at && chain.length <= graph.nodes.length; at = readPorts(graph.byKey.get(at.id))[0])
    chain.push({ id: at.id, port: at.port });
  return chain;
}

export function dataWriters(graph: Graph): GraphNode[] {
  return graph.nodes.filter((node) => !node.outputs.length && !isOff(node) && !isLit(node));
}

/** The last ground of the result that reaches a file of data, and not only a picture. */
function writtenGround(graph: Graph, factsOf: FactsOf): Reference | undefined {
  const written = dataWriters(graph).flatMap((writer) => chainFrom(graph, readPorts(writer)[0]));
  const result = resultOf(graph, factsOf);
  const last = result?.outputs.length ? mainPortOf(result, factsOf) : readPorts(result)[0];
  return chainFrom(graph, last).find(
    (port) => isGround(port, factsOf) && written.some((each) => isSamePort(graph, each, port)),
  );
}

/** The ports that make up the result; the first is its ground. */
export function resultPorts(graph: Graph, factsOf: FactsOf): ResultPort[] {
  const result = resultOf(graph, factsOf);
  const [first, ...rest] = result?.outputs.length ? [mainPortOf(result, factsOf)] : readPorts(result);
  // A road must know of the water even where the picture has that as a mesh.
  const wet = graph.nodes
    .flatMap(readPorts)
    .filter((port) => port.readAs === "water" && kindOf(graph, port, factsOf) === "mask");
  return first ? [writtenGround(graph, factsOf) ?? first, ...rest, ...wet.slice(-1)] : [];
}

/** Of the inputs that can take a wire, those that its drop on their card may mean. */
export function inputsMeant(fitting: readonly Input[], kind: Row["kind"]): Input[] {
  const meant = fitting.filter(({ row }) => isMeantFor(row, kind));
  const lacking = meant.find(
    ({ from, row, element }) => !from && isNeeded(row) && element === meant[0]?.element,
  );
  return lacking ? [lacking] : meant.length ? meant : [...fitting];
}
