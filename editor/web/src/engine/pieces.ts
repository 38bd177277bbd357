// A port's contents, as the server sends them.
import type { Overlay, Grid, Look } from "../model/look";
import { Edge } from "../model/tables";
import { callOn, type Lane, type Subject, type Times } from "./api";

export const PathFlag = { downhill: 1, outline: 2 } as const;

export interface Samples {
  grid: Grid;
  values: Float32Array;
}

/** Positions are (x, height, y) about the grid's corner. */
export type Piece = { grid: Grid; kind: number; times?: Times } & (
  | { shape: "samples"; values: Float32Array }
  | { shape: "colors"; pixels: Uint8ClampedArray<ArrayBuffer> }
  | { shape: "paths"; positions: Float32Array; widths: Float32Array; ends: Uint32Array; flags: Uint32Array }
  | { shape: "points"; positions: Float32Array; kinds: Uint32Array }
  | { shape: "mesh"; positions: Float32Array; colors: Uint8Array; solid: Uint32Array; water: Uint32Array }
);

export interface LoadedOverlay extends Overlay {
  piece: Piece;
}

/** The ground and what lies on it, for all of the map or for the part near the camera. */
export interface Patch {
  ground: Samples;
  overlays: LoadedOverlay[];
}

export interface Picture extends Patch {
  look: Look;
  /** What it was read from; absent while a sharper one is to come. */
  subject?: Subject;
}

export type Extent = { side: number } | { grid: Grid };

export async function readPiece(lane: Lane, subject: Subject, port: string, extent: Extent): Promise<Piece> {
  const reply = await callOn("read", lane, subject, { port, ...extent, wantsTimes: lane === "fine" });
  const { type, kind, grid, times, bytes } = reply;
  const { buffer, byteOffset, length } = bytes;
  const common = { grid, kind, times };
  if (type === Edge.heightmap)
    return { ...common, shape: "samples", values: new Float32Array(buffer, byteOffset, length / 4) };
  if (type === Edge.layers)
    return { ...common, shape: "colors", pixels: new Uint8ClampedArray(buffer, byteOffset, length) };

  const where = (name: string): [ArrayBuffer, number, number] => {
    let offset = byteOffset;
    for (const [each, count] of reply.arrays ?? []) {
      if (each === name) return [buffer, offset, count];
      offset += 4 * count;
    }
    return [buffer, 0, 0];
  };
  const positions = new Float32Array(...where("positions"));
  const integers = (name: string) => new Uint32Array(...where(name));
  if (type === Edge.points) return { ...common, shape: "points", positions, kinds: integers("kinds") };
  if (type !== Edge.mesh)
    return {
      ...common,
      shape: "paths",
      positions,
      widths: new Float32Array(...where("widths")),
      ends: integers("ends"),
      flags: integers("flags"),
    };
  const colors = new Uint8Array(buffer, where("colors")[1], 4 * where("colors")[2]);
  return { ...common, shape: "mesh", positions, colors, solid: integers("solid"), water: integers("water") };
}

/** Level ground stands in where there are no heights. */
export function groundOf(piece: Piece, look: Look): Samples {
  const { grid } = piece;
  return {
    grid,
    values:
      piece.shape === "samples" && !look.isFlat ? piece.values : new Float32Array(grid.width * grid.height),
  };
}

/** What a mesh's solid triangles cover from above, by which a terrain is told from a bridge. */
export function planArea({ positions, solid }: Piece & { shape: "mesh" }): number {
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

export function rangeOf(values: Float32Array): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] ?? 0;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}
