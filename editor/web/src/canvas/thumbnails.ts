// Small pictures of the ports whose cards are in view, read while nothing else is.
import { create } from "zustand";
import { call, Failure, ignoreFailure, serially, sleep } from "../engine/api";
import { signatureOf } from "../engine/check";
import { coarsened } from "../engine/painter";
import { readPiece } from "../engine/pieces";
import { useView } from "../land/viewer";
import { Kind } from "../model/tables";
import { get, onChange } from "../store";
import type { Piece, Samples } from "../viewer";
import { aim, drawPixels, newPen, strokePath, tinted } from "../viewer/cover";
import { rangeOf } from "../viewer/samples";

const SIDE = 65;
const PAUSE_MS = 200;
const [PAPER, INK, SEA] = ["#222a31", "#9fd0f0", [52, 104, 140]] as const;

/** By port. One that is out of date stays until the next is there. */
export const useThumbnails = create<Record<string, { signature: string; url?: string }>>(() => ({}));

let isReading = false;
const inView = new Set<{ port: string }>();

/** The relief is scaled to the picture, so that any quantity shows its shape. */
function hillshade({ grid: { width }, values }: Samples): Uint8ClampedArray<ArrayBuffer> {
  const [low, high] = rangeOf(values);
  const hasSea = low < 0 && high > 10;
  const base = hasSea ? 0 : low;
  const stops = get().start?.palettes.natural ?? [];
  const pixels = new Uint8ClampedArray(4 * values.length).fill(255);
  values.forEach((value, i) => {
    const rise =
      (value - (values[i % width ? i - 1 : i] ?? value) + value - (values[i - width] ?? value)) /
      (high - low || 1);
    const light = Math.min(Math.max(1 + 4 * rise, 0.45), 1.4) * 255;
    const stop = stops[Math.round(((value - base) / (high - base || 1)) * (stops.length - 2.6))] ?? [0, 0, 0];
    pixels.set(hasSea && value < 0 ? SEA : stop.map((part) => part * light), 4 * i);
  });
  return pixels;
}

/** A sample with no vertex near it takes the height of the one before. */
function heightsOf({ grid, positions }: Piece & { shape: "mesh" }): Samples {
  const values = new Float32Array(grid.width * grid.height).fill(NaN);
  const cell = (i: number, count: number) =>
    Math.min(Math.max(Math.round((positions[i] ?? 0) / grid.spacing), 0), count - 1);
  for (let i = 0; i < positions.length; i += 3)
    values[cell(i + 2, grid.height) * grid.width + cell(i, grid.width)] = positions[i + 1] ?? 0;
  values.forEach((value, i) => (values[i] = Number.isNaN(value) ? (values[i - 1] ?? 0) : value));
  return { grid, values };
}

function drawThumbnail(piece: Piece & { kind: number }): string {
  const { grid } = piece;
  const pen = newPen(grid.width, grid.height);
  pen.fillStyle = PAPER;
  pen.fillRect(0, 0, grid.width, grid.height);
  pen.fillStyle = pen.strokeStyle = INK;
  aim(pen, grid, grid);
  if (piece.shape === "samples")
    drawPixels(pen, grid, piece.kind === Kind.height ? hillshade(piece) : tinted(piece, "#fff"));
  else if (piece.shape === "colors") drawPixels(pen, grid, piece.pixels);
  else if (piece.shape === "paths")
    piece.ends.forEach((_, path) =>
      strokePath(pen, piece, path, grid.spacing * (piece.ends.length > 9 ? 1 : 3)),
    );
  else if (piece.shape === "mesh" && piece.solid.length) drawPixels(pen, grid, hillshade(heightsOf(piece)));
  else {
    const count = piece.positions.length / 3;
    const dot = grid.spacing * (count > 300 ? 1 : 4);
    for (let i = 0; i < count; i += Math.ceil(count / 2500))
      pen.fillRect(
        (piece.positions[3 * i] ?? 0) - dot / 2,
        (piece.positions[3 * i + 2] ?? 0) - dot / 2,
        dot,
        dot,
      );
  }
  return pen.canvas.toDataURL();
}

const refresh = serially(async () => {
  await sleep(PAUSE_MS);
  for (const { port } of inView) {
    const state = get();
    if (state.progress || useView.getState().isSharpening || state.isOffline || !state.checked) return;
    const signature = signatureOf(state, port);
    if (useThumbnails.getState()[port]?.signature === signature) continue;
    isReading = true;
    const url = await readPiece("thumbnails", coarsened(state.checked.subject), port, { side: SIDE })
      .then(drawThumbnail, (error: unknown) => {
        if (!(error instanceof Failure) || !error.why.diagnostics) throw error;
        return undefined;
      })
      .finally(() => (isReading = false));
    useThumbnails.setState({ [port]: { signature, url } });
  }
});

/** Until the function that it gives is called. */
export function wantThumbnail(port: string): () => void {
  const wish = { port };
  inView.add(wish);
  refresh();
  return () => inView.delete(wish);
}

export function keepThumbnails(): void {
  onChange((state) => [state.checked, !state.progress], refresh);
  useView.subscribe((now, before) => before.isSharpening && !now.isSharpening && refresh());
  onChange(
    (state) => [state.wanted],
    () => isReading && void call("stop", { lane: "thumbnails" }).catch(ignoreFailure),
  );
}
