// What the land shows. A node without outputs shows all that it reads, as `preview` would draw it.
import { isOff, upstreamOf, type Graph, type GraphNode, type Reference } from "./graph";
import { Edge, Kind } from "./tables";
import { valueOf } from "./xml";

export interface Grid {
  width: number;
  height: number;
  spacing: number;
  x: number;
  y: number;
}

/** What the check found out about a port. */
export interface PortFacts {
  name: string;
  type: number;
  kind: number;
  grid: Grid;
  /** The nearest heights upstream. */
  ground: string | null;
  /** These change whenever the contents may. */
  key?: string;
  groundKey?: string;
}

export type FactsOf = (reference: Reference) => PortFacts | undefined;

export interface Overlay {
  port: string;
  /** A mask, a river or a mesh without a color is water, unless it is what was selected. */
  color?: string;
  isSelected?: boolean;
}

export interface ViewSettings {
  palette: string;
  hasSea?: boolean;
  seaLevel?: number;
  sun: number;
  sunHeight: number;
  heading: number;
  tilt: number;
  grain: number;
}

export interface Look {
  ground: string;
  grid: Grid;
  /** The ground is a mask with nothing under it. */
  isFlat: boolean;
  overlays: Overlay[];
  settings: ViewSettings;
}

const SELECTED_COLOR = "#ff8a2b";
const SUN_BESIDE_VIEW = -100;

function readPorts(node: GraphNode): Reference[] {
  return node.inputs.flatMap(({ from, row }) => (from && !row.common ? [from] : []));
}

/** The writer that shows most, or else the node at the end of the longest chain of heights. */
export function resultOf(graph: Graph, factsOf: FactsOf): GraphNode | undefined {
  const givesHeights = (from: Reference | undefined) =>
    !!from && factsOf(from)?.ground === factsOf(from)?.name && !!factsOf(from);
  const merit = (node: GraphNode) => {
    const isWriter = !node.outputs.length;
    const isLit = node.table?.attributes.some((row) => row.name === "sun") ?? false;
    if (isOff(node) || !(isWriter ? readPorts(node)[0] : node.id)) return -1;
    const hasHeights = givesHeights(isWriter ? readPorts(node)[0] : { id: node.key });
    const isWhole = isWriter && hasHeights;
    return Number(isWhole && isLit) * 8 + Number(isWhole) * 4 + Number(hasHeights) * 2 + Number(isWriter);
  };
  const merits = graph.nodes.map(merit);
  const best = graph.nodes.filter((_, i) => merits[i] === Math.max(0, ...merits));
  const reach = (node: GraphNode) =>
    (node.outputs.length ? 0 : readPorts(node).length * graph.nodes.length) +
    upstreamOf(graph, [node.key]).size;
  return best.map((node) => ({ node, reach: reach(node) })).sort((a, b) => b.reach - a.reach)[0]?.node;
}

/** The ports that make up a result; the first is its ground. */
export function portsOf(result: GraphNode | undefined): Reference[] {
  return !result ? [] : result.outputs.length ? [{ id: result.key }] : readPorts(result);
}

function settingsOf(node: GraphNode | undefined, values: ReadonlyMap<string, string>): ViewSettings {
  const text = (name: string) => {
    const row = node?.outputs.length ? undefined : node?.table?.attributes.find((each) => each.name === name);
    const written = row && (valueOf(node?.element, name) ?? row.default);
    return written === undefined ? undefined : (values.get(written) ?? written);
  };
  const number = (name: string) =>
    Number.isFinite(parseFloat(text(name) ?? "")) ? Number(text(name)) : undefined;
  const heading = number("heading") ?? 30;
  return {
    palette: text("palette") ?? "natural",
    hasSea: text("sea") === undefined ? undefined : /^(true|1)$/i.test(text("sea") ?? ""),
    seaLevel: number("sea-level"),
    sun: number("sun") ?? heading + SUN_BESIDE_VIEW,
    sunHeight: number("sun-height") ?? 32,
    heading,
    tilt: number("tilt") ?? 30,
    grain: number("grain") ?? 0,
  };
}

function overlaysOf(writer: GraphNode, factsOf: FactsOf, values: ReadonlyMap<string, string>): Overlay[] {
  return writer.inputs.slice(1).flatMap(({ from, element, row }) => {
    const facts = from && !row.common ? factsOf(from) : undefined;
    const color = element === writer.element ? undefined : valueOf(element, "color");
    return facts ? [{ port: facts.name, color: values.get(color ?? "") ?? color }] : [];
  });
}

/** `shown` is a port, or the key of a node without outputs. Gives nothing while that cannot be read. */
export function lookOf(
  graph: Graph,
  shown: Reference | undefined,
  factsOf: FactsOf,
  values: ReadonlyMap<string, string>,
): Look | undefined {
  const result = resultOf(graph, factsOf);
  const node = (shown && graph.byKey.get(shown.id)) ?? result;
  const main = node?.outputs.length && node.key === shown?.id ? shown : portsOf(node)[0];
  const facts = main && factsOf(main);
  if (!node || !main || !facts) return undefined;

  const [resultPort] = portsOf(result);
  const resultGround = resultPort && factsOf(resultPort)?.ground;
  const isResult = facts.name === resultGround && result;
  // The result's own ground is shown with its overlays, from whichever node it is looked at.
  const writer = isResult && (node.outputs.length || readPorts(node).length === 1) ? result : node;
  const isLit = writer.table?.attributes.some((row) => row.name === "sun");
  const settings = settingsOf(isLit ? writer : result, values);
  const overlays = writer.outputs.length ? [] : overlaysOf(writer, factsOf, values);
  if (facts.type === Edge.heightmap && facts.kind === Kind.height)
    return { ground: facts.name, grid: facts.grid, isFlat: false, overlays, settings };

  const selected = { port: facts.name, color: SELECTED_COLOR, isSelected: true };
  // Lines and places are shown on the result that they shape, so that a drag shows its effect.
  const isSketch = facts.type & (Edge.paths | Edge.points);
  const onResult =
    isSketch &&
    shown &&
    result &&
    (facts.ground === resultGround || upstreamOf(graph, [result.key]).has(node.key));
  const beneath = onResult && resultGround ? lookOf(graph, undefined, factsOf, values) : undefined;
  if (beneath && resultPort?.id !== main.id)
    return {
      ...beneath,
      overlays: [...beneath.overlays.filter(({ port }) => port !== facts.name), selected],
    };
  const ground = facts.ground ?? resultGround;
  const palette = facts.type === Edge.heightmap ? "gray" : settings.palette;
  return {
    ground: ground ?? facts.name,
    grid: facts.grid,
    isFlat: !ground,
    overlays: [selected, ...overlays],
    settings: { ...settings, palette },
  };
}
