// What the land shows. A node without outputs shows all that it reads, as `preview` would draw it.
import { upstreamOf, wiresOf, type Graph, type GraphNode, type Reference, type Wire } from "./graph";
import { dataWriters, isLit, readPorts, resultOf, resultPorts } from "./ground";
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
/** A larger world may have more props than a page can hold. */
const MOST_SAMPLES_WITH_THINGS = 4097 ** 2;
const SUN_BESIDE_VIEW = -100;

/** What a node's picture is made of; the first is its ground. */
export function portsOf(node: GraphNode | undefined): Reference[] {
  return node?.outputs.length ? [{ id: node.key }] : readPorts(node);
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

/** What stands on the ground in the files: props, and the solid parts of roads. */
function writtenThings(graph: Graph, factsOf: FactsOf): string[] {
  const writers = dataWriters(graph);
  const reached = upstreamOf(
    graph,
    writers.map(({ key }) => key),
  );
  const isThing = ({ node, from }: Wire) =>
    factsOf(from)?.type === Edge.points
      ? writers.includes(node) && graph.byKey.get(from.id)?.outputs.length === 1
      : reached.has(node.key) && ["bridges", "roadway"].includes(from.port ?? "");
  return wiresOf(graph)
    .filter(isThing)
    .flatMap(({ from }) => factsOf(from)?.name ?? []);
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
  const [resultPort] = resultPorts(graph, factsOf);
  const main = node?.key !== shown?.id ? resultPort : node?.outputs.length ? shown : portsOf(node)[0];
  const facts = main && factsOf(main);
  if (!node || !main || !facts) return undefined;

  const resultGround = resultPort && factsOf(resultPort)?.ground;
  const isResult = facts.name === resultGround && result;
  // The result's own ground is shown with its overlays, from whichever node it is looked at.
  const writer = isResult && (node.outputs.length || readPorts(node).length === 1) ? result : node;
  const settings = settingsOf(isLit(writer) ? writer : result, values);
  const overlays = writer.outputs.length ? [] : overlaysOf(writer, factsOf, values);
  if (isResult && facts.grid.width * facts.grid.height <= MOST_SAMPLES_WITH_THINGS)
    for (const port of writtenThings(graph, factsOf))
      if (!overlays.some((each) => each.port === port)) overlays.push({ port });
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
  // The nearest heights may be mere noise, where the result's own ground is read too.
  const readsResult = resultPort && upstreamOf(graph, [node.key]).has(resultPort.id);
  const ground = (readsResult && resultGround) || (facts.ground ?? resultGround);
  const palette = facts.type === Edge.heightmap ? "gray" : settings.palette;
  return {
    ground: ground ?? facts.name,
    grid: facts.grid,
    isFlat: !ground,
    overlays: [selected, ...overlays],
    settings: { ...settings, palette },
  };
}
