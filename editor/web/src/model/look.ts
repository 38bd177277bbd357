// What the land shows. A node without outputs shows all that it reads, as `preview` would draw it.
import type { Grid as Lattice, Overlay, Style } from "../viewer/source";
import { upstreamOf, wiresOf, type Graph, type GraphNode, type Reference, type Wire } from "./graph";
import { dataWriters, isLit, readPorts, resultOf, resultPorts } from "./ground";
import { Edge, Kind } from "./tables";
import { valueOf } from "./xml";

export type Grid = Lattice & { isEndless?: boolean };

/** What the check found out about a port. */
export interface PortFacts {
  name: string;
  type: number;
  kind: number;
  grid: Grid;
  /** The nearest heights upstream. */
  ground: string | null;
  groundGrid?: Grid;
  /** These change whenever the contents may. */
  key?: string;
  groundKey?: string;
}

export type FactsOf = (reference: Reference) => PortFacts | undefined;

export interface Look {
  /** There is none under a mask that reads no heights. */
  ground?: string;
  grid: Grid;
  overlays: Overlay[];
  settings: Style;
}

const SELECTED_COLOR = "#ff8a2b";
const SHAPES: Record<number, Overlay["shape"]> = {
  [Edge.heightmap]: "samples",
  [Edge.layers]: "colors",
  [Edge.mesh]: "mesh",
  [Edge.points]: "points",
};
const SUN_BESIDE_VIEW = -100;

/** What a node's picture is made of; the first is its ground. */
export function portsOf(node: GraphNode | undefined): Reference[] {
  return node?.outputs.length ? [{ id: node.key }] : readPorts(node);
}

function settingsOf(node: GraphNode | undefined, values: ReadonlyMap<string, string>): Style {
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

function overlayOf({ name, type, grid }: PortFacts): Overlay {
  return { port: name, shape: SHAPES[type] ?? "paths", spacing: grid.spacing };
}

function overlaysOf(writer: GraphNode, factsOf: FactsOf, values: ReadonlyMap<string, string>): Overlay[] {
  return writer.inputs.slice(1).flatMap(({ from, element, row }) => {
    const facts = from && !row.common ? factsOf(from) : undefined;
    const own = (name: string) => {
      const written = element === writer.element ? undefined : valueOf(element, name);
      return values.get(written ?? "") ?? written;
    };
    return facts && facts.kind !== Kind.normal
      ? [{ ...overlayOf(facts), color: own("color"), kind: own("kind") }]
      : [];
  });
}

/** Of some ports, those that lie on a landscape: geometry, and the best one that colors it. */
function sceneryAmong(ports: PortFacts[]): PortFacts[] {
  const layers = (kind: number) => ports.filter((each) => each.type === Edge.layers && each.kind === kind);
  const cover = layers(Kind.color).at(-1) ?? layers(Kind.weights).at(-1);
  return ports.filter((each) => each === cover || each.type & (Edge.mesh | Edge.paths | Edge.points));
}

/** What the files have beside the ground. A picture's own choice of cover, water and lines stands. */
function writtenScenery(graph: Graph, factsOf: FactsOf, hasPicture: boolean): PortFacts[] {
  const writers = dataWriters(graph);
  const reached = upstreamOf(
    graph,
    writers.map(({ key }) => key),
  );
  const isScenery = ({ node, from }: Wire) => {
    const [type, maker] = [factsOf(from)?.type, graph.byKey.get(from.id)];
    const name = from.port ?? from.id;
    if (type === Edge.mesh)
      return (
        reached.has(node.key) && (["bridges", "roadway"].includes(name) || (name === "water" && !hasPicture))
      );
    if (!writers.includes(node)) return false;
    // A generator's further points, such as the middles of its tiles, are no props.
    return type === Edge.points ? maker?.outputs.length === 1 || maker?.element.name === "use" : !hasPicture;
  };
  return sceneryAmong(
    wiresOf(graph)
      .filter(isScenery)
      .flatMap(({ from }) => factsOf(from) ?? []),
  );
}

function withScenery(overlays: Overlay[], ports: PortFacts[]): Overlay[] {
  const all = [...overlays, ...ports.map(overlayOf)];
  return all.filter(
    ({ port }, i) => i < overlays.length || all.findIndex((each) => each.port === port) === i,
  );
}

/** A sub-graph that makes a landscape shows all of it. */
function ownScenery({ element, key, outputs }: GraphNode, factsOf: FactsOf): PortFacts[] {
  return element.name === "use"
    ? sceneryAmong(outputs.flatMap(({ name }) => factsOf({ id: key, port: name }) ?? []))
    : [];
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
  let overlays = writer.outputs.length ? [] : overlaysOf(writer, factsOf, values);
  if (isResult) overlays = withScenery(overlays, writtenScenery(graph, factsOf, isLit(result)));
  if (facts.type === Edge.heightmap && facts.kind === Kind.height) {
    if (!overlays.length) overlays = withScenery([], ownScenery(node, factsOf));
    return { ground: facts.name, grid: facts.grid, overlays, settings };
  }

  const selected = { ...overlayOf(facts), color: SELECTED_COLOR, isSelected: true };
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
  const under = readsResult || !facts.ground ? resultPort && factsOf(resultPort) : undefined;
  const { ground, groundGrid } = under?.ground ? under : facts;
  const palette = facts.type === Edge.heightmap ? "gray" : settings.palette;
  // A mesh of the result's land has its colors.
  const isOnResult = facts.type === Edge.mesh && shown && ground === resultGround;
  const cover = isOnResult
    ? lookOf(graph, undefined, factsOf, values)?.overlays.filter(({ shape }) => shape === "colors")
    : [];
  return {
    ground: ground ?? undefined,
    grid: groundGrid ?? facts.grid,
    overlays: [selected, ...overlays, ...(cover ?? [])],
    settings: { ...settings, palette },
  };
}
