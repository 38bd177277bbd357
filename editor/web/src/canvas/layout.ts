// Where each node lies on the canvas, and which of its ports are shown.
import { graphlib, layout } from "@dagrejs/dagre";
import { wiresOf, type Graph, type GraphNode, type Input, type Point } from "../model/graph";
import { isNeeded, type Row } from "../model/tables";

export const CARD = { width: 150, head: 46, row: 15, foot: 5 };

const LARGE_GRAPH_NODES = 100;

export interface Ports {
  inputs: Input[];
  outputs: Row[];
}

export interface Card extends Ports {
  node: GraphNode;
  position: Point;
  height: number;
}

/** The first of each kind sits on the card's head, and the others in rows below it. */
export function heightOf({ inputs, outputs }: Ports): number {
  const rows = Math.max(inputs.length, outputs.length, 1) - 1;
  return CARD.head + rows * CARD.row + (rows ? CARD.foot : 0);
}

export function portTop(index: number): number {
  return index ? CARD.head + (index - 0.5) * CARD.row : CARD.head / 2;
}

let last = { shape: "", positions: new Map<string, Point>() };

/** Laid out anew only when a wire or a size has changed. */
function automaticPositions(sizes: [string, number][], wires: [string, string][]): Map<string, Point> {
  const shape = JSON.stringify([sizes, wires]);
  if (shape === last.shape) return last.positions;
  // A large graph gets a quicker ranking, and long chains that do not drift downward.
  const isLarge = sizes.length > LARGE_GRAPH_NODES;
  const flow = new graphlib.Graph().setGraph({
    rankdir: "LR",
    align: isLarge ? "UL" : undefined,
    nodesep: 12,
    edgesep: 6,
    ranksep: 34,
    ranker: isLarge ? "tight-tree" : "network-simplex",
  });
  for (const [key, height] of sizes) flow.setNode(key, { width: CARD.width, height });
  for (const [from, to] of wires) flow.setEdge(from, to, {});
  layout(flow);
  const positions = new Map(
    sizes.map(([key, height]) => {
      const { x, y } = flow.node(key) as Point;
      return [key, { x: x - CARD.width / 2, y: y - height / 2 }];
    }),
  );
  last = { shape, positions };
  return positions;
}

export function cardsOf(graph: Graph): Card[] {
  const wires = wiresOf(graph).filter(({ from }) => graph.byKey.has(from.id));
  const read = new Set(wires.map(({ from }) => `${from.id}.${from.port}`));
  const cards = graph.nodes.map((node) => {
    const inputs = node.inputs.filter(
      ({ from, row }, i) => from || isNeeded(row) || (i === 0 && !row.common),
    );
    const outputs = node.outputs.filter(({ name }, i) => i === 0 || read.has(`${node.id}.${name}`));
    return { node, inputs, outputs, height: heightOf({ inputs, outputs }) };
  });
  const positions = automaticPositions(
    cards.map(({ node, height }) => [node.key, height]),
    wires.map(({ from, node }) => [from.id, node.key]),
  );
  return cards.map((card) => ({
    ...card,
    position: card.node.place ?? positions.get(card.node.key) ?? { x: 0, y: 0 },
  }));
}

/** The card that an arrow key leads to. */
export function neighborOf(
  cards: readonly Card[],
  from: Point,
  [right, up]: [number, number],
): Card | undefined {
  const cost = ({ position }: Card) => {
    const [x, y] = [position.x - from.x, position.y - from.y];
    const ahead = x * right - y * up;
    return ahead > 8 ? ahead + (right ? 1.5 * Math.abs(y) : 4 * Math.abs(x)) : Infinity;
  };
  return cards.filter((card) => cost(card) < Infinity).sort((a, b) => cost(a) - cost(b))[0];
}
