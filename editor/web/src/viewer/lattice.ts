// Triangles: the lattice that all tiles share, and a mesh's share of one tile.
import { BufferAttribute, BufferGeometry } from "three";
import type { Piece } from "./source";
import { CELLS, QUARTERS, type Square } from "./tile";

/** Cells from one vertex to the next. Light and color have every sample. */
export const STRIDE = 2;
const LINES = CELLS / STRIDE + 1;
const HALF = (LINES - 1) / 2;

type Mesh = Piece & { shape: "mesh" };

/** Some quarters of a tile, as bits, each with a skirt that closes the gap beside a tile that is late. */
export function latticeOf(quarters: number): BufferGeometry {
  const under = LINES * LINES;
  const positions = new Float32Array(3 * 2 * under);
  for (let i = 0; i < 2 * under; i++)
    positions.set(
      [STRIDE * (i % LINES), Number(i >= under), STRIDE * (Math.floor(i / LINES) % LINES)],
      3 * i,
    );
  const indices: number[] = [];
  const addSquare = (first: number, across: number, down: number) =>
    indices.push(first, first + down, first + across, first + across, first + down, first + across + down);
  const has = (quarter: number) => quarters & (1 << quarter);
  for (const quarter of QUARTERS.filter(has)) {
    const [east, south] = [quarter & 1, quarter >> 1];
    const corner = HALF * (east + south * LINES);
    for (let i = 0; i < HALF; i++) {
      for (let j = 0; j < HALF; j++) addSquare(corner + i * LINES + j, 1, LINES);
      for (const side of [0, 1]) {
        if (side === east || !has(quarter ^ 1)) addSquare(corner + i * LINES + side * HALF, LINES, under);
        if (side === south || !has(quarter ^ 2)) addSquare(corner + i + side * HALF * LINES, 1, under);
      }
    }
  }
  return new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3)).setIndex(indices);
}

/** Those of some triangles that may touch a square, about its corner. */
export function trianglesIn({ grid, positions, colors }: Mesh, indices: Uint32Array, square: Square) {
  const offset = [grid.x - square.x, 0, grid.y - square.y];
  const at = (corner: number, axis: number) =>
    (positions[3 * (indices[corner] ?? 0) + axis] ?? 0) + (offset[axis] ?? 0);
  const touches = (i: number, axis: number) =>
    Math.max(at(i, axis), at(i + 1, axis), at(i + 2, axis)) >= 0 &&
    Math.min(at(i, axis), at(i + 1, axis), at(i + 2, axis)) <= square.size;
  const corners: number[] = [];
  for (let i = 0; i < indices.length; i += 3)
    if (touches(i, 0) && touches(i, 2)) corners.push(i, i + 1, i + 2);
  if (!corners.length) return undefined;
  const places = new Float32Array(3 * corners.length);
  const paints = new Uint8Array(4 * corners.length);
  corners.forEach((corner, i) => {
    for (let axis = 0; axis < 3; axis++) places[3 * i + axis] = at(corner, axis);
    for (let part = 0; part < 4; part++)
      paints[4 * i + part] = colors[4 * (indices[corner] ?? 0) + part] ?? 0;
  });
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(places, 3))
    .setAttribute("paint", new BufferAttribute(paints, 4, true));
}

/** What a mesh's solid triangles cover from above, by which a terrain is told from a bridge. */
export function planArea({ positions, solid }: Mesh): number {
  const at = (corner: number, axis: number) => positions[3 * (solid[corner] ?? 0) + axis] ?? 0;
  let area = 0;
  for (let i = 0; i < solid.length; i += 3)
    area +=
      Math.abs(
        (at(i + 1, 0) - at(i, 0)) * (at(i + 2, 2) - at(i, 2)) -
          (at(i + 2, 0) - at(i, 0)) * (at(i + 1, 2) - at(i, 2)),
      ) / 2;
  return area;
}
