// The heights that had been read at one moment, and places on them. A Vector3 is (x, height, y).
import { MathUtils, Vector3, type Ray } from "three";
import type { Pyramid } from "./pyramid";
import { joined, rangeOf, sampled, type Range } from "./samples";
import type { Grid, Point, Samples, Style } from "./source";
import { distanceTo, QUARTERS, type Square, type Tile } from "./tile";

const DRY_PALETTES = ["desert", "moon", "gray"];
const EDGE_PLACES = 128;
const RAY_STEPS = 600;

/** What the coarsest level tells of the land as a whole. */
export interface Survey {
  low: number;
  high: number;
  sea?: number;
  /** The sea goes on for ever around it, at this depth. */
  openDepth?: number;
}

function edgeOf({ x, y, width, height, spacing }: Grid): Point[] {
  const [across, down] = [(width - 1) * spacing, (height - 1) * spacing];
  return Array.from({ length: EDGE_PLACES + 1 }, (_, i) => i / EDGE_PLACES).flatMap((share) =>
    [0, 1].flatMap((side) => [
      { x: x + share * across, y: y + side * down },
      { x: x + side * across, y: y + share * down },
    ]),
  );
}

/** Unless the style says, a sea must reach the edge and leave some land, as in `preview`. */
export function surveyOf({ roots, map, isEndless }: Pyramid, { hasSea, seaLevel, palette }: Style): Survey {
  const [low, high] = joined(roots.map(({ range }) => range ?? [0, 0]));
  const [{ window, heights } = {}] = isEndless ? [] : roots;
  const edge =
    window &&
    heights &&
    Float32Array.from(edgeOf(map), (at) => sampled({ grid: window, values: heights }, at));
  const [edgeLow, edgeHigh] = edge ? rangeOf(edge) : [low, Infinity];
  const level = seaLevel ?? 0;
  const isPlausible = !DRY_PALETTES.includes(palette) && (isEndless || level <= high) && edgeLow < level;
  const isShown = palette !== "gray" && (hasSea ?? (seaLevel !== undefined || isPlausible));
  const sea = isShown && (isEndless || level > low) ? level : undefined;
  return {
    low,
    high,
    sea,
    openDepth: sea !== undefined && edgeHigh < sea ? sea - (edge?.[0] ?? low) : undefined,
  };
}

/** A tile as it was. */
interface Patch extends Square {
  tile: Tile;
  ground?: Samples;
  selected?: Samples;
  children: (Patch | undefined)[];
}

export class Terrain {
  readonly grid: Grid;
  readonly isEndless: boolean;
  /** In meters, of the map or of an endless world's first chunk. */
  readonly width: number;
  readonly depth: number;
  readonly size: number;
  readonly low: number;
  readonly high: number;
  readonly sea: number | undefined;
  readonly isIsland: boolean;
  private readonly roots: Patch[];

  constructor(pyramid: Pyramid, survey?: Survey, selectedPort = "") {
    const ranges: Range[] = [];
    const copy = (tile: Tile): Patch => {
      const { x, y, size, window, heights, range } = tile;
      const piece = tile.pieceOf(selectedPort);
      if (range) ranges.push(range);
      const children = QUARTERS.map((quarter) => pyramid.childOf(tile, quarter)).map(
        (each) => each && copy(each),
      );
      const ground = heights && { grid: window, values: heights };
      return { x, y, size, tile, ground, selected: piece?.shape === "samples" ? piece : undefined, children };
    };
    this.roots = pyramid.roots.map(copy);
    [this.low, this.high] = ranges.length ? joined(ranges) : (pyramid.range ?? [0, 0]);
    this.grid = pyramid.map;
    this.isEndless = pyramid.isEndless;
    this.width = (this.grid.width - 1) * this.grid.spacing;
    this.depth = (this.grid.height - 1) * this.grid.spacing;
    this.size = Math.max(this.width, this.depth);
    this.sea = survey?.sea;
    this.isIsland = survey?.openDepth !== undefined;
  }

  /** The place on the map that is nearest to another. */
  nearest(at: Point): Point {
    const { x, y } = this.grid;
    return this.isEndless
      ? at
      : { x: MathUtils.clamp(at.x, x, x + this.width), y: MathUtils.clamp(at.y, y, y + this.depth) };
  }

  covers(at: Point): boolean {
    const { x, y } = this.nearest(at);
    return x === at.x && y === at.y;
  }

  /** The finest that has heights, of a place on the map. */
  private patchAt(at: Point): Patch | undefined {
    let patch = this.roots[0];
    for (const root of this.roots)
      if (patch && root !== patch && distanceTo(root, at) < distanceTo(patch, at)) patch = root;
    let found: Patch | undefined;
    while (patch) {
      if (patch.ground) found = patch;
      const half = patch.size / 2;
      patch = patch.children[Number(at.x > patch.x + half) + 2 * Number(at.y > patch.y + half)];
    }
    return found;
  }

  tileAt(at: Point): Tile | undefined {
    return this.patchAt(this.nearest(at))?.tile;
  }

  /** From the finest samples that have come. Around the camera those are the built ones. */
  heightAt(place: Point): number {
    const at = this.nearest(place);
    const ground = this.patchAt(at)?.ground;
    return ground ? sampled(ground, at) : 0;
  }

  /** Of the samples that `heightAt` uses there. */
  spacingAt(at: Point): number {
    return Math.max(this.tileAt(at)?.window.spacing ?? Infinity, this.grid.spacing);
  }

  /** Of the mask or measure that is selected, if one is. */
  selectedAt(at: Point): number | undefined {
    const selected = this.patchAt(at)?.selected;
    return selected && sampled(selected, at);
  }

  /** In degrees. */
  slopeAt({ x, y }: Point): number {
    const step = Math.min(this.spacingAt({ x, y }), this.size) / 2;
    const east = this.heightAt({ x: x + step, y }) - this.heightAt({ x: x - step, y });
    const south = this.heightAt({ x, y: y + step }) - this.heightAt({ x, y: y - step });
    return MathUtils.radToDeg(Math.atan(Math.hypot(east, south) / (2 * step)));
  }

  /** Of the ground or the sea. */
  surfaceAt(at: Point): number {
    return Math.max(this.heightAt(at), this.sea ?? -Infinity);
  }

  inScene(at: Point): Vector3 {
    return new Vector3(at.x, this.surfaceAt(at), at.y);
  }

  /** Where a ray first meets the surface, which goes on past the map's edge. */
  hit(ray: Ray): Point | undefined {
    const { origin, direction } = ray;
    const reach = (level: number) => Math.max((level - origin.y) / direction.y, 0);
    const first = direction.y < 0 ? reach(Math.max(this.high, this.sea ?? -Infinity)) : 0;
    const farthest = first + 3 * (this.isEndless ? (this.roots[0]?.size ?? 0) : this.size);
    const last = Math.min(direction.y < 0 ? reach(this.low) * 1.001 : Infinity, farthest);
    const position = new Vector3();
    const isBelow = (distance: number) =>
      ray.at(distance, position).y <= this.surfaceAt({ x: position.x, y: position.z });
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
      ray.at(below, position);
      return { x: position.x, y: position.z };
    }
    return undefined;
  }
}
