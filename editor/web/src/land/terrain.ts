// The heights in view, and places on them. A Vector3 is (x, height, y) about the map's corner.
import { MathUtils, Vector3, type Ray } from "three";
import { rangeOf, type Patch, type Picture, type Samples } from "../engine/pieces";
import type { Point } from "../model/graph";
import type { Grid } from "../model/look";

const DRY_PALETTES = ["desert", "moon", "gray"];
const RAY_STEPS = 600;

export function covers({ x, y, width, height, spacing }: Grid, at: Point): boolean {
  return at.x >= x && at.y >= y && at.x <= x + (width - 1) * spacing && at.y <= y + (height - 1) * spacing;
}

/** Bilinear, at a position in samples. */
export function interpolated(
  values: Float32Array,
  width: number,
  height: number,
  u: number,
  v: number,
): number {
  const column = Math.max(Math.min(Math.floor(u), width - 2), 0);
  const row = Math.max(Math.min(Math.floor(v), height - 2), 0);
  const s = Math.max(Math.min(u - column, 1), 0);
  const t = Math.max(Math.min(v - row, 1), 0);
  const i = row * width + column;
  const north = (values[i] ?? 0) * (1 - s) + (values[i + 1] ?? 0) * s;
  const south = (values[i + width] ?? 0) * (1 - s) + (values[i + width + 1] ?? 0) * s;
  return north + (south - north) * t;
}

function sampled({ grid, values }: Samples, { x, y }: Point): number {
  return interpolated(
    values,
    grid.width,
    grid.height,
    (x - grid.x) / grid.spacing,
    (y - grid.y) / grid.spacing,
  );
}

function edgeOf({ grid: { width, height }, values }: Samples): Float32Array {
  const sides = Array.from(
    { length: 2 * height },
    (_, i) => values[(i >> 1) * width + (i & 1) * (width - 1)] ?? 0,
  );
  return Float32Array.from([...values.subarray(0, width), ...values.subarray(-width), ...sides]);
}

export class Terrain {
  readonly grid: Grid;
  readonly width: number;
  readonly depth: number;
  readonly size: number;
  readonly low: number;
  readonly high: number;
  readonly sea: number | undefined;
  /** The sea goes on for ever around it. */
  readonly isIsland: boolean;
  detail?: Patch;

  constructor(readonly picture: Picture) {
    this.grid = picture.ground.grid;
    this.width = (this.grid.width - 1) * this.grid.spacing;
    this.depth = (this.grid.height - 1) * this.grid.spacing;
    this.size = Math.max(this.width, this.depth);
    [this.low, this.high] = rangeOf(picture.ground.values);
    // Unless the graph says, a sea must reach the edge and leave some land, as in preview.
    const [edgeLow, edgeHigh] = rangeOf(edgeOf(picture.ground));
    const { hasSea, seaLevel, palette } = picture.look.settings;
    const level = seaLevel ?? 0;
    const isPlausible = !DRY_PALETTES.includes(palette) && level <= this.high && edgeLow < level;
    const isShown = palette !== "gray" && (hasSea ?? (seaLevel !== undefined || isPlausible));
    this.sea = isShown && level > this.low ? level : undefined;
    this.isIsland = this.sea !== undefined && edgeHigh < this.sea;
  }

  samplesAt(at: Point): Samples {
    return this.detail && covers(this.detail.ground.grid, at) ? this.detail.ground : this.picture.ground;
  }

  heightAt(at: Point): number {
    return sampled(this.samplesAt(at), at);
  }

  /** Of the mask or measure that is selected, if one is. */
  selectedAt(at: Point): number | undefined {
    const piece = this.picture.overlays.find(({ isSelected }) => isSelected)?.piece;
    return piece?.shape === "samples" ? sampled(piece, at) : undefined;
  }

  /** In degrees. */
  slopeAt({ x, y }: Point): number {
    const step = this.samplesAt({ x, y }).grid.spacing / 2;
    const east = this.heightAt({ x: x + step, y }) - this.heightAt({ x: x - step, y });
    const south = this.heightAt({ x, y: y + step }) - this.heightAt({ x, y: y - step });
    return MathUtils.radToDeg(Math.atan(Math.hypot(east, south) / (2 * step)));
  }

  /** Of the ground or the sea. */
  surfaceAt(at: Point): number {
    return Math.max(this.heightAt(at), this.sea ?? -Infinity);
  }

  inScene(at: Point): Vector3 {
    return new Vector3(at.x - this.grid.x, this.surfaceAt(at), at.y - this.grid.y);
  }

  onMap(position: Vector3): Point {
    return { x: position.x + this.grid.x, y: position.z + this.grid.y };
  }

  /** Where a ray first meets the surface, which goes on past the map's edge. */
  hit(ray: Ray): Point | undefined {
    const { origin, direction } = ray;
    const reach = (level: number) => Math.max((level - origin.y) / direction.y, 0);
    const first = direction.y < 0 ? reach(Math.max(this.high, this.sea ?? -Infinity)) : 0;
    const last = Math.min(direction.y < 0 ? reach(this.low) * 1.001 : Infinity, first + 3 * this.size);
    const position = new Vector3();
    const isBelow = (distance: number) =>
      ray.at(distance, position).y <= this.surfaceAt(this.onMap(position));
    let above = first;
    for (let step = 1; step <= RAY_STEPS; step++) {
      let below = first + (last - first) * (step / RAY_STEPS) ** 2;
      if (!isBelow(below)) {
        above = below;
        continue;
      }
      for (let halvings = 0; halvings < 20; halvings++)
        if (isBelow((above + below) / 2)) below = (above + below) / 2;
        else above = (above + below) / 2;
      return this.onMap(ray.at(below, position));
    }
    return undefined;
  }
}
