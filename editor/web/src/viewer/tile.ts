// Squares of the world, and what has been read of them.
import type { Range } from "./samples";
import type { Grid, Piece, Point, Window } from "./source";

/** A tile has so many cells a side on every level, and a border of its neighbors' samples. */
export const CELLS = 128;
export const BORDER = 8;
export const SIDE = CELLS + 1 + 2 * BORDER;
/** North-west, north-east, south-west and south-east. */
export const QUARTERS = [0, 1, 2, 3] as const;

const LARGEST_BLOCK = 16;
/** To a tile's neighbors, in samples to the east and the south. */
const SIDEWAYS: [number, number][] = [
  [CELLS, 0],
  [-CELLS, 0],
  [0, CELLS],
  [0, -CELLS],
];

/** The ground's key is kept under this name, since its port may be an overlay too. */
export const GROUND = "";

/** From the north-west corner. */
export interface Square extends Point {
  size: number;
}

export function distanceTo({ x, y, size }: Square, at: Point): number {
  return Math.hypot(Math.max(x - at.x, at.x - x - size, 0), Math.max(y - at.y, at.y - y - size, 0));
}

export function overlap(a: Square, b: Square): boolean {
  return a.x < b.x + b.size && b.x < a.x + a.size && a.y < b.y + b.size && b.y < a.y + a.size;
}

export function quarterOf({ x, y, size }: Square, quarter: number): Square {
  return { x: x + ((quarter & 1) * size) / 2, y: y + ((quarter >> 1) * size) / 2, size: size / 2 };
}

export function windowOn(map: Grid, level: number, column: number, row: number, side: number): Window {
  const spacing = map.spacing * 2 ** level;
  const [x, y] = [map.x + column * spacing, map.y + row * spacing];
  return { level, column, row, x, y, spacing, width: side, height: side };
}

/** Of one level. */
export function windowOverBoth(a: Window, b: Window): Window {
  const [{ column, x }, { row, y }] = [a.column < b.column ? a : b, a.row < b.row ? a : b];
  const width = Math.max(a.column + a.width, b.column + b.width) - column;
  return { ...a, column, row, x, y, width, height: Math.max(a.row + a.height, b.row + b.height) - row };
}

/** Some of a level's tiles that fill a rectangle, grown from one of them a side at a time. */
export function blockAround(first: Plot, tiles: Plot[]): Plot[] {
  const nameOf = ({ window: { column, row } }: Plot, [east, south] = [0, 0]) =>
    `${column + east} ${row + south}`;
  const byName = new Map(tiles.map((tile) => [nameOf(tile), tile]));
  let block = [first];
  for (const step of [...SIDEWAYS, ...SIDEWAYS, ...SIDEWAYS]) {
    const moved = block.flatMap((tile) => byName.get(nameOf(tile, step)) ?? []);
    const grown = [...new Set([...block, ...moved])];
    if (moved.length === block.length && grown.length <= LARGEST_BLOCK) block = grown;
  }
  return block;
}

export class Plot implements Square {
  readonly x: number;
  readonly y: number;
  readonly size: number;
  readonly pieces = new Map<string, Piece>();
  /** By port, the key under which it was last read. */
  readonly keys = new Map<string, string>();
  /** From the eye. */
  distance = 0;

  constructor(
    readonly window: Window,
    border = 0,
  ) {
    this.x = window.x + border * window.spacing;
    this.y = window.y + border * window.spacing;
    this.size = (window.width - 1 - 2 * border) * window.spacing;
  }
}

/** One below level 0 is not read, but enlarged from its parent, for smooth ground and sharp lines. */
export class Tile extends Plot {
  parent?: Tile;
  /** Those that the view needs, by quarter. */
  children: (Tile | undefined)[] = [];
  /** The array is replaced, and never changed. */
  heights?: Float32Array;
  range?: Range;
  /** The parent's heights that it was enlarged from. */
  basis?: Float32Array;
  /** An edit is known to have reached it, and it has not been read since. */
  isChanged = false;
  /** The number of the last view that needed it. */
  lastNeeded = 0;

  constructor(
    map: Grid,
    readonly level: number,
    readonly column: number,
    readonly row: number,
  ) {
    super(windowOn(map, level, column * CELLS - BORDER, row * CELLS - BORDER, SIDE), BORDER);
  }

  /** Its corner within its parent, in the parent's cells. */
  get corner(): [number, number] {
    return [((this.column & 1) * CELLS) / 2, ((this.row & 1) * CELLS) / 2];
  }

  /** Until its own has come, an ancestor's stands in. */
  pieceOf(port: string): Piece | undefined {
    return this.pieces.get(port) ?? this.parent?.pieceOf(port);
  }
}
