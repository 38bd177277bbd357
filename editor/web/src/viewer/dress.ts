// What the graphics card has of one tile. Each part is made again only when what it was made from is another.
import * as three from "three";
import { paintCover, type LoadedOverlay } from "./cover";
import { planArea, trianglesIn } from "./lattice";
import { bakeLight, type Light } from "./light";
import { isSameList } from "./samples";
import { FAR, NO_SEA, setUniforms, type Shading } from "./shading";
import type { Grid } from "./source";
import type { Stream } from "./stream";
import { CELLS, QUARTERS, SIDE, type Tile } from "./tile";

/** On a coarse level water shows even if it lies so many cells under the averaged ground. */
const WATER_SLACK = 0.4;
/** In cells, for the edges of an endless world. */
const NOWHERE = 1e9;

type Part = "heights" | "light" | "cover" | "meshes";
const TEXTURES = {
  heights: "coarseHeights",
  light: "coarseLight",
  cover: "coarseCover",
  wet: "coarseWet",
} as const;

function premultiplied({ data }: ImageData): Uint8ClampedArray {
  for (let i = 0; i < data.length; i += 4)
    for (let part = 0; (data[i + 3] ?? 0) < 255 && part < 3; part++)
      data[i + part] = ((data[i + part] ?? 0) * (data[i + 3] ?? 0)) / 255;
  return data;
}

export class Dress extends three.Group {
  light?: Light;
  /** When it was first drawn, in milliseconds. */
  shownAt?: number;
  private readonly uniforms: Record<string, three.IUniform> = {};
  private readonly textures: Record<keyof typeof TEXTURES, three.Texture>;
  private readonly madeFrom: Partial<Record<Part, unknown[]>> = {};
  private readonly ground: three.Mesh<three.BufferGeometry, three.Material>;
  private readonly materials: Partial<Record<"WATER" | "SOLID", three.Material>> = {};
  private meshes: three.Mesh[] = [];
  private changes = 0;

  constructor(
    private readonly tile: Tile,
    private readonly shading: Shading,
    { source: { grid, isEndless } }: Stream,
  ) {
    super();
    const { spacing } = tile.window;
    const { nothing } = shading;
    const scale = 2 ** -tile.level;
    const [west, north] = [-tile.column * CELLS, -tile.row * CELLS];
    this.textures = { heights: nothing, light: nothing, cover: nothing, wet: nothing };
    setUniforms(this.uniforms, {
      spacing,
      slack: tile.level > 0 ? WATER_SLACK * spacing : 0,
      edges: isEndless
        ? [-NOWHERE, -NOWHERE, NOWHERE, NOWHERE]
        : [west, north, west + (grid.width - 1) * scale, north + (grid.height - 1) * scale],
    });
    this.link(undefined, 0, 0, 0);
    this.ground = new three.Mesh(undefined, shading.material("GROUND", this.uniforms));
    this.position.set(tile.x, 0, tile.y);
    this.add(Object.assign(this.ground, { frustumCulled: false }));
  }

  /** Gives true once for each change of what a part is made from. */
  private isOld(part: Part, from: unknown[]): boolean {
    const before = this.madeFrom[part];
    this.madeFrom[part] = from;
    const isOld = !before || !isSameList(before, from);
    this.changes += Number(isOld);
    return isOld;
  }

  private setTexture(name: keyof typeof TEXTURES, texture = this.shading.nothing): void {
    if (this.textures[name] !== this.shading.nothing) this.textures[name].dispose();
    this.textures[name] = texture;
  }

  /** Whether the tile's light is of other heights than it has now. */
  get isBehind(): boolean {
    return this.madeFrom.light?.[0] !== this.tile.heights;
  }

  /** Cheap, so that neighbors always have their new heights together. */
  takeHeights(): void {
    const { heights } = this.tile;
    if (!this.isOld("heights", [heights])) return;
    const texture = new three.DataTexture(heights, SIDE, SIDE, three.RedFormat, three.FloatType);
    this.setTexture("heights", Object.assign(texture, { needsUpdate: true }));
  }

  /** Gives whether there was anything to do. */
  take(stream: Stream, parent: Dress | undefined): boolean {
    const before = this.changes;
    this.takeHeights();
    this.takeLight(stream, parent);
    this.takeOverlays(stream);
    return this.changes > before;
  }

  private takeLight({ style, survey, source }: Stream, parent: Dress | undefined): void {
    const { tile } = this;
    if (!tile.heights) return;
    const around = parent?.light ?? (source.isEndless ? undefined : "whole map");
    if (!this.isOld("light", [tile.heights, around, survey?.sea, style.sun, style.sunHeight])) return;
    this.light = bakeLight(tile, tile.heights, around, survey?.sea ?? NO_SEA, style);
    this.setTexture("light", this.shading.textureOf(this.light.bytes));
  }

  private takeOverlays({ source }: Stream): void {
    const overlays = source.overlays.flatMap((overlay) => {
      const piece = this.tile.pieceOf(overlay.port);
      return piece ? [{ ...overlay, piece }] : [];
    });
    const meshes = overlays.filter(({ shape }) => shape === "mesh");
    const flat = overlays.filter(({ shape }) => shape !== "mesh");
    const facts = ({ piece, color, isSelected }: LoadedOverlay) => [piece, color, isSelected];
    if (this.isOld("meshes", meshes.flatMap(facts)))
      this.takeMeshes(meshes, source.isEndless ? undefined : source.grid);
    if (!this.isOld("cover", flat.flatMap(facts))) return;
    const { color, wet } = paintCover(this.tile.window, flat);
    this.setTexture("cover", color && this.shading.textureOf(premultiplied(color)));
    this.setTexture("wet", wet && this.shading.textureOf(wet.data));
  }

  private takeMeshes(overlays: LoadedOverlay[], map?: Grid): void {
    const { x, y, size } = this.tile;
    const across = map ? Math.min(map.x + (map.width - 1) * map.spacing - x, size) : size;
    const down = map ? Math.min(map.y + (map.height - 1) * map.spacing - y, size) : size;
    for (const mesh of this.meshes) mesh.removeFromParent().geometry.dispose();
    this.meshes = [];
    this.ground.visible = true;
    for (const { piece, isSelected } of overlays) {
      if (piece.shape !== "mesh") continue;
      const add = (indices: Uint32Array, variant: "WATER" | "SOLID") => {
        const geometry = trianglesIn(piece, indices, this.tile);
        if (!geometry) return;
        const mesh = new three.Mesh(
          geometry,
          (this.materials[variant] ??= this.shading.material(variant, this.uniforms)),
        );
        this.meshes.push(Object.assign(mesh, { frustumCulled: false }));
        this.add(mesh);
      };
      add(piece.water, "WATER");
      add(piece.solid, isSelected || piece.colors.some(Boolean) ? "SOLID" : "WATER");
      // A mesh of the land takes the ground's place.
      if (isSelected && planArea(piece) > 0.9 * across * down) this.ground.visible = false;
    }
  }

  /** Shows some quarters, as bits. From `reach` meters away, or by `leastMorph`, it looks like its parent. */
  show(
    lattice: three.BufferGeometry,
    quarters: number,
    parent: Dress | undefined,
    reach: number,
    leastMorph: number,
  ) {
    this.ground.geometry = lattice;
    this.link(parent, quarters, reach, leastMorph);
  }

  private link(parent: Dress | undefined, quarters: number, reach: number, leastMorph: number): void {
    for (const [own, coarse] of Object.entries(TEXTURES) as [keyof typeof TEXTURES, string][])
      setUniforms(this.uniforms, { [own]: this.textures[own], [coarse]: (parent ?? this).textures[own] });
    setUniforms(this.uniforms, {
      corner: this.tile.corner,
      quarters: QUARTERS.map((quarter) => (quarters >> quarter) & 1),
      reach: parent ? reach : FAR,
      leastMorph: parent ? leastMorph : 0,
    });
  }

  dispose(): void {
    this.takeMeshes([]);
    for (const name of Object.keys(TEXTURES) as (keyof typeof TEXTURES)[]) this.setTexture(name);
    for (const material of [this.ground.material, ...Object.values(this.materials)]) material.dispose();
    this.removeFromParent();
  }
}
