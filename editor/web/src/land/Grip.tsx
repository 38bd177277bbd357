// A dot on the land that can be dragged, or moved by keys.
import type { KeyboardEvent, PointerEvent } from "react";
import type { Point } from "../model/graph";
import { notify } from "../store";
import { Drag } from "../text/editor";
import { follow, stepOf, type Terrain } from "../viewer";
import { rounded } from "./controls";
import { camera, viewer } from "./viewer";

interface GripProps {
  terrain: Terrain;
  at: Point;
  label: string;
  shape?: "point" | "minor" | "ghost";
  isLocked?: boolean;
  onMove: (to: Point, drag?: Drag) => void;
  onRemove?: () => void;
}

export function Grip({ terrain, at, label, shape = "point", isLocked, onMove, onRemove }: GripProps) {
  const pixel = camera.project(terrain, at);
  const press = (event: PointerEvent) => {
    if (event.button !== 0) return;
    event.stopPropagation();
    if (isLocked) return notify(`An expression sets ${label}; change that in the form`);
    const drag = new Drag();
    // The land changes under a handle that shapes it, so the drag keeps to the ground that it began on.
    follow(
      event,
      (now) => {
        const to = viewer.placeUnder(now, terrain);
        if (to) onMove(rounded(to), drag);
      },
      { onCancel: drag.cancel },
    );
  };
  const key = (event: KeyboardEvent) => {
    const step = event.code.startsWith("Arrow") ? stepOf(event.code) : undefined;
    const removes = onRemove && (event.key === "Delete" || event.key === "Backspace");
    if (!step && !removes) return;
    event.stopPropagation();
    const meters = camera.metersAPixel() * (event.shiftKey ? 30 : 4);
    if (step) onMove(rounded({ x: at.x + step[0] * meters, y: at.y - step[1] * meters }));
    else onRemove?.();
  };
  return (
    pixel && (
      <g
        className={`grip ${shape} ${isLocked ? "locked" : ""}`}
        transform={`translate(${pixel.x} ${pixel.y})`}
        role="button"
        aria-label={label}
        tabIndex={shape === "ghost" ? undefined : 0}
        onPointerDown={press}
        onKeyDown={key}
        onDoubleClick={(event) => (event.stopPropagation(), onRemove?.())}
      >
        <circle r={13} />
        <circle r={{ point: 6.5, minor: 5, ghost: 3.5 }[shape]} />
        <text x={13} y={-9}>
          {label}
        </text>
      </g>
    )
  );
}
