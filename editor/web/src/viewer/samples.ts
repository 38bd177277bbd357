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

/** Catmull-Rom from b to c, held between them so that cliffs do not ring. */
function cubic(a: number, b: number, c: number, d: number, t: number): number {
  const rise = c - b;
  const value = b + t * (rise + (1 - t) * ((1 - t) * ((c - a) / 2 - rise) - t * ((d - b) / 2 - rise)));
  // Math.min and Math.max would take several times as long.
  return (value - b) * rise <= 0 ? b : (c - value) * rise <= 0 ? c : value;
}

/** For each of `count` places along an axis of `size` samples, the sample before it and the share past that. */
function placesAlong(size: number, count: number, first: number, step: number): [Int32Array, Float64Array] {
  const [cells, shares] = [new Int32Array(count), new Float64Array(count)];
  for (let i = 0; i < count; i++) {
    const at = Math.max(Math.min(first + i * step, size - 1), 0);
    cells[i] = at;
    shares[i] = at % 1;
  }
  return [cells, shares];
}

function fillRow(into: Float32Array, from: Float32Array, cells: Int32Array, shares: Float64Array): void {
  const last = from.length - 1;
  for (let i = 0; i < into.length; i++) {
    const cell = cells[i] ?? 0;
    const t = shares[i] ?? 0;
    const b = from[cell] ?? 0;
    into[i] = t
      ? cubic(from[cell && cell - 1] ?? 0, b, from[cell + 1] ?? 0, from[Math.min(cell + 2, last)] ?? 0, t)
      : b;
  }
}

/** Past the edge the nearest sample repeats. */
export function resampled({ grid, values }: Samples, onto: Grid): Float32Array {
  if (isSameGrid(grid, onto)) return values;
  const { width, height } = onto;
  const step = onto.spacing / grid.spacing;
  const [columns, across] = placesAlong(grid.width, width, (onto.x - grid.x) / grid.spacing, step);
  const [rows, down] = placesAlong(grid.height, height, (onto.y - grid.y) / grid.spacing, step);
  const firstRow = Math.max((rows[0] ?? 0) - 1, 0);
  const lastRow = Math.min((rows[height - 1] ?? 0) + 2, grid.height - 1);
  const widened = new Float32Array((lastRow + 1 - firstRow) * width);
  const rowAt = (row: number) => {
    const start = (Math.min(Math.max(row, firstRow), lastRow) - firstRow) * width;
    return widened.subarray(start, start + width);
  };
  for (let row = firstRow; row <= lastRow; row++)
    fillRow(rowAt(row), values.subarray(row * grid.width, (row + 1) * grid.width), columns, across);
  const result = new Float32Array(width * height);
  rows.forEach((row, y) => {
    const t = down[y] ?? 0;
    if (!t) return result.set(rowAt(row), y * width);
    const [a, b, c, d] = [rowAt(row - 1), rowAt(row), rowAt(row + 1), rowAt(row + 2)];
    for (let x = 0; x < width; x++)
      result[y * width + x] = cubic(a[x] ?? 0, b[x] ?? 0, c[x] ?? 0, d[x] ?? 0, t);
  });
  return result;
}

export function isSameList(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((each, i) => each === b[i]);
}
