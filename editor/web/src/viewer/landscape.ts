// A world in a three.js scene. Its axes are (x, height, y) in the world's meters, and it must not be moved.
import * as three from "three";
import { Dress } from "./dress";
import { latticeOf } from "./lattice";
import { Grove } from "./props";
import { FAR, Shading } from "./shading";
import { Sight } from "./sight";
import type { Point, Source } from "./source";
import { Phase, Stream } from "./stream";
import type { Survey, Terrain } from "./terrain";
import { overlap, quarterOf, QUARTERS, type Plot, type Tile } from "./tile";

export interface Quality {
  anisotropy: number;
  /** The points that are kept around the camera, and the meters within which they have their full models. */
  mostPoints: number;
  detailReach: number;
  /** How long a late tile takes to grow out of its parent. */
  fadeMs: number;
  /** How much of each frame may go into lighting and painting tiles. */
  workMs: number;
}

export const FULL_QUALITY: Quality = {
  anisotropy: 8,
  mostPoints: 150_000,
  detailReach: 300,
  fadeMs: 250,
  workMs: 8,
};

/** How far the sea reaches around an island, in sizes of the map. */
const SEA_REACH = 40;
const SEA_SQUARES = 16;
/** Haze hides all at so many sizes of the map, as in `preview`, and thins as the eye rises. */
const VISIBLE_SIZES = 12;
const VISIBLE_HORIZONS = 4;
const VISIBILITY_METERS = [60_000, 300_000] as const;
const VISIBILITY_A_METER_UP = 180;

export class Landscape extends three.Group {
  /** Something has come, so that the next frame will differ. */
  onChange?: () => void;
  onError = (error: unknown): void => console.error(error);
  /** How much there is of each, from 0 to 1. */
  sky = 1;
  haze = 1;
  /** After an edit, the windows here are read first. */
  focus?: Point;
  private stream?: Stream;
  private readonly shading: Shading;
  private readonly dresses = new Map<Tile, Dress>();
  private readonly groves = new Map<Plot, Grove>();
  private readonly lattices: three.BufferGeometry[] = [];
  private backdrop?: Record<"sky" | "sea", three.Mesh<three.BufferGeometry, three.Material>>;

  constructor(
    source?: Source,
    private readonly quality = FULL_QUALITY,
  ) {
    super();
    this.shading = new Shading(quality.anisotropy);
    if (source) this.show(source);
  }

  /** On the same grid, what is shown stays until its new windows have come. */
  show(source: Source): void {
    const listener = { onChange: () => this.onChange?.(), onError: (error: unknown) => this.onError(error) };
    this.stream = new Stream(source, listener, this.stream);
    this.stream.mostPoints = this.quality.mostPoints;
  }

  get style() {
    return this.stream?.style;
  }

  /** One of Phase. */
  get phase(): number {
    return this.stream?.phase ?? Phase.waiting;
  }

  /** Whether there are heights to show, if only those of the source before. */
  get isReady(): boolean {
    return !!this.stream?.survey;
  }

  /** It is level at 0 until `isReady`. */
  get terrain(): Terrain | undefined {
    return this.stream?.terrain;
  }

  /** Of the ground that is shown there, which around the camera is the built one. */
  heightAt(x: number, y: number): number {
    return this.terrain?.heightAt({ x, y }) ?? 0;
  }

  /** Of the built ground, anywhere. */
  async readHeight(x: number, y: number): Promise<number> {
    return (await this.stream?.readHeight({ x, y })) ?? 0;
  }

  /** Only reads what a camera needs. `interest` is how far away the place is that it looks at. */
  follow(lens: three.PerspectiveCamera, pixelsHigh: number, interest = 0): Sight {
    lens.updateMatrixWorld();
    const sight = new Sight(lens, pixelsHigh, (at) => this.terrain?.surfaceAt(at) ?? 0, interest);
    if (this.stream) this.stream.focus = this.focus;
    this.stream?.follow(sight);
    return sight;
  }

  /** Call it before each frame. Gives whether the next one would differ even if nothing else happened. */
  update(lens: three.PerspectiveCamera, pixelsHigh = innerHeight, interest = 0): boolean {
    const sight = this.follow(lens, pixelsHigh, interest);
    const { stream } = this;
    this.visible = !!stream?.survey;
    if (!stream?.survey) return false;
    this.setUniforms(stream, stream.survey, sight, interest);
    this.showBackdrop(stream.terrain);
    const deadline = performance.now() + this.quality.workMs;
    const isDressed = this.dressTiles(stream, deadline);
    const isPlanted = this.plantGroves(stream, sight, deadline + this.quality.workMs / 2);
    for (const dress of this.dresses.values()) dress.visible = false;
    const isFading = stream.pyramid.roots.map((root) => this.showTile(stream, root, sight)).includes(true);
    return isFading || !isDressed || !isPlanted;
  }

  private setUniforms(
    { terrain, style, groves }: Stream,
    survey: Survey,
    sight: Sight,
    interest: number,
  ): void {
    const { isEndless, size, grid } = terrain;
    const usual = three.MathUtils.clamp(
      isEndless ? VISIBLE_HORIZONS * sight.horizon : VISIBLE_SIZES * size,
      ...VISIBILITY_METERS,
    );
    const visibility = Math.max(usual, VISIBILITY_A_METER_UP * Math.max(sight.above, interest / 4));
    const horizon = isEndless ? sight.horizon : SEA_REACH * size + sight.distanceTo({ ...grid, size });
    this.shading.setStyle(style, survey, terrain);
    this.shading.setSight(sight, style.palette === "moon" ? Infinity : visibility / this.haze, horizon);
    this.shading.set({
      propReach: Math.min(groves.reach, FAR),
      propSpread: Math.min(groves.spread, FAR),
      propSquare: groves.size,
      detailReach: this.quality.detailReach,
      skyOpacity: this.sky,
    });
  }

  private showBackdrop({ grid, size, sea: level = 0, isIsland }: Terrain): void {
    if (!this.backdrop) {
      const plane = new three.PlaneGeometry(2, 2, SEA_SQUARES, SEA_SQUARES).rotateX(-Math.PI / 2);
      const sky = new three.Mesh(new three.SphereGeometry(1, 24, 12), this.shading.material("SKY"));
      const sea = new three.Mesh(plane, this.shading.material("OPEN_SEA"));
      this.backdrop = {
        sky: Object.assign(sky, { renderOrder: -1 }),
        sea: Object.assign(sea, { renderOrder: 1 }),
      };
      this.add(...[sky, sea].map((each) => Object.assign(each, { frustumCulled: false })));
    }
    const { sky, sea } = this.backdrop;
    sky.visible = this.sky > 0;
    sea.visible = isIsland;
    sea.position.set(grid.x, level, grid.y);
    sea.scale.setScalar((SEA_REACH + 5) * size);
  }

  /** Gives whether all was done in time. Tiles with new heights go first, and each after its parent. */
  private dressTiles(stream: Stream, deadline: number): boolean {
    const tiles = stream.pyramid.needed.filter(({ heights }) => heights);
    dropUnless(this.dresses, (tile) => stream.pyramid.has(tile));
    for (const dress of this.dresses.values()) dress.takeHeights();
    const done = new Set<Tile>();
    const hasWorkedOn = (tile: Tile | undefined): boolean => {
      if (!tile?.heights || done.has(tile)) return false;
      done.add(tile);
      const hasWorked = hasWorkedOn(tile.parent);
      const dress = this.childFor(this.dresses, tile, () => new Dress(tile, this.shading, stream));
      return dress.take(stream, tile.parent && this.dresses.get(tile.parent)) || hasWorked;
    };
    const isBehind = (tile: Tile) => Number(this.dresses.get(tile)?.isBehind ?? true);
    tiles.sort((a, b) => isBehind(b) - isBehind(a) || a.distance / a.size - b.distance / b.size);
    return !tiles.some((tile) => hasWorkedOn(tile) && performance.now() > deadline);
  }

  private plantGroves({ groves, pyramid, source, terrain }: Stream, sight: Sight, deadline: number): boolean {
    const lightOf = (tile: Tile) => this.dresses.get(tile)?.light;
    dropUnless(this.groves, (plot) => groves.needed.includes(plot));
    const isLate = groves.needed.some((plot) => {
      const grove = this.childFor(this.groves, plot, () => new Grove(plot, this.shading));
      const lights = pyramid.needed.filter((tile) => overlap(tile, plot)).map(lightOf);
      return grove.take(source.overlays, terrain, lights, lightOf) && performance.now() > deadline;
    });
    for (const grove of this.groves.values()) grove.follow(sight, this.quality.detailReach);
    return !isLate;
  }

  private childFor<Key, Child extends three.Object3D>(
    all: Map<Key, Child>,
    key: Key,
    make: () => Child,
  ): Child {
    const child = all.get(key) ?? make();
    if (!all.has(key)) this.add(child);
    all.set(key, child);
    return child;
  }

  /** A tile shows the quarters that no child does. Gives whether any is still growing out of its parent. */
  private showTile(stream: Stream, tile: Tile, sight: Sight): boolean {
    const dress = this.dresses.get(tile);
    const parent = tile.parent && this.dresses.get(tile.parent);
    const now = performance.now();
    const reach = 2 * sight.sharpness * tile.window.spacing;
    if (dress) dress.shownAt ??= parent ? now : -Infinity;
    const leastMorph =
      dress && this.quality.fadeMs ? Math.max(1 - (now - (dress.shownAt ?? 0)) / this.quality.fadeMs, 0) : 0;
    let [quarters, isFading] = [0, leastMorph > 0];
    for (const quarter of QUARTERS) {
      const child = tile.children[quarter];
      const own = child && this.dresses.get(child);
      if (child && (!dress || (own && (own.shownAt !== undefined || !leastMorph))))
        isFading = this.showTile(stream, child, sight) || isFading;
      else if (stream.pyramid.holds(quarterOf(tile, quarter))) quarters |= 1 << quarter;
    }
    if (dress && quarters) {
      dress.visible = true;
      dress.show((this.lattices[quarters] ??= latticeOf(quarters)), quarters, parent, reach, leastMorph);
    }
    return isFading;
  }

  dispose(): void {
    this.stream?.end();
    dropUnless(this.dresses, () => false);
    dropUnless(this.groves, () => false);
    this.lattices.forEach((lattice) => lattice.dispose());
    for (const mesh of this.backdrop ? [this.backdrop.sky, this.backdrop.sea] : []) {
      mesh.geometry.dispose();
      mesh.material.dispose();
    }
    this.shading.dispose();
  }
}

function dropUnless<Key>(all: Map<Key, { dispose(): void }>, isKept: (key: Key) => boolean): void {
  for (const [key, value] of all) {
    if (isKept(key)) continue;
    value.dispose();
    all.delete(key);
  }
}
