// All that the viewer needs of an engine. Places are in meters, with x to the east and y to the south.

export interface Point {
  x: number;
  y: number;
}

/** A lattice of square cells, whose first sample is at x and y. */
export interface Grid extends Point {
  width: number;
  height: number;
  spacing: number;
}

/** Samples of one level of the source's grid, from its `column` and `row`. It may reach past the map. */
export interface Window extends Grid {
  level: number;
  column: number;
  row: number;
}

export interface Samples {
  grid: Grid;
  values: Float32Array;
}

export const PathFlag = { downhill: 1, outline: 2 } as const;

/** A port's contents. A raster covers the window, on any grid. Positions are (x, height, y) about the grid's corner. */
export type Piece = { grid: Grid } & (
  | { shape: "samples"; values: Float32Array; isLabel?: boolean }
  /** sRGB and alpha. Weights lie under other colors. */
  | { shape: "colors"; pixels: Uint8ClampedArray<ArrayBuffer>; isWeights?: boolean }
  /** A width for each point; for each path the index past its last point, and its PathFlags. */
  | { shape: "paths"; positions: Float32Array; widths: Float32Array; ends: Uint32Array; flags: Uint32Array }
  /** For each point an index into `names`, a size and a direction in degrees. Any of the three may be empty. */
  | {
      shape: "points";
      positions: Float32Array;
      names: string[];
      kinds: Uint32Array;
      sizes: Float32Array;
      directions: Float32Array;
    }
  /** Four bytes of color a vertex, clear for the ground's own; and the indices of two sets of triangles. */
  | { shape: "mesh"; positions: Float32Array; colors: Uint8Array; solid: Uint32Array; water: Uint32Array }
);

/** Something that lies or stands on the ground. */
export interface Overlay {
  port: string;
  shape: Piece["shape"];
  /** As CSS writes it. A mask or a river without a color is water. */
  color?: string;
  /** What stands at points that have no kind of their own, such as "pine". */
  kind?: string;
  /** Of its samples. If they are finer than the ground's, it is read on levels below 0 too. */
  spacing?: number;
  /** It is drawn last, and bold. */
  isSelected?: boolean;
}

export type Color = [red: number, green: number, blue: number];

/** The attributes of `preview` with these names. */
export interface Style {
  palette: string;
  /** The palette's nine colors from low to high, in 0..1. */
  stops?: Color[];
  hasSea?: boolean;
  seaLevel?: number;
  sun: number;
  sunHeight: number;
  heading: number;
  tilt: number;
  grain: number;
}

export interface Source {
  /** Of the ground, on level 0. In an endless world it is the chunk that is shown first. */
  grid: Grid;
  isEndless: boolean;
  /** The port of the heights. Without one the ground is level. */
  ground?: string;
  overlays: Overlay[];
  style?: Partial<Style>;
  /** No finer level is read; by default 0. */
  finestLevel?: number;
  /** How many reads may be under way; by default 5. */
  readsAtOnce?: number;
  /** Whether heights that are read again may come as one window for up to 16 tiles. */
  joinsWindows?: boolean;
  /** If a port gives the same key as in the source before, what was read of it is kept. */
  keyOf?(port: string): string;
  /** A port that fails is reported, and not read again. `signal` ends when another source takes over. */
  read(port: string, window: Window, signal: AbortSignal): Promise<Piece>;
}
