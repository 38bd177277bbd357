// Meshes, paths, points and cells, in flat arrays. A point is x east, y south and z up, in meters.
import type { Bytes } from "./protocol.js";

/** Further values for each point or vertex. A field of numbers may have up to four for each. */
export type Fields = Record<string, Float32Array | Float64Array | string[]>;

export interface Part {
  /** In triangles. */
  first: number;
  count: number;
  material: string | null;
  tile: [column: number, row: number];
  /** Of detail; 0 is the finest. */
  level: number;
}

/** As in its files and in three.js, a vertex is x, height and y, about `origin`. */
export interface Mesh {
  type: "mesh";
  /** In the axes of the vertices. */
  origin: [number, number, number];
  vertices: Float32Array;
  triangles: Uint32Array;
  normals: Float32Array | null;
  uvs: Float32Array | null;
  /** sRGB and alpha. */
  colors: Float32Array | null;
  fields: Fields;
  parts: Part[];
}

/** Path p has the points from `starts[p]` up to `starts[p + 1]`. */
export interface Paths {
  type: "paths";
  points: Float64Array;
  starts: Uint32Array;
  widths: Float64Array;
  /** Of each path: 1 for a river, 2 for an outline, 4 for a graded road. */
  flags: Uint32Array;
  fields: Fields;
}

export interface Points {
  type: "points";
  points: Float64Array;
  fields: Fields;
}

/** Cell c has the edges `cellEdges[starts[c]]` up to `cellEdges[starts[c + 1]]`, in order around it. */
export interface Cells {
  type: "cells";
  sites: Float64Array;
  corners: Float64Array;
  /** Four numbers each: the sites on its two sides, of which the second is -1 on the rim, and its two corners. */
  edges: Int32Array;
  starts: Int32Array;
  cellEdges: Int32Array;
}

export type Geometry = Mesh | Paths | Points | Cells;

const CLASSES = { Float32Array, Float64Array, Int32Array, Uint32Array };

interface SentArray {
  $array: keyof typeof CLASSES;
  offset: number;
  bytes: number;
}

/** Puts the arrays in the places that engine/geometry.c has marked. */
export function withArrays(sent: unknown, all: Bytes): unknown {
  if (typeof sent !== "object" || !sent || Array.isArray(sent)) return sent;
  const { $array, offset, bytes } = sent as SentArray;
  if (typeof $array === "string") return new CLASSES[$array](all.slice(offset, offset + bytes).buffer);
  return Object.fromEntries(Object.entries(sent).map(([name, value]) => [name, withArrays(value, all)]));
}
