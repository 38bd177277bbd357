// Each sample's slope, and how much it sees of the sun and of the sky, by the model of `preview`.
import { MathUtils } from "three";
import type { Samples } from "../engine/pieces";
import type { ViewSettings } from "../model/look";
import { interpolated } from "./terrain";

/** Half the sun's apparent size: far more than the real one's, for soft shadows. */
const SUN_RADIUS_DEGREES = 4;
/** The share of the sky that each doubling of distance can hide. */
const OCCLUSION_A_LEVEL = 0.32;

interface Plane {
  width: number;
  height: number;
  values: Float32Array;
}

/** Carries the height below which the sun is hidden across the map, a line at a time. */
function shadowCeiling({ width, height, values }: Plane, sun: number, degrees: number): Float32Array {
  const east = Math.sin(MathUtils.degToRad(sun));
  const south = -Math.cos(MathUtils.degToRad(sun));
  const byRows = Math.abs(south) >= Math.abs(east);
  const [along, across, lines, length, lineStep, step] = byRows
    ? [south, east, height, width, width, 1]
    : [east, south, width, height, 1, width];
  const drift = Math.abs(across / along);
  const side = across < 0 ? -1 : 1;
  const drop = Math.tan(MathUtils.degToRad(MathUtils.clamp(degrees, 0.2, 89.8))) / Math.abs(along);
  const ceiling = new Float32Array(values.length);
  const carried = new Float32Array(length).fill(-1e9);
  const top = new Float32Array(length + 2);
  for (let line = 0; line < lines; line++) {
    const start = (along > 0 ? lines - 1 - line : line) * lineStep;
    for (let i = 0; i < length; i++) {
      const shade = carried[i] ?? 0;
      const ground = values[start + i * step] ?? 0;
      ceiling[start + i * step] = shade;
      top[i + 1] = shade > ground ? shade : ground;
    }
    top[0] = top[1] ?? 0;
    top[length + 1] = top[length] ?? 0;
    for (let i = 0; i < length; i++)
      carried[i] = (top[i + 1] ?? 0) * (1 - drift) + (top[i + 1 + side] ?? 0) * drift - drop;
  }
  return ceiling;
}

/** With half as many cells, and heights in those. */
function halved({ width, height, values }: Plane): Plane {
  const half = { width: (width + 1) >> 1, height: (height + 1) >> 1 };
  const smaller = new Float32Array(half.width * half.height);
  for (let y = 0; y < half.height; y++)
    for (let x = 0; x < half.width; x++) {
      const i = 2 * (y * width + x);
      const beside = (values[x ? i - 1 : i] ?? 0) + (values[2 * x + 1 < width ? i + 1 : i] ?? 0);
      const apart = (values[y ? i - width : i] ?? 0) + (values[2 * y + 1 < height ? i + width : i] ?? 0);
      smaller[y * half.width + x] = (2 * (values[i] ?? 0) + beside + apart) / 12;
    }
  return { ...half, values: smaller };
}

/** How much of the sky is hidden: by the neighbors, and by theirs on ever coarser planes. */
function hiddenSky(plane: Plane, levels: number): Float32Array {
  const { width, height, values } = plane;
  const half = levels > 1 && Math.min(width, height) > 12 ? halved(plane) : undefined;
  const far = half && hiddenSky(half, levels - 1);
  const hidden = new Float32Array(values.length);
  for (let y = 0; y < height; y++) {
    const north = y ? -width : 0;
    const south = y + 1 < height ? width : 0;
    for (let x = 0; x < width; x++) {
      const i = y * width + x;
      const eye = values[i] ?? 0;
      const a = (values[x ? i - 1 : i] ?? 0) - eye;
      const b = (values[x + 1 < width ? i + 1 : i] ?? 0) - eye;
      const c = (values[i + north] ?? 0) - eye;
      const d = (values[i + south] ?? 0) - eye;
      const rise = (a + Math.abs(a) + b + Math.abs(b) + c + Math.abs(c) + d + Math.abs(d)) / 8;
      hidden[i] =
        (OCCLUSION_A_LEVEL * rise) / (rise + 0.5) +
        (far ? interpolated(far, half.width, half.height, x / 2, y / 2) : 0);
    }
  }
  return hidden;
}

/** Finer for gentle slopes, where steps would show. ground.glsl undoes it. */
function packedSlope(slope: number): number {
  const steepness = Math.abs(slope);
  return 127 + 127 * Math.sign(slope) * Math.sqrt(steepness / (1 + steepness));
}

/** Four bytes a sample: the slopes to the east and the south, the sun, and the hidden sky. */
export function bakeLight(
  { grid, values }: Samples,
  sea: number,
  settings: ViewSettings,
  skyLevels: number,
): Uint8Array {
  const { width, height } = grid;
  const perCell = 1 / grid.spacing;
  const surface = { width, height, values: new Float32Array(values.length) };
  for (let i = 0; i < values.length; i++) surface.values[i] = Math.max(values[i] ?? 0, sea) * perCell;
  const partial = shadowCeiling(surface, settings.sun, settings.sunHeight - SUN_RADIUS_DEGREES);
  const full = shadowCeiling(surface, settings.sun, settings.sunHeight + SUN_RADIUS_DEGREES);
  const hidden = hiddenSky(surface, skyLevels);
  const bytes = new Uint8ClampedArray(4 * values.length);
  for (let y = 0; y < height; y++) {
    const north = Number(y > 0);
    const south = Number(y + 1 < height);
    for (let x = 0; x < width; x++) {
      const i = y * width + x;
      const west = Number(x > 0);
      const east = Number(x + 1 < width);
      const penumbra = Math.abs((partial[i] ?? 0) - (full[i] ?? 0)) + 0.3;
      const t = Math.max(Math.min(((partial[i] ?? 0) - (surface.values[i] ?? 0)) / penumbra, 1), 0);
      bytes[4 * i] = packedSlope(
        (((values[i + east] ?? 0) - (values[i - west] ?? 0)) * perCell) / (east + west),
      );
      bytes[4 * i + 1] = packedSlope(
        (((values[i + south * width] ?? 0) - (values[i - north * width] ?? 0)) * perCell) / (north + south),
      );
      bytes[4 * i + 2] = 255 * (1 - t * t * (3 - 2 * t));
      bytes[4 * i + 3] = 255 * (hidden[i] ?? 0);
    }
  }
  return new Uint8Array(bytes.buffer);
}
