// Keeps the scene in step with the picture and the camera, and draws only when either has changed.
import { create } from "zustand";
import { call, ignoreFailure, serially, sleep } from "../engine/api";
import { coarsened, FINE_SAMPLES } from "../engine/painter";
import { groundOf, readPiece, type LoadedOverlay, type Patch } from "../engine/pieces";
import type { Grid } from "../model/look";
import { get, onChange } from "../store";
import { Camera, type Mode } from "./camera";
import { Scene } from "./scene";
import { Terrain } from "./terrain";

/** How long the camera rests before the ground near it is read. */
const REST_MS = 250;

export const camera = new Camera();

/** `moves` counts the camera's, for what is drawn over the land. */
export const useView = create<{
  terrain?: Terrain;
  moves: number;
  hasNoGraphics?: boolean;
  isSharpening?: boolean;
}>(() => ({ moves: 0 }));

let scene: Scene | undefined;
let focus: Grid | undefined;
let drawn: { terrain?: Terrain; focus?: Grid; detail?: Patch } = {};
let isDrawWanted = false;
let framed = "";

function draw(): void {
  isDrawWanted = false;
  const { terrain } = useView.getState();
  if (!scene || !terrain) return;
  if (terrain !== drawn.terrain) scene.setTerrain(terrain);
  if (terrain !== drawn.terrain || focus !== drawn.focus || terrain.detail !== drawn.detail)
    scene.setFocus(terrain, focus);
  drawn = { terrain, focus, detail: terrain.detail };
  scene.draw(terrain, camera);
}

async function readDetail(terrain: Terrain, grid: Grid): Promise<Patch | undefined> {
  const { subject: whole, look, overlays: far } = terrain.picture;
  if (!whole || look.isFlat || grid.spacing >= terrain.grid.spacing) return undefined;
  const subject = coarsened(whole, Math.max(Math.round(terrain.width / grid.spacing) + 1, FINE_SAMPLES));
  const ground = groundOf(await readPiece("detail", subject, look.ground, { grid }), look);
  const overlays: LoadedOverlay[] = [];
  for (const overlay of far) {
    const isRaster = overlay.piece.shape === "samples" || overlay.piece.shape === "colors";
    if (useView.getState().terrain !== terrain) return undefined;
    overlays.push(
      isRaster ? { ...overlay, piece: await readPiece("detail", subject, overlay.port, { grid }) } : overlay,
    );
  }
  return { ground, overlays };
}

const sharpen = serially(async () => {
  const { terrain, moves } = useView.getState();
  await sleep(REST_MS);
  if (
    !terrain ||
    useView.getState().terrain !== terrain ||
    (useView.getState().moves !== moves && camera.mode !== "walk")
  )
    return;
  const wanted = camera.focus(terrain);
  const isSame = JSON.stringify(wanted) === JSON.stringify(focus);
  if (
    isSame &&
    (!wanted || terrain.detail || !terrain.picture.subject || wanted.spacing >= terrain.grid.spacing)
  )
    return;
  useView.setState({ isSharpening: true });
  const detail = wanted && (await readDetail(terrain, wanted).catch(ignoreFailure));
  terrain.detail = detail;
  focus = wanted;
  useView.setState({ isSharpening: false });
  redraw();
});

function redraw(): void {
  const { terrain, moves } = useView.getState();
  if (terrain) camera.update(terrain);
  useView.setState({ moves: moves + 1 });
  if (!isDrawWanted) requestAnimationFrame(draw);
  isDrawWanted = true;
}

export function moveCamera(move: (terrain: Terrain) => void): void {
  const { terrain } = useView.getState();
  if (!terrain) return;
  move(terrain);
  redraw();
  sharpen();
}

export function frameAll(): void {
  moveCamera((terrain) => camera.frame(terrain));
}

export function setMode(mode: Mode): void {
  moveCamera((terrain) => {
    camera.mode = mode;
    if (mode !== "walk" && !camera.isZoomed) camera.frame(terrain);
  });
}

function takePicture(): void {
  const { picture, trail } = get();
  const terrain = picture && new Terrain(picture);
  useView.setState({ terrain });
  if (!terrain) return;
  // The camera stays as it is unless the map is quite another.
  const { x, y } = terrain.grid;
  const extent = JSON.stringify([
    trail[0]?.path,
    Math.round(Math.log2(terrain.size) * 2),
    Math.round((4 * x) / terrain.size),
    Math.round((4 * y) / terrain.size),
  ]);
  if (extent !== framed) {
    Object.assign(camera, { heading: picture.look.settings.heading, tilt: picture.look.settings.tilt });
    camera.frame(terrain);
    focus = undefined;
  }
  framed = extent;
  moveCamera(() => undefined);
}

export function attach(canvas: HTMLCanvasElement): void {
  try {
    scene = new Scene(canvas, get().start?.palettes ?? {});
  } catch {
    useView.setState({ hasNoGraphics: true });
  }
  canvas.addEventListener("webglcontextrestored", () => {
    drawn = {};
    redraw();
  });
  camera.pixels.set(canvas.clientWidth || 1, canvas.clientHeight || 1);
  new ResizeObserver(() => {
    camera.pixels.set(canvas.clientWidth || 1, canvas.clientHeight || 1);
    redraw();
  }).observe(canvas);
  onChange((state) => [state.picture], takePicture);
  onChange(
    (state) => [state.wanted],
    () => useView.getState().isSharpening && void call("stop", { lane: "detail" }).catch(ignoreFailure),
  );
  takePicture();
}
