// The page's one viewer, and what React needs to know of it.
import { create } from "zustand";
import { ignoreFailure } from "../engine/api";
import { get, onChange } from "../store";
import { Viewer, type Source, type Terrain } from "../viewer";

export const viewer = new Viewer(document.createElement("canvas"), { listens: false });
export const { camera } = viewer;

/** `moves` counts the camera's, for what is drawn over the land. */
export const useView = create<{ terrain?: Terrain; moves: number; isSharpening?: boolean }>(() => ({
  moves: 0,
}));

/** React hears of windows that come no more often than this, since it would delay the next. */
const PUBLISHING_MS = 200;

let later: ReturnType<typeof setTimeout> | undefined;
let shown: Source | undefined;
let waiting: { phase: number; resolve: (isReached: boolean) => void }[] = [];

function publish(): void {
  clearTimeout(later);
  later = undefined;
  // Handles keep to the last land while that of another grid is on its way.
  useView.setState(({ terrain, moves }) => ({
    terrain: get().picture && (viewer.terrain ?? terrain),
    moves: moves + 1,
    isSharpening: !!shown && !viewer.isSettled,
  }));
}

function takeChange(hasMoved: boolean): void {
  const { phase } = viewer.landscape;
  for (const each of waiting) if (each.phase <= phase) each.resolve(true);
  waiting = waiting.filter((each) => each.phase > phase);
  if (hasMoved || viewer.isSettled || !useView.getState().isSharpening) publish();
  else later ??= setTimeout(publish, PUBLISHING_MS);
}

export function showSource(source: Source): void {
  if (source === shown) return;
  for (const { resolve } of waiting.splice(0)) resolve(false);
  shown = source;
  viewer.show(source, get().trail[0]?.path);
}

/** Gives false if another source is shown before this one has come so far. */
export function reached(phase: number): Promise<boolean> {
  return viewer.landscape.phase >= phase
    ? Promise.resolve(true)
    : new Promise((resolve) => waiting.push({ phase, resolve }));
}

viewer.onChange = takeChange;
// A source tells of its own failures.
viewer.landscape.onError = ignoreFailure;
onChange((state) => [state.picture], publish);
