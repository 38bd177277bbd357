// Lines and rings on the ground.
import type { Point } from "../model/graph";
import type { Terrain } from "../viewer";
import { camera } from "./viewer";

const CIRCLE_POINTS = 96;

export function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

export function around({ x, y }: Point, meters: number, degrees: number): Point {
  return {
    x: x + meters * Math.sin((degrees * Math.PI) / 180),
    y: y - meters * Math.cos((degrees * Math.PI) / 180),
  };
}

export function ringOf(center: Point, radius: number): Point[] {
  return Array.from({ length: CIRCLE_POINTS + 1 }, (_, i) =>
    around(center, radius, (360 * i) / CIRCLE_POINTS),
  );
}

/** A line that follows the ground. */
export function Draped({
  terrain,
  points,
  className = "",
}: {
  terrain: Terrain;
  points: readonly Point[];
  className?: string;
}) {
  const parts = Math.ceil(CIRCLE_POINTS / points.length);
  const dense = points.flatMap((to, i) =>
    i ? Array.from({ length: parts }, (_, k) => between(points[i - 1] ?? to, to, (k + 1) / parts)) : [to],
  );
  const pixels = dense.map((at) => camera.project(terrain, at));
  const outline = (shown: (Point | undefined)[]) =>
    shown
      .map((at, i) => (at ? `${shown[i - 1] ? "L" : "M"}${at.x.toFixed(1)} ${at.y.toFixed(1)}` : ""))
      .join("");
  const visible = outline(dense.map((at, i) => (camera.isHidden(terrain, at) ? undefined : pixels[i])));
  return (
    <g className={`draped ${className}`}>
      <path d={visible} />
      <path d={visible} />
      <path d={outline(pixels)} className="behind" />
    </g>
  );
}
