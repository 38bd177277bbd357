// The brush in the hand: its settings, and what it is aimed at.
import { select } from "../../actions";
import { add, resultSite } from "../../additions";
import { addNode } from "../../model/adding";
import type { GraphNode, Input } from "../../model/graph";
import {
  brushOf,
  GROUND_MODES,
  MASK_MODES,
  paintedPort,
  type Aim,
  type Brush,
  type Mode,
} from "../../model/painting";
import { currentGraph, get, prefixAt, set, type State } from "../../store";
import { camera } from "../viewer";

export const [LEAST_RADIUS, MOST_RADIUS] = [0.1, 100_000];
const RADIUS_STEP = 1.25;
const STRENGTH_STEP = 0.1;
const FIRST_PIXELS = 45;
/** A brush that was put down is taken up as it was, if its ring would now be of such a radius. */
const [LEAST_PIXELS, MOST_PIXELS] = [4, 400];

let putDown: Brush | undefined;

export function aimOf(state: State): Aim {
  const [id, prefix] = [state.selection.at(-1), prefixAt(state)];
  const within = Object.entries(state.checked?.nodeTypes ?? {}).filter(([each]) => each.startsWith(prefix));
  return {
    ...resultSite(),
    stage: state.brush?.stage ?? "after",
    selected: id ? { id, port: state.port } : undefined,
    nodeTypes: Object.fromEntries(within.map(([each, type]) => [each.slice(prefix.length), type])),
  };
}

export function modesOf(state: State): readonly Mode[] {
  const graph = currentGraph(state);
  return graph && paintedPort(graph, aimOf(state))?.isMask ? MASK_MODES : GROUND_MODES;
}

/** The chosen one, or else the first that fits what is painted. */
export function modeOf(state: State): Mode {
  const modes = modesOf(state);
  return modes.find((mode) => mode === state.brush?.mode) ?? modes[0] ?? "raise";
}

export function changeBrush(change: Partial<Brush>): void {
  const { brush } = get();
  if (!brush) return;
  const { radius, strength, ...rest } = { ...brush, ...change };
  putDown = {
    ...rest,
    radius: Number(Math.min(Math.max(radius, LEAST_RADIUS), MOST_RADIUS).toPrecision(2)),
    strength: Number(Math.min(Math.max(strength, STRENGTH_STEP / 2), 1).toFixed(2)),
  };
  set({ brush: putDown });
}

export function changeRadius(steps: number): void {
  changeBrush({ radius: (get().brush?.radius ?? 0) * RADIUS_STEP ** steps });
}

export function changeStrength(steps: number): void {
  changeBrush({ strength: (get().brush?.strength ?? 0) + STRENGTH_STEP * steps });
}

function takeUp(): void {
  const meters = camera.metersAPixel();
  const old = putDown ?? { mode: "raise", radius: 0, strength: 1, stage: "after" };
  const fits = old.radius > LEAST_PIXELS * meters && old.radius < MOST_PIXELS * meters;
  set({ brush: old, sketch: undefined });
  changeBrush(fits ? {} : { radius: FIRST_PIXELS * meters });
}

/** The land is shown as it is built, unless a mask or a brush is selected to be painted. */
export function showPainted(): void {
  const graph = currentGraph(get());
  if (graph && !paintedPort(graph, aimOf(get()))) select([]);
}

export function togglePainting(): void {
  if (get().brush) return set({ brush: undefined });
  takeUp();
  showPainted();
}

/** The mask that an input reads, or else a new one that starts from nothing. */
export function paintInput(node: GraphNode, input: Input): void {
  const site = {
    into: { node, input },
    name: input.row.name === "mask" ? "painted" : input.row.name,
    values: { as: "mask" },
  };
  if (input.from) select([input.from.id], input.from.port);
  else add((graph) => addNode(graph, brushOf(graph.tables), site));
  takeUp();
}
