// A drag on the land as one short stroke, and the brush that it goes into.
import { addNode, type Added, type Site } from "./adding";
import {
  changedBy,
  isOff,
  referenceText,
  wiresOf,
  type Graph,
  type GraphNode,
  type Point,
  type Reference,
} from "./graph";
import { chainFrom, kindOf, NO_FACTS } from "./ground";
import { pointsText, roundedTo } from "./handles";
import { isGrader } from "./roads";
import { difference, elementText, insertChild, type Splice, type Values } from "./splice";
import { tableOfUse, type Row, type Table, type Tables } from "./tables";
import { isPinned, Refusal } from "./wiring";
import { valueOf } from "./xml";

/** As shares of the radius: how far a stroke may stray from the drag, at first and at most. */
const [LEAST_STRAYING, MOST_STRAYING] = [1 / 16, 1 / 4];
const FEW_POINTS = 12;
/** Digits finer than this share of the radius are dropped. */
const PRECISION = 1 / 20;

export const GROUND_MODES = ["raise", "lower", "flatten", "smooth", "roughen"] as const;
export const MASK_MODES = ["paint", "erase", "smooth"] as const;
export type Mode = (typeof GROUND_MODES | typeof MASK_MODES)[number];

/** Where strokes on the ground go in the graph. */
export type Stage = "after" | "worn" | "before";

export interface Brush {
  mode: Mode;
  radius: number;
  strength: number;
  stage: Stage;
}

export interface Dab extends Point {
  /** In 0..1; a mouse gives 1. */
  pressure: number;
}

/** Douglas and Peucker's, in which all of the pressure counts as a radius. */
function simplified(dabs: readonly Dab[], radius: number, tolerance: number): Dab[] {
  const [first, last] = [dabs[0], dabs.at(-1)];
  if (!first || !last || dabs.length < 3) return [...dabs];
  const [dx, dy] = [last.x - first.x, last.y - first.y];
  const straying = dabs.map(({ x, y, pressure }) => {
    const along = ((x - first.x) * dx + (y - first.y) * dy) / (dx * dx + dy * dy || 1);
    const share = Math.min(Math.max(along, 0), 1);
    const blended = first.pressure + share * (last.pressure - first.pressure);
    return Math.hypot(x - first.x - share * dx, y - first.y - share * dy, radius * (pressure - blended));
  });
  const worst = straying.reduce(
    (best, each, i) => (i < dabs.length - 1 && each > (straying[best] ?? 0) ? i : best),
    1,
  );
  if ((straying[worst] ?? 0) <= tolerance) return [first, last];
  return [
    ...simplified(dabs.slice(0, worst + 1), radius, tolerance),
    ...simplified(dabs.slice(worst), radius, tolerance).slice(1),
  ];
}

export function strokeValues(dabs: readonly Dab[], { mode, radius, strength }: Brush): Values {
  const step = PRECISION * radius;
  const hardest = dabs.reduce((most, { pressure }) => Math.max(most, pressure), 0);
  const [start = { x: 0, y: 0 }] = dabs;
  const isOneDab = dabs.every(({ x, y }) => Math.hypot(x - start.x, y - start.y) < step);
  let kept = isOneDab ? [{ ...start, pressure: hardest }] : simplified(dabs, radius, LEAST_STRAYING * radius);
  for (let share = 2 * LEAST_STRAYING; kept.length > FEW_POINTS && share <= MOST_STRAYING; share *= 2)
    kept = simplified(dabs, radius, share * radius);
  const strengths = kept.map(({ pressure }) => roundedTo(strength * pressure, 0.01));
  const told = (new Set(strengths).size > 1 ? strengths : strengths.slice(0, 1)).join(" ");
  return {
    mode,
    radius: String(radius),
    strength: told === "1" ? undefined : told,
    points: pointsText(kept.map(({ x, y }) => ({ x: roundedTo(x, step), y: roundedTo(y, step) }))),
  };
}

/** A brush is a node whose children are lines with a radius and a mode. */
function strokeRowOf(table: Table | undefined): Row | undefined {
  return table?.attributes.find(({ attributes = [] }) =>
    ["line", "radius", "mode"].every((word) =>
      attributes.some(({ handle, name }) => (handle ?? name) === word),
    ),
  );
}

function isBrush(node: GraphNode | undefined): node is GraphNode & { id: string } {
  return !!node?.id && !!strokeRowOf(node.table);
}

export function brushOf(tables: Tables): Table {
  const table = [...tables.types.values()].find(strokeRowOf);
  if (!table) throw new Refusal("No node that takes strokes is installed");
  return table;
}

function wearsIn(table: Table | undefined): boolean {
  return ["before", "touched"].every((name) =>
    table?.attributes.some((row) => row.role === "input" && row.name === name),
  );
}

/** What a stroke is aimed at. */
export interface Aim extends Pick<Site, "result" | "factsOf"> {
  stage: Stage;
  selected?: Reference;
  /** The type of each node that is on, by its id within this graph, as "isle/hills". */
  nodeTypes: Readonly<Record<string, string>>;
}

/** The selected port, if strokes are for that and not for the land. */
export function paintedPort(
  graph: Graph,
  { selected, factsOf = NO_FACTS }: Aim,
): (Reference & { isMask: boolean }) | undefined {
  const node = graph.byKey.get(selected?.id ?? "");
  if (!selected || !node?.id) return undefined;
  if (!isBrush(node) || selected.port)
    return kindOf(graph, selected, factsOf) === "mask" ? { ...selected, isMask: true } : undefined;
  const kind = valueOf(node.element, "as") ?? kindOf(graph, { id: node.id }, factsOf);
  return { id: node.id, isMask: kind === "mask" };
}

function nodesOfGround(graph: Graph, { result = [] }: Aim): GraphNode[] {
  return chainFrom(graph, result[0]).flatMap(({ id }) => graph.byKey.get(id) ?? []);
}

/** The first on the way to the result that erodes, itself or within it. */
export function firstEroder(graph: Graph, aim: Aim): GraphNode | undefined {
  const eroding = Object.entries(aim.nodeTypes)
    .filter(([, type]) => graph.tables.types.get(type)?.family === "erosion")
    .map(([id]) => id.replace(/\/.*/, ""));
  return nodesOfGround(graph, aim).findLast(({ key }) => eroding.includes(key));
}

/** What a node's main input reads, unless that is ground which it makes itself. */
export function groundGivenTo({ element, inputs: [input] }: GraphNode): string | undefined {
  const preset = Number.isFinite(parseFloat(input?.row.default ?? "")) ? input?.row.default : undefined;
  return input && !input.row.common ? (valueOf(element, input.row.name) ?? preset) : undefined;
}

/** A graph with a brush in it, which is the same if that was there already. */
interface Ready {
  graph: Graph;
  id: string;
}

function withNode(graph: Graph, table: Table, site: Site): Ready {
  const { splices, id } = addNode(graph, table, site);
  return { graph: changedBy(graph, splices), id };
}

function isOpenBrush(node: GraphNode | undefined): node is GraphNode & { id: string } {
  return isBrush(node) && !isOff(node) && !isPinned(node) && !valueOf(node.element, "mask");
}

function readersOf(graph: Graph, id: string): GraphNode[] {
  return wiresOf(graph).flatMap(({ node, from, input }) =>
    from.id === id && input.row.name !== "like" ? [node] : [],
  );
}

/** On a node's main input, which may be a mere number. */
function newBrushBefore(graph: Graph, node: GraphNode): Ready {
  const [table, [input]] = [brushOf(graph.tables), node.inputs];
  const main = table.attributes.find(({ role }) => role === "input");
  const ground = groundGivenTo(node);
  if (!input || !main || !ground) throw new Refusal(`"${node.key}" makes its own ground, so paint after it`);
  const values = { [main.name]: ground };
  return withNode(graph, table, { from: input.from, into: { node, input }, values });
}

/** One that something else reads too, such as a route, is left as it is. */
function brushBefore(graph: Graph, node: GraphNode): Ready {
  const source = graph.byKey.get(node.inputs[0]?.from?.id ?? "");
  const isItsOwn = isOpenBrush(source) && readersOf(graph, source.id).length === 1;
  return isItsOwn ? { graph, id: source.id } : newBrushBefore(graph, node);
}

function maskBrush(graph: Graph, from: Reference, { factsOf }: Aim): Ready {
  const [reader, other] = readersOf(graph, from.id);
  const read = reader?.inputs[0]?.from;
  if (isOpenBrush(reader) && !other && read?.id === from.id && read.port === from.port)
    return { graph, id: reader.id };
  const site = {
    from,
    factsOf,
    joinsChain: true,
    name: `painted-${from.port ?? from.id}`,
    values: { as: "mask" },
  };
  return withNode(graph, brushOf(graph.tables), site);
}

/** It takes those of the erosion's settings that it has too, but for its own strength. */
function wornIn({ graph, id }: Ready, eroder: GraphNode): Ready {
  const table = [...graph.tables.subGraphs.values()].find(wearsIn);
  const before = graph.byKey.get(id)?.inputs[0]?.from;
  if (!table || !before) throw new Refusal("No graph that wears strokes in is installed");
  const shared = table.attributes
    .filter(({ role, name }) => role === "number" && name !== "strength")
    .map(({ name }) => [name, valueOf(eroder.element, name.replaceAll("_", "-"))] as const);
  const values = { before: referenceText(before), touched: `${id}.touched`, ...Object.fromEntries(shared) };
  const site = { from: { id }, joinsChain: true, name: "worn", values };
  return { id, graph: withNode(graph, tableOfUse(graph.tables, table.name), site).graph };
}

/** Roads are built after it, so they keep their course and their heights. It is worn in like an eroder, if one is given. */
function lastBrush(graph: Graph, aim: Aim, eroder: GraphNode | undefined): Ready {
  const nodes = nodesOfGround(graph, aim);
  const roads = nodes.findIndex((node) => !isGrader(node) || isPinned(node));
  const [grader, last, previous] = [nodes[roads - 1], nodes[roads], nodes[roads + 1]];
  if (!last) throw new Refusal("There is no ground to paint on yet");
  const { result, factsOf } = aim;
  const atEnd = () => withNode(graph, brushOf(graph.tables), { result, factsOf, joinsChain: true });
  if (!eroder)
    return grader ? brushBefore(graph, grader) : isOpenBrush(last) ? { graph, id: last.id } : atEnd();
  const isItsOwn = !grader || readersOf(graph, last.key).length === 1;
  if (isItsOwn && wearsIn(last.table) && !isPinned(last) && isOpenBrush(previous))
    return { graph, id: previous.id };
  return wornIn(grader ? newBrushBefore(graph, grader) : atEnd(), eroder);
}

function brushFor(graph: Graph, aim: Aim): Ready {
  const port = paintedPort(graph, aim);
  const node = port?.port ? undefined : graph.byKey.get(port?.id ?? "");
  if (isBrush(node) && (isPinned(node) || isOff(node)))
    throw new Refusal(
      `"${node.id}" is ${isOff(node) ? "switched off" : "pinned"}, so a stroke would not show`,
    );
  if (isBrush(node)) return { graph, id: node.id };
  if (port) return maskBrush(graph, { id: port.id, port: port.port }, aim);
  const eroder = firstEroder(graph, aim);
  if (!eroder || aim.stage !== "before")
    return lastBrush(graph, aim, aim.stage === "worn" ? eroder : undefined);
  const nodes = nodesOfGround(graph, aim);
  const held = nodes.slice(0, nodes.indexOf(eroder) + 1).find(isPinned);
  if (held) throw new Refusal(`"${held.key}" is pinned, so a stroke before it would not show`);
  return brushBefore(graph, eroder);
}

export function addStroke(start: Graph, aim: Aim, values: Values): Added {
  const { graph, id } = brushFor(start, aim);
  const node = graph.byKey.get(id);
  const row = strokeRowOf(node?.table);
  if (!node || !row) throw new Refusal("There is no brush");
  const splice = insertChild(
    graph.text,
    node.element,
    node.element.children.at(-1),
    elementText(row.name, values),
  );
  return {
    id,
    splices: [graph === start ? splice : difference(start.text, changedBy(graph, [splice]).text)],
  };
}

/** While it is being drawn. */
export function changeLastStroke(graph: Graph, id: string, values: Values): Splice[] {
  const last = graph.byKey.get(id)?.element.children.at(-1);
  const insert = last && elementText(last.name, values);
  return last && insert && insert !== graph.text.slice(last.from, last.to)
    ? [{ from: last.from, to: last.to, insert }]
    : [];
}
