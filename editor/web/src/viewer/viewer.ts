// A landscape on a canvas, with a camera and its controls. It draws only when something has changed.
import { MathUtils, Scene, Vector2, WebGLRenderer } from "three";
import { Camera, type Mode } from "./camera";
import { Controls, type Pointer } from "./controls";
import { FULL_QUALITY, Landscape, type Quality } from "./landscape";
import type { Point, Source } from "./source";
import { Phase } from "./stream";
import type { Terrain } from "./terrain";

/** Without a graphics card frames are few, so each does all of its work. */
const SOFTWARE_QUALITY: Quality = {
  anisotropy: 1,
  mostPoints: 60_000,
  detailReach: 120,
  fadeMs: 0,
  workMs: Infinity,
};
/** There, windows that come are drawn no more often than this, or drawing would starve the engine. */
const SOFTWARE_PAUSE_MS = 2500;

/** A block gets its sky as the view narrows between these shares of the map. */
const SKY_SPANS = [0.12, 0.3] as const;

function rendererOn(canvas: HTMLCanvasElement): { renderer?: WebGLRenderer; isSoftware: boolean } {
  const context = canvas.getContext("webgl2", { alpha: true, antialias: true, stencil: false });
  if (!context) return { isSoftware: false };
  const about = context.getExtension("WEBGL_debug_renderer_info");
  const name = String(context.getParameter(about?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER));
  return {
    renderer: new WebGLRenderer({ canvas, context, alpha: true }),
    isSoftware: /swiftshader|llvmpipe|software/i.test(name),
  };
}

export class Viewer {
  readonly camera = new Camera();
  readonly controls = new Controls(this);
  /** Add your own objects, and call `redraw`. */
  readonly scene = new Scene();
  readonly landscape: Landscape;
  /** Without WebGL 2 there is none, and the viewer does all but draw. */
  readonly renderer?: WebGLRenderer;
  /** The camera has moved, or else the land or its phase has changed. */
  onChange?: (hasMoved: boolean) => void;
  private readonly isSoftware: boolean;
  private readonly ended = new AbortController();
  private frame?: number;
  private pause?: ReturnType<typeof setTimeout>;
  private isFramed = false;
  private extent = "";

  /** With `listens` false, the canvas's events are yours to hand to `controls`. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    { listens = true } = {},
  ) {
    const { signal } = this.ended;
    ({ renderer: this.renderer, isSoftware: this.isSoftware } = rendererOn(canvas));
    this.landscape = new Landscape(undefined, this.isSoftware ? SOFTWARE_QUALITY : FULL_QUALITY);
    this.landscape.onChange = () => this.takeWindow();
    this.scene.add(this.landscape);
    if (listens) this.controls.listen(canvas, signal);
    canvas.addEventListener("webglcontextrestored", () => this.redraw(), { signal });
    const resize = () => this.camera.pixels.set(canvas.clientWidth || 1, canvas.clientHeight || 1);
    const observer = new ResizeObserver(() => (resize(), this.moveCamera()));
    resize();
    observer.observe(canvas);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** There is none until the first heights have come. */
  get terrain(): Terrain | undefined {
    return this.landscape.isReady ? this.landscape.terrain : undefined;
  }

  /** Whether all that the view needs has been read and drawn. */
  get isSettled(): boolean {
    return this.landscape.phase === Phase.sharp && this.frame === undefined;
  }

  /** The camera stays as it is unless the map is quite another, or `name` is. */
  show(source: Source, name = ""): void {
    const { x, y, width, height, spacing } = source.grid;
    const size = (Math.max(width, height) - 1) * spacing;
    const place = source.isEndless ? [] : [Math.log2(size) * 2, (4 * x) / size, (4 * y) / size];
    const extent = JSON.stringify([name, place.map(Math.round)]);
    this.landscape.show(source);
    if (extent !== this.extent) {
      Object.assign(this.camera, {
        heading: this.landscape.style?.heading,
        tilt: this.landscape.style?.tilt,
      });
      this.fit();
      this.isFramed = false;
    }
    this.extent = extent;
    this.takeWindow();
  }

  private fit(): void {
    const { camera, landscape } = this;
    const { mode } = camera;
    if (landscape.terrain) camera.frame(landscape.terrain);
    camera.mode = mode;
  }

  private follow(): void {
    const { camera, landscape } = this;
    if (!landscape.terrain) return;
    camera.update(landscape.terrain);
    landscape.follow(camera.lens, camera.pixels.y, camera.distance);
  }

  private takeWindow(): void {
    const isFirst = !this.isFramed && this.landscape.isReady && this.landscape.phase > Phase.waiting;
    if (isFirst && !this.camera.isZoomed) this.fit();
    this.isFramed ||= isFirst;
    this.follow();
    if (!this.isSoftware || isFirst || this.landscape.phase === Phase.sharp) this.redraw();
    else this.pause ??= setTimeout(() => this.redraw(), SOFTWARE_PAUSE_MS);
    this.onChange?.(false);
  }

  /** `move` may change anything of the camera. */
  moveCamera(move?: (terrain: Terrain) => void): void {
    if (this.landscape.terrain) move?.(this.landscape.terrain);
    this.follow();
    this.redraw();
    this.onChange?.(true);
  }

  frameAll(): void {
    this.moveCamera((terrain) => this.camera.frame(terrain));
  }

  setMode(mode: Mode): void {
    this.camera.mode = mode;
    this.moveCamera(
      (terrain) =>
        mode !== "walk" && !this.camera.isZoomed && !terrain.isEndless && this.camera.frame(terrain),
    );
  }

  /** Looks at a place, or stands there. */
  goTo(at: Point | undefined): void {
    if (at)
      this.moveCamera((terrain) =>
        Object.assign(this.camera, { target: at, level: terrain.surfaceAt(at), isZoomed: true }),
      );
  }

  placeUnder({ clientX, clientY }: Pointer, terrain = this.terrain): Point | undefined {
    const { left, top } = this.canvas.getBoundingClientRect();
    return terrain && this.camera.pick(terrain, { x: clientX - left, y: clientY - top });
  }

  redraw(): void {
    clearTimeout(this.pause);
    this.pause = undefined;
    if (this.renderer && !this.ended.signal.aborted) this.frame ??= requestAnimationFrame(() => this.draw());
  }

  private draw(): void {
    const { renderer, camera, landscape, terrain } = this;
    this.frame = undefined;
    // The last picture stays until another map has come.
    if (renderer && terrain) {
      const ratio = this.isSoftware ? 1 : Math.min(devicePixelRatio, 2);
      if (!renderer.getSize(new Vector2()).equals(camera.pixels) || renderer.getPixelRatio() !== ratio)
        renderer.setDrawingBufferSize(camera.pixels.x, camera.pixels.y, ratio);
      const isOutdoors = camera.mode === "walk" || terrain.isIsland || terrain.isEndless;
      landscape.sky = isOutdoors ? 1 : 1 - MathUtils.smoothstep(camera.span / terrain.size, ...SKY_SPANS);
      if (camera.mode === "map") landscape.sky = 0;
      landscape.haze = landscape.sky;
      if (landscape.update(camera.lens, camera.pixels.y, camera.distance)) this.redraw();
      renderer.render(this.scene, camera.lens);
    }
    if (this.isSettled) this.onChange?.(false);
  }

  dispose(): void {
    this.ended.abort();
    clearTimeout(this.pause);
    cancelAnimationFrame(this.frame ?? 0);
    this.landscape.dispose();
    this.renderer?.dispose();
  }
}
