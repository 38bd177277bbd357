// From the pointer to places on the land.
import { roundedTo } from "../model/handles";
import type { Point, Pointer, Terrain } from "../viewer";
import { camera, viewer } from "./viewer";

export function placeUnder(pointer: Pointer, terrain?: Terrain): Point | undefined {
  return viewer.placeUnder(pointer, terrain);
}

/** No finer than the pointer can aim. */
export function rounded({ x, y }: Point): Point {
  const step = camera.metersAPixel();
  return { x: roundedTo(x, step), y: roundedTo(y, step) };
}
