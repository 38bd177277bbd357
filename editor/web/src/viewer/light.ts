// Each sample's slope, and how much it sees of the sun and of the sky, by the model of `preview`.
// A tile looks only as far as its border, and takes what lies beyond from its parent. So light depends on
// the place and the level alone, and tiles have no seams.
import { MathUtils } from "three";
import type { Style } from "./source";
import { BORDER, SIDE, type Tile } from "./tile";

/** Half the sun's apparent size: far more than the real one's, for soft shadows. */
const SUN_RADIUS_DEGREES = 4;
/** The share of the sky that each doubling of distance can hide. */
const OCCLUSION_A_LEVEL = 0.32;
/** Ground from so many samples away shades the finer levels too. */
const FIRST_FAR_STEP = BORDER / 2;
/** In samples. A tile of the whole map stands for the coarser levels as well. */
const WHOLE_MAP_STRIDES = [1, 2, 4, 8, 16];
const NO_SHADOW = -1e9;

/** The heights below which distant ground hides some and all of the sun, and the hidden share of the sky. */
type Surroundings = [partial: Float32Array, full: Float32Array, hidden: Float32Array];

export interface Light {
  /** Four a sample: the slopes to the east and the south, the sun, and the hidden sky. */
  bytes: Uint8Array;
  far: Surroundings;
}

/** Bilinear, from a parent's samples to those of its child at `corner`. */
function inherited(values: Float32Array, [column, row]: [number, number]): Float32Array {
  const own = new Float32Array(SIDE * SIDE);
  for (let y = 0; y < SIDE; y++) {
    const north = (row + ((y + BORDER) >> 1)) * SIDE + column;
    const south = north + (y & 1) * SIDE;
    for (let x = 0; x < SIDE; x++) {
      const west = (x + BORDER) >> 1;
      const east = west + (x & 1);
      const sum = (values[north + west] ?? 0) + (values[north + east] ?? 0);
      own[y * SIDE + x] = (sum + (values[south + west] ?? 0) + (values[south + east] ?? 0)) / 4;
    }
  }
  return own;
}

/** Raises both ceilings by the ground that lies so many samples toward the sun. */
function castShadows(
  [partial, full]: Surroundings,
  surface: Float32Array,
  samples: number,
  spacing: number,
  style: Style,
) {
  const east = samples * Math.sin(MathUtils.degToRad(style.sun));
  const south = -samples * Math.cos(MathUtils.degToRad(style.sun));
  const dropAt = (degrees: number) =>
    samples * spacing * Math.tan(MathUtils.degToRad(MathUtils.clamp(degrees, 0.2, 89.8)));
  const [least, most] = [
    dropAt(style.sunHeight - SUN_RADIUS_DEGREES),
    dropAt(style.sunHeight + SUN_RADIUS_DEGREES),
  ];
  const [across, down] = [Math.floor(east), Math.floor(south)];
  const [s, t] = [east - across, south - down];
  const [firstColumn, endColumn] = [Math.max(-across, 0), Math.min(SIDE - 1 - across, SIDE)];
  for (let y = Math.max(-down, 0); y < Math.min(SIDE - 1 - down, SIDE); y++)
    for (let i = y * SIDE + firstColumn, j = i + down * SIDE + across; i < y * SIDE + endColumn; i++, j++) {
      const upper = (surface[j] ?? 0) * (1 - s) + (surface[j + 1] ?? 0) * s;
      const lower = (surface[j + SIDE] ?? 0) * (1 - s) + (surface[j + SIDE + 1] ?? 0) * s;
      const top = upper + (lower - upper) * t;
      if (top - least > (partial[i] ?? 0)) partial[i] = top - least;
      if (top - most > (full[i] ?? 0)) full[i] = top - most;
    }
}

/** Adds what the four neighbors at a stride hide. */
function hideSky(hidden: Float32Array, surface: Float32Array, stride: number, spacing: number): void {
  const scale = 1 / (8 * stride * spacing);
  for (let y = 0; y < SIDE; y++) {
    const north = Math.max(y - stride, 0) * SIDE;
    const south = Math.min(y + stride, SIDE - 1) * SIDE;
    for (let x = 0, i = y * SIDE; x < SIDE; x++, i++) {
      const eye = surface[i] ?? 0;
      const a = (surface[i - Math.min(stride, x)] ?? 0) - eye;
      const b = (surface[i + Math.min(stride, SIDE - 1 - x)] ?? 0) - eye;
      const c = (surface[north + x] ?? 0) - eye;
      const d = (surface[south + x] ?? 0) - eye;
      const rise = (a + Math.abs(a) + b + Math.abs(b) + c + Math.abs(c) + d + Math.abs(d)) * scale;
      hidden[i] = (hidden[i] ?? 0) + (OCCLUSION_A_LEVEL * rise) / (rise + 0.5);
    }
  }
}

/** Finer for gentle slopes, where steps would show. ground.glsl undoes it. */
function packedSlope(slope: number): number {
  const steepness = Math.abs(slope);
  return 127 + 127 * Math.sign(slope) * Math.sqrt(steepness / (1 + steepness));
}

function packed(
  heights: Float32Array,
  surface: Float32Array,
  spacing: number,
  [partial, full, hidden]: Surroundings,
) {
  const bytes = new Uint8ClampedArray(4 * SIDE * SIDE);
  const perCells = 1 / (2 * spacing);
  for (let y = 0; y < SIDE; y++) {
    const north = y > 0 ? SIDE : 0;
    const south = y + 1 < SIDE ? SIDE : 0;
    for (let x = 0, i = y * SIDE; x < SIDE; x++, i++) {
      const penumbra = Math.abs((partial[i] ?? 0) - (full[i] ?? 0)) + 0.3 * spacing;
      const t = Math.max(Math.min(((partial[i] ?? 0) - (surface[i] ?? 0)) / penumbra, 1), 0);
      const east = (heights[x + 1 < SIDE ? i + 1 : i] ?? 0) - (heights[x > 0 ? i - 1 : i] ?? 0);
      bytes[4 * i] = packedSlope(east * perCells);
      bytes[4 * i + 1] = packedSlope(((heights[i + south] ?? 0) - (heights[i - north] ?? 0)) * perCells);
      bytes[4 * i + 2] = 255 * (1 - t * t * (3 - 2 * t));
      bytes[4 * i + 3] = 255 * (hidden[i] ?? 0);
    }
  }
  return new Uint8Array(bytes.buffer);
}

export function bakeLight(
  { window: { spacing }, level, corner }: Tile,
  heights: Float32Array,
  around: Light | "whole map" | undefined,
  sea: number,
  style: Style,
): Light {
  const surface = new Float32Array(heights.length);
  for (let i = 0; i < surface.length; i++) surface[i] = Math.max(heights[i] ?? 0, sea);
  const plane = (index: 0 | 1 | 2, otherwise: number) =>
    typeof around === "object"
      ? inherited(around.far[index], corner)
      : new Float32Array(SIDE * SIDE).fill(otherwise);
  const far: Surroundings = [plane(0, NO_SHADOW), plane(1, NO_SHADOW), plane(2, 0)];
  for (const stride of around === "whole map" ? WHOLE_MAP_STRIDES : [1]) {
    for (let step = FIRST_FAR_STEP; step < BORDER; step++)
      castShadows(far, surface, step * stride, spacing, style);
    if (level >= 0) hideSky(far[2], surface, stride, spacing);
  }
  const all: Surroundings = [far[0].slice(), far[1].slice(), far[2]];
  for (let step = 1; step < FIRST_FAR_STEP; step++) castShadows(all, surface, step, spacing, style);
  return { bytes: packed(heights, surface, spacing, all), far };
}
