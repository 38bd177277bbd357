// The shaders, and the values that all of a landscape's materials share.
import * as three from "three";
import air from "./air.glsl";
import ground from "./ground.glsl";
import { STRIDE } from "./lattice";
import prop from "./prop.glsl";
import { MORPH_SHARE, type Sight } from "./sight";
import sky from "./sky.glsl";
import type { Color, Style } from "./source";
import type { Survey, Terrain } from "./terrain";
import { BORDER, CELLS, SIDE } from "./tile";

/** A shader's infinity. */
export const FAR = 1e30;
export const NO_SEA = -FAR;

const PROGRAMS = {
  SKY: sky,
  GROUND: ground,
  WATER: ground,
  SOLID: ground,
  OPEN_SEA: ground,
  PROP: prop,
  SHADOW: prop,
  MARK: prop,
};
/** In samples; see `putAt` of air.glsl. */
const NEARER = 2;
const NOISE_SIDE = 256;
const NOISE_PERIOD_METERS = 16384;
/** Hills lower than this get no snow from the natural palette. */
const SNOWY_RELIEF_METERS = 1600;
/** How thick a block is, in sizes of the map. */
const BLOCK_THICKNESS = 0.025;
const OPTICAL_DEPTH_OF_VISIBILITY = 3.912;
const SKY_LIGHT: Record<string, Color> = {
  moon: [0.06, 0.06, 0.06],
  gray: [0.32, 0.32, 0.32],
  atlas: [0.32, 0.32, 0.32],
  desert: [0.3, 0.29, 0.38],
};
const BLUE_SKY_LIGHT: Color = [0.28, 0.33, 0.45];
/** For a source that brings no palette: grass, then rock, then snow. */
const PLAIN_STOPS = [
  0x5c7a44, 0x66804a, 0x768552, 0x868760, 0x8c8570, 0x8d877c, 0xa09c95, 0xdcdde0, 0xf4f6f8,
];

export function colorOf(hex: number): Color {
  return [(hex >> 16) / 255, ((hex >> 8) & 255) / 255, (hex & 255) / 255];
}

export function floorOf({ low }: Pick<Survey, "low">, { size, isEndless }: Terrain): number {
  return isEndless ? NO_SEA : low - BLOCK_THICKNESS * size;
}

export function setUniforms(uniforms: Record<string, three.IUniform>, values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values)) (uniforms[name] ??= { value }).value = value;
}

export class Shading {
  /** Clear, for a tile that has no cover. */
  readonly nothing: three.Texture;
  private readonly noise: three.Texture;
  private readonly shared: Record<string, three.IUniform> = {};

  constructor(private readonly anisotropy: number) {
    let state = 1;
    const next = () => (state = Math.imul(state, 1664525) + 1013904223) >>> 24;
    this.noise = this.textureOf(Uint8Array.from({ length: 4 * NOISE_SIDE ** 2 }, next), NOISE_SIDE);
    this.noise.wrapS = this.noise.wrapT = three.RepeatWrapping;
    this.nothing = this.textureOf(new Uint8Array(4), 1);
  }

  textureOf(bytes: Uint8Array | Uint8ClampedArray, side = SIDE): three.Texture {
    return Object.assign(new three.DataTexture(bytes, side, side), {
      minFilter: three.LinearMipmapLinearFilter,
      magFilter: three.LinearFilter,
      generateMipmaps: true,
      anisotropy: this.anisotropy,
      needsUpdate: true,
    });
  }

  /** Call `set` first, since only the values that exist by now are shared. */
  material(variant: keyof typeof PROGRAMS, own: Record<string, three.IUniform> = {}): three.ShaderMaterial {
    const floats = { CELLS, SIDE, STRIDE, MORPH_SHARE, NEARER: variant === "OPEN_SEA" ? -NEARER : NEARER };
    return new three.ShaderMaterial({
      vertexShader: `#define IS_VERTEX\n${air}${PROGRAMS[variant]}`,
      fragmentShader: air + PROGRAMS[variant],
      defines: {
        [variant]: "",
        BORDER,
        ...Object.fromEntries(Object.entries(floats).map(([name, value]) => [name, value.toFixed(3)])),
      },
      uniforms: { ...this.shared, ...own },
      side: three.DoubleSide,
      transparent: variant === "SHADOW",
      forceSinglePass: true,
      depthWrite: variant !== "SHADOW" && variant !== "SKY",
      depthTest: variant !== "SKY",
    });
  }

  set(values: Record<string, unknown>): void {
    setUniforms(this.shared, values);
  }

  setStyle({ palette, stops, sun, sunHeight, grain }: Style, survey: Survey, terrain: Terrain): void {
    const { sea, low, high, openDepth = 0 } = survey;
    const [around, up] = [three.MathUtils.degToRad(sun), three.MathUtils.degToRad(sunHeight)];
    const skyLight = SKY_LIGHT[palette] ?? BLUE_SKY_LIGHT;
    const relief = Math.max(high - (sea ?? low), 1e-9);
    const reached = palette === "natural" ? three.MathUtils.clamp(relief / SNOWY_RELIEF_METERS, 0.66, 1) : 1;
    const perDepth = 1 / three.MathUtils.clamp(0.7 * ((sea ?? low) - low), 6, 250);
    this.set({
      noise: this.noise,
      toSun: [Math.cos(up) * Math.sin(around), Math.sin(up), -Math.cos(up) * Math.cos(around)],
      skyLight,
      sunLight: skyLight.map((part) => (1 - part) / Math.max(Math.sin(up), 0.35)),
      hasAir: Number(palette !== "moon"),
      clearAir: palette === "desert" ? [0.72, 0.68, 0.66] : [0.62, 0.76, 0.92],
      palette: (stops ?? PLAIN_STOPS.map(colorOf)).flat(),
      paletteBase: sea ?? low,
      paletteScale: (reached * 8) / relief,
      hasBeach: Number(palette === "natural" && sea !== undefined),
      hasCliffs: Number(palette === "natural" || palette === "arctic"),
      sea: sea ?? NO_SEA,
      perDepth,
      openDepth: openDepth * perDepth,
      floorLevel: floorOf(survey, terrain),
      grain,
    });
  }

  /** Both distances may be infinite: that at which haze hides all, and that at which the land ends. */
  setSight({ eye, level, above, focal, sharpness }: Sight, visibility: number, horizon: number): void {
    const wrapped = (meters: number) => three.MathUtils.euclideanModulo(meters, NOISE_PERIOD_METERS);
    this.set({
      eye: [wrapped(eye.x), level, wrapped(eye.y)],
      above,
      focal,
      sharpness,
      extinction: OPTICAL_DEPTH_OF_VISIBILITY / visibility,
      horizon: Math.min(horizon, FAR),
    });
  }

  dispose(): void {
    this.noise.dispose();
    this.nothing.dispose();
  }
}
