// Arithmetic on rasters.
import type { Grid, Point, Samples } from "./source";

export type Range = [low: number, high: number];

export function rangeOf(values: Float32Array): Range {
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] ?? 0;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

export function sumOf(a: Float32Array, b: Float32Array, factor = 1): Float32Array {
  const sum = new Float32Array(a.length);
  for (let i = 0; i < sum.length; i++) sum[i] = (a[i] ?? 0) + factor * (b[i] ?? 0);
  return sum;
}

export function joined(ranges: Range[]): Range {
  return [Math.min(...ranges.map(([low]) => low)), Math.max(...ranges.map(([, high]) => high))];
}

export function isSameGrid(a: Grid, b: Grid): boolean {
  return (
    a.width === b.width && a.height === b.height && a.spacing === b.spacing && a.x === b.x && a.y === b.y
  );
}

/** Bilinear. Past the edge the nearest sample repeats. */
export function sampled({ grid, values }: Samples, { x, y }: Point): number {
  const { width, height, spacing } = grid;
  const u = Math.max(Math.min((x - grid.x) / spacing, width - 1), 0);
  const v = Math.max(Math.min((y - grid.y) / spacing, height - 1), 0);
  const column = Math.min(Math.floor(u), width - 2);
  const row = Math.min(Math.floor(v), height - 2);
  const i = row * width + column;
  const s = u - column;
  const north = (values[i] ?? 0) * (1 - s) + (values[i + 1] ?? 0) * s;
  const south = (values[i + width] ?? 0) * (1 - s) + (values[i + width + 1] ?? 0) * s;
  return north + (south - north) * (v - row);
}

/** Resamples each row at `first + i * step`, and gives the rows as columns. */
function resampledRows(values: Float32Array, width: number, count: number, first: number, step: number) {
  const rows = values.length / width;
  const result = new Float32Array(count * rows);
  for (let i = 0; i < count; i++) {
    const at = Math.max(Math.min(first + i * step, width - 1), 0);
    const cell = Math.floor(at);
    const t = at - cell;
    const before = Math.max(cell - 1, 0);
    const next = Math.min(cell + 1, width - 1);
    const after = Math.min(cell + 2, width - 1);
    for (let row = 0, start = 0; row < rows; row++, start += width) {
      const b = values[start + cell] ?? 0;
      const c = values[start + next] ?? 0;
      const leaving = (c - (values[start + before] ?? 0)) / 2;
      const arriving = ((values[start + after] ?? 0) - b) / 2;
      const bend = (1 - t) * (leaving - c + b) - t * (arriving - c + b);
      const value = b + t * (c - b + (1 - t) * bend);
      result[i * rows + row] = Math.max(Math.min(value, Math.max(b, c)), Math.min(b, c));
    }
  }
  return result;
}

/** By Catmull-Rom, held between the nearest samples so that cliffs do not ring. */
export function resampled({ grid, values }: Samples, onto: Grid): Float32Array {
  if (isSameGrid(grid, onto)) return values;
  const step = onto.spacing / grid.spacing;
  const turned = resampledRows(values, grid.width, onto.width, (onto.x - grid.x) / grid.spacing, step);
  return resampledRows(turned, grid.height, onto.height, (onto.y - grid.y) / grid.spacing, step);
}

export function isSameList(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((each, i) => each === b[i]);
}
