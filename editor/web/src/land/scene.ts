// Draws a terrain with three.js.
import * as three from "three";
import { planArea, type LoadedOverlay, type Patch } from "../engine/pieces";
import type { Grid } from "../model/look";
import type { Camera } from "./camera";
import { paintCover } from "./cover";
import fragmentShader from "./ground.glsl";
import { bakeLight } from "./light";
import { buildSurface, floorOf, geometryOf } from "./surface";
import type { Terrain } from "./terrain";
import vertexShader from "./vertex.glsl";

const LARGEST_PROP_PIXELS = 5;
/** Of the kinds of points, in their order. */
const KIND_COLORS = ["#3f7a3a", "#b9b4ab", "#d9603f", "#e3c04f", "#5b8fd1", "#b07ac9"];

type Uniforms = Record<string, three.IUniform>;
type Variant = "GROUND" | "SKY" | "DOTS" | "WALLS" | "WATER" | "SOLID";
type Color = [number, number, number];

const NO_SEA = -1e30;
const NOISE_SIDE = 256;
/** Hills lower than this get no snow from the natural palette. */
const SNOWY_RELIEF_METERS = 1600;
const SKY_LIGHT: Record<string, Color> = {
  moon: [0.06, 0.06, 0.06],
  gray: [0.32, 0.32, 0.32],
  atlas: [0.32, 0.32, 0.32],
  desert: [0.3, 0.29, 0.38],
};
const BLUE_SKY_LIGHT: Color = [0.28, 0.33, 0.45];

function smoothed<T extends three.Texture>(texture: T, hasMipmaps = true): T {
  const minFilter = hasMipmaps ? three.LinearMipmapLinearFilter : three.LinearFilter;
  return Object.assign(texture, {
    minFilter,
    magFilter: three.LinearFilter,
    generateMipmaps: hasMipmaps,
    flipY: false,
    needsUpdate: true,
  });
}

function noiseTexture(): three.Texture {
  let state = 1;
  const bytes = Uint8Array.from(
    { length: 4 * NOISE_SIDE ** 2 },
    () => (state = Math.imul(state, 1664525) + 1013904223) >>> 24,
  );
  return Object.assign(smoothed(new three.DataTexture(bytes, NOISE_SIDE, NOISE_SIDE)), {
    wrapS: three.RepeatWrapping,
    wrapT: three.RepeatWrapping,
  });
}

export class Scene {
  private readonly renderer: three.WebGLRenderer;
  private readonly scene = new three.Scene();
  private readonly surface = new three.Group();
  private readonly things = new three.Group();
  private readonly sky: three.Mesh;
  private readonly materials = new Map<string, three.ShaderMaterial>();
  /** Without a graphics card there are fewer triangles, and no finer filtering. */
  private readonly isSoftware: boolean;
  private readonly uniforms: Uniforms = Object.fromEntries(
    Array.from(`${vertexShader}\n${fragmentShader}`.matchAll(/^uniform \w+ ([^;]*);/gm))
      .flatMap(([, names = ""]) => names.replace(/\[\d+\]/, "").split(", "))
      .map((name) => [name, { value: null }]),
  );

  /** Throws where there is no WebGL 2. */
  constructor(
    canvas: HTMLCanvasElement,
    private readonly palettes: Record<string, Color[]>,
  ) {
    this.renderer = new three.WebGLRenderer({ canvas, alpha: true, antialias: true });
    const gl = this.renderer.getContext();
    const about = gl.getExtension("WEBGL_debug_renderer_info");
    this.isSoftware = /swiftshader|llvmpipe|software/i.test(
      String(gl.getParameter(about?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER)),
    );
    this.set({
      noise: noiseTexture(),
      nearer: 0,
      dotSize: 1,
      dotColor: [1, 1, 1, 1],
      hasNear: 0,
      nearFrame: [0, 0, 0, 0],
    });
    this.sky = new three.Mesh(new three.SphereGeometry(1, 24, 12), this.material("SKY"));
    Object.assign(this.sky.material, { depthTest: false, depthWrite: false });
    this.sky.renderOrder = -1;
    this.scene.add(this.sky, this.surface, this.things);
  }

  private set(values: Record<string, unknown>): void {
    for (const [name, value] of Object.entries(values)) {
      const uniform = this.uniforms[name];
      if (uniform?.value instanceof three.Texture) uniform.value.dispose();
      if (uniform) uniform.value = value;
    }
  }

  /** Kept, since a shader is slow to compile. */
  private material(
    variant: Variant,
    own: Record<string, unknown> = {},
    key: string = variant,
  ): three.ShaderMaterial {
    const material =
      this.materials.get(key) ??
      new three.ShaderMaterial({
        vertexShader,
        fragmentShader,
        defines: { [variant]: "" },
        uniforms: {
          ...this.uniforms,
          ...Object.fromEntries(Object.keys(own).map((name) => [name, { value: null }])),
        },
        side: variant === "GROUND" ? three.FrontSide : three.DoubleSide,
      });
    for (const [name, value] of Object.entries(own)) Object.assign(material.uniforms[name] ?? {}, { value });
    this.materials.set(key, material);
    return material;
  }

  private texturesOf(terrain: Terrain, patch: Patch, skyLevels: number) {
    const { grid, values } = patch.ground;
    const { color, wet } = paintCover(patch);
    const anisotropy = this.isSoftware ? 1 : 8;
    const painted = (canvas?: HTMLCanvasElement) =>
      canvas
        ? Object.assign(smoothed(new three.CanvasTexture(canvas)), { premultiplyAlpha: true, anisotropy })
        : smoothed(new three.DataTexture(new Uint8Array(4)), false);
    const heights = smoothed(
      new three.DataTexture(values, grid.width, grid.height, three.RedFormat, three.FloatType),
      false,
    );
    if (!this.renderer.extensions.has("OES_texture_float_linear"))
      heights.minFilter = heights.magFilter = three.NearestFilter;
    const baked = bakeLight(patch.ground, terrain.sea ?? NO_SEA, terrain.picture.look.settings, skyLevels);
    const light = Object.assign(smoothed(new three.DataTexture(baked, grid.width, grid.height)), {
      anisotropy,
    });
    const [across, down] = [grid.width * grid.spacing, grid.height * grid.spacing];
    const frame = [
      1 / across,
      1 / down,
      (terrain.grid.x - grid.x + grid.spacing / 2) / across,
      (terrain.grid.y - grid.y + grid.spacing / 2) / down,
    ];
    return { heights, light, cover: painted(color), wet: painted(wet), frame };
  }

  private applySettings(terrain: Terrain): void {
    const { palette, sun, sunHeight, grain } = terrain.picture.look.settings;
    const { sea, low, high } = terrain;
    const [around, up] = [three.MathUtils.degToRad(sun), three.MathUtils.degToRad(sunHeight)];
    const skyLight = SKY_LIGHT[palette] ?? BLUE_SKY_LIGHT;
    const relief = Math.max(high - (sea ?? low), 1e-9);
    const reached = palette === "natural" ? three.MathUtils.clamp(relief / SNOWY_RELIEF_METERS, 0.66, 1) : 1;
    const perDepth = 1 / three.MathUtils.clamp(0.7 * ((sea ?? low) - low), 6, 250);
    this.set({
      toSun: [Math.cos(up) * Math.sin(around), Math.sin(up), -Math.cos(up) * Math.cos(around)],
      skyLight,
      sunLight: skyLight.map((part) => (1 - part) / Math.max(Math.sin(up), 0.35)),
      air: palette === "moon" ? [0.02, 0.02, 0.03] : [0.76, 0.83, 0.9],
      zenith: palette === "moon" ? [0, 0, 0] : [0.27, 0.47, 0.78],
      palette: (this.palettes[palette] ?? this.palettes.natural)?.flat(),
      paletteBase: sea ?? low,
      paletteScale: (reached * 8) / relief,
      hasBeach: Number(palette === "natural" && sea !== undefined),
      hasCliffs: Number(palette === "natural" || palette === "arctic"),
      sea: sea ?? NO_SEA,
      perDepth,
      openDepth: terrain.isIsland ? ((sea ?? low) - terrain.heightAt(terrain.grid)) * perDepth : 0,
      extent: [terrain.width, terrain.depth],
      floorLevel: floorOf(terrain),
      grain,
    });
  }

  private objectsOf(terrain: Terrain, { piece, color, isSelected }: LoadedOverlay): three.Object3D[] {
    if (piece.shape !== "mesh" && piece.shape !== "points") return [];
    const [east, south] = [piece.grid.x - terrain.grid.x, piece.grid.y - terrain.grid.y];
    const positions = piece.positions.map(
      (value, i) => value + (i % 3 === 0 ? east : i % 3 === 2 ? south : 0),
    );
    if (piece.shape === "points") {
      for (let i = 0; i < positions.length; i += 3)
        positions[i + 1] = terrain.surfaceAt({
          x: (positions[i] ?? 0) + terrain.grid.x,
          y: (positions[i + 2] ?? 0) + terrain.grid.y,
        });
      const kinds = [...new Set(piece.kinds)];
      if (kinds.length < 2) return [this.dots(terrain, positions, color ?? "#fff")];
      return kinds.map((kind) =>
        this.dots(
          terrain,
          positions.filter((_, i) => piece.kinds[Math.floor(i / 3)] === kind),
          KIND_COLORS[kind % KIND_COLORS.length] ?? "#fff",
          LARGEST_PROP_PIXELS,
        ),
      );
    }
    const water = this.material("WATER", { nearer: terrain.size / this.cells() });
    const solid = geometryOf(positions, piece.solid).setAttribute(
      "paint",
      new three.BufferAttribute(piece.colors, 4, true),
    );
    return [
      new three.Mesh(geometryOf(positions, piece.water), water),
      new three.Mesh(solid, isSelected || piece.colors.some(Boolean) ? this.material("SOLID") : water),
    ];
  }

  private dots(terrain: Terrain, positions: Float32Array, color: string, largest = 10): three.Points {
    const dotSize =
      three.MathUtils.clamp(240 / Math.sqrt(positions.length + 1), 2.5, largest) * devicePixelRatio;
    const dotColor = [...new three.Color().setStyle(color.slice(0, 7), three.LinearSRGBColorSpace), 1];
    return new three.Points(
      geometryOf(positions),
      this.material("DOTS", { dotSize, dotColor, nearer: terrain.size / 100 }, `DOTS ${color}`),
    );
  }

  private cells(): number {
    return this.isSoftware ? 384 : 1024;
  }

  private fill(group: three.Group, objects: three.Object3D[]): void {
    for (const old of group.children)
      if (old instanceof three.Mesh || old instanceof three.Points) old.geometry.dispose();
    group.clear();
    for (const object of objects) group.add(Object.assign(object, { frustumCulled: false }));
  }

  setTerrain(terrain: Terrain): void {
    const { overlays } = terrain.picture;
    this.set(this.texturesOf(terrain, terrain.picture, Infinity));
    this.applySettings(terrain);
    this.fill(
      this.things,
      overlays.flatMap((overlay) => this.objectsOf(terrain, overlay)),
    );
    this.surface.visible = !overlays.some(
      ({ piece, isSelected }) =>
        isSelected && piece.shape === "mesh" && planArea(piece) > (terrain.width * terrain.depth) / 2,
    );
  }

  setFocus(terrain: Terrain, focus: Grid | undefined): void {
    const { detail } = terrain;
    this.set({ hasNear: Number(!!detail) });
    if (detail) {
      const { heights, light, cover, wet, frame } = this.texturesOf(terrain, detail, 1);
      this.set({ nearHeights: heights, nearLight: light, nearCover: cover, nearWet: wet, nearFrame: frame });
    }
    const { top, walls } = buildSurface(terrain, this.cells(), focus);
    this.fill(this.surface, [
      new three.Mesh(top, this.material("GROUND")),
      ...(walls ? [new three.Mesh(walls, this.material("WALLS"))] : []),
    ]);
  }

  draw(terrain: Terrain, { lens, pixels, mode }: Camera): void {
    const ratio = this.isSoftware ? 1 : Math.min(devicePixelRatio, 2);
    if (!this.renderer.getSize(new three.Vector2()).equals(pixels) || this.renderer.getPixelRatio() !== ratio)
      this.renderer.setDrawingBufferSize(pixels.x, pixels.y, ratio);
    const hasAir = terrain.picture.look.settings.palette !== "moon" && mode !== "map";
    this.set({
      haze: !hasAir
        ? 0
        : mode === "walk"
          ? 1 / Math.max(1.5 * terrain.size, 9000)
          : terrain.isIsland
            ? 1 / (11 * terrain.size)
            : 0,
    });
    this.sky.visible = mode === "walk" || terrain.isIsland;
    this.sky.position.copy(lens.position);
    this.sky.scale.setScalar(lens.near * 4);
    this.renderer.render(this.scene, lens);
  }
}
