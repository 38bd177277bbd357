// The triangles of the ground: one lattice whose lines lie closer around the place that is looked at.
import { BufferAttribute, BufferGeometry } from "three";
import type { Grid } from "../model/look";
import type { Terrain } from "./terrain";

/** How far the sea reaches around an island, and how thick a block is, in sizes of the map. */
export const SEA_REACH = 40;
const BLOCK_THICKNESS = 0.025;

/** Positions from 0 to `length`; those in the middle of `near` lie on its samples. */
function latticeLines(
  length: number,
  step: number,
  near?: { from: number; count: number; spacing: number },
): number[] {
  const cells = Math.max(Math.round(length / step), 1);
  const wide = Array.from({ length: cells + 1 }, (_, i) => (i * length) / cells);
  if (!near) return wide;
  const close = Array.from({ length: near.count }, (_, i) => near.from + i * near.spacing).filter(
    (at) => at > 0 && at < length,
  );
  const [first = length, last = length] = [close[0], close.at(-1)];
  return [
    ...wide.filter((at) => at < first),
    ...close,
    ...wide.filter((at) => at > last || (at === length && !close.length)),
  ];
}

function latticeIndices(columns: number, rows: number): Uint32Array {
  const values = new Uint32Array(6 * (columns - 1) * (rows - 1));
  for (let row = 0, n = 0; row < rows - 1; row++)
    for (let i = row * columns; i < (row + 1) * columns - 1; i++) {
      values[n++] = i;
      values[n++] = i + columns;
      values[n++] = i + 1;
      values[n++] = i + 1;
      values[n++] = i + columns;
      values[n++] = i + columns + 1;
    }
  return values;
}

export function geometryOf(positions: Float32Array, indices?: Uint32Array): BufferGeometry {
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setIndex(indices ? new BufferAttribute(indices, 1) : null);
}

/** The top has `cells` a side, and half as many more within `focus`. A block has walls too. */
export function buildSurface(
  terrain: Terrain,
  cells: number,
  focus?: Grid,
): { top: BufferGeometry; walls?: BufferGeometry } {
  const { grid, size, isIsland } = terrain;
  const step = Math.max(size / cells, grid.spacing);
  const lines = (length: number, from = 0, samples = 0) => {
    const count = Math.min(samples, cells / 2 + 1);
    const near =
      focus && focus.spacing < step
        ? { from: from + ((samples - count) >> 1) * focus.spacing, count, spacing: focus.spacing }
        : undefined;
    const inner = latticeLines(length, step, near);
    const outer = isIsland ? [0.25, 1, 4, SEA_REACH].map((each) => each * size) : [];
    return [...outer.map((each) => -each).reverse(), ...inner, ...outer.map((each) => length + each)];
  };
  const xs = lines(terrain.width, focus && focus.x - grid.x, focus?.width);
  const ys = lines(terrain.depth, focus && focus.y - grid.y, focus?.height);
  const positions = new Float32Array(3 * xs.length * ys.length);
  const at = { x: 0, y: 0 };
  let n = 0;
  for (const y of ys)
    for (const x of xs) {
      at.x = x + grid.x;
      at.y = y + grid.y;
      positions[n++] = x;
      positions[n++] = terrain.surfaceAt(at);
      positions[n++] = y;
    }
  const top = geometryOf(positions, latticeIndices(xs.length, ys.length));
  if (isIsland) return { top };

  const [columns, rows] = [xs.length, ys.length];
  const rim = [
    ...xs.map((_, i) => i),
    ...ys.map((_, i) => (i + 1) * columns - 1),
    ...xs.map((_, i) => rows * columns - 1 - i),
    ...ys.map((_, i) => (rows - 1 - i) * columns),
  ];
  const upper = rim.flatMap((i) => [...positions.subarray(3 * i, 3 * i + 3)]);
  const lower = upper.map((value, i) => (i % 3 === 1 ? floorOf(terrain) : value));
  return { top, walls: geometryOf(Float32Array.from([...lower, ...upper]), latticeIndices(rim.length, 2)) };
}

export function floorOf({ low, size }: Terrain): number {
  return low - BLOCK_THICKNESS * size;
}
