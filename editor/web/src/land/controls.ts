// What the tools on the land share.
import { roundedTo } from "../model/handles";
import type { Point } from "../viewer";
import { camera } from "./viewer";

/** After the action, the keys go on to the land. */
export function onLand(action: () => void): () => void {
  return () => {
    action();
    document.querySelector<HTMLElement>(".land")?.focus();
  };
}

/** No finer than the pointer can aim. */
export function rounded({ x, y }: Point): Point {
  const step = camera.metersAPixel();
  return { x: roundedTo(x, step), y: roundedTo(y, step) };
}
