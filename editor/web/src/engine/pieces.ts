// A port's contents, as the engine sends them.
import { Edge, Kind } from "../model/tables";
import type { Grid, Piece } from "../viewer/source";
import { callOn, type Bytes, type Lane, type Subject, type Times } from "./api";

/** The reply to `read`. Geometry is arrays of 4-byte values, one after another. */
export interface SentPiece {
  type: number;
  kind: number;
  grid: Grid;
  arrays?: [name: string, length: number][];
  names?: string[];
  times?: Times;
}

/** All of a port in at most so many samples a side, or what covers a grid. Reads of one turn run side by side. */
export type Wish = ({ side: number } | { grid: Grid }) & { turn?: string; wantsTimes?: boolean };

export function pieceOf({
  type,
  kind,
  grid,
  arrays = [],
  names = [],
  bytes,
}: SentPiece & { bytes: Bytes }): Piece {
  const { buffer, byteOffset, length } = bytes;
  if (type === Edge.heightmap) {
    const values = new Float32Array(buffer, byteOffset, length / 4);
    return { grid, shape: "samples", values, isLabel: kind === Kind.label };
  }
  if (type === Edge.layers)
    return {
      grid,
      shape: "colors",
      pixels: new Uint8ClampedArray(buffer, byteOffset, length),
      isWeights: kind !== Kind.color,
    };

  const where = (name: string): [ArrayBuffer, number, number] => {
    let offset = byteOffset;
    for (const [each, count] of arrays) {
      if (each === name) return [buffer, offset, count];
      offset += 4 * count;
    }
    return [buffer, 0, 0];
  };
  const floats = (name: string) => new Float32Array(...where(name));
  const integers = (name: string) => new Uint32Array(...where(name));
  const common = { grid, positions: floats("positions") };
  if (type === Edge.points)
    return {
      ...common,
      shape: "points",
      names,
      kinds: integers("kinds"),
      sizes: floats("size"),
      directions: floats("direction"),
    };
  if (type !== Edge.mesh)
    return {
      ...common,
      shape: "paths",
      widths: floats("widths"),
      ends: integers("ends"),
      flags: integers("flags"),
    };
  const colors = new Uint8Array(buffer, where("colors")[1], 4 * where("colors")[2]);
  return { ...common, shape: "mesh", colors, solid: integers("solid"), water: integers("water") };
}

export async function readPiece(lane: Lane, subject: Subject, port: string, wish: Wish) {
  const reply = await callOn("read", lane, subject, { port, ...wish });
  return { ...pieceOf(reply), kind: reply.kind, times: reply.times };
}
