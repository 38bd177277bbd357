// A drag that paints, and the ring that shows where.
import type { PointerEvent } from "react";
import { create } from "zustand";
import { edit, select } from "../../actions";
import type { Point } from "../../model/graph";
import {
  addStroke,
  changeLastStroke,
  paintedPort,
  strokeValues,
  type Brush,
  type Dab,
  type Mode,
} from "../../model/painting";
import { documentAt, get, until, useStore } from "../../store";
import { Drag } from "../../text/editor";
import type { Terrain } from "../../viewer";
import { Draped, ringOf } from "../Draped";
import { camera, useView, viewer } from "../viewer";
import { aimOf, modeOf, modesOf, showPainted } from "./brush";

const ERASER_BUTTON = 5;
const OPPOSITES: Partial<Record<Mode, Mode>> = {
  raise: "lower",
  lower: "raise",
  paint: "erase",
  erase: "paint",
  smooth: "roughen",
  roughen: "smooth",
};

const useTrail = create<{ trail: readonly Point[] }>(() => ({ trail: [] }));

/** It is written while it is drawn, whenever the land has caught up, and all of that is one step to undo. */
class Stroke {
  readonly drag = new Drag();
  private readonly dabs: Dab[] = [];
  /** The brush that holds it, and the text that it left; null once it cannot go on. */
  private written?: { id: string; text?: string } | null;

  constructor(private readonly brush: Brush) {}

  extend(event: PointerEvent | globalThis.PointerEvent): void {
    const at = viewer.placeUnder(event);
    if (!at) return;
    this.skipHidden(at);
    this.dabs.push({ ...at, pressure: event.pointerType === "pen" ? event.pressure : 1 });
    useTrail.setState({ trail: [...this.dabs] });
  }

  /** The pointer leaps over a crest to the land beyond, and the valley between gets no paint. */
  private skipHidden(to: Point): void {
    const [from, { terrain }] = [this.dabs.at(-1), useView.getState()];
    if (!from || !terrain) return;
    const margin = this.brush.radius / Math.hypot(to.x - from.x, to.y - from.y);
    const along = (share: number) => ({
      x: from.x + (to.x - from.x) * share,
      y: from.y + (to.y - from.y) * share,
      pressure: 0,
    });
    if (margin < 0.5 && camera.isHidden(terrain, along(0.5)))
      this.dabs.push(along(margin), along(1 - margin));
  }

  write(): void {
    const { written } = this;
    if (written === null || !this.dabs.length || (written && written.text !== documentAt(get())?.text))
      return;
    const values = strokeValues(this.dabs, this.brush);
    const aim = aimOf(get());
    let [id, isPort] = [written?.id, false];
    const isMade = edit((graph) => {
      if (id) return changeLastStroke(graph, id, values);
      const added = addStroke(graph, aim, values);
      [id, isPort] = [added.id, !!paintedPort(graph, aim)];
      return added.splices;
    }, this.drag);
    this.written = isMade && id ? { id, text: documentAt(get())?.text } : null;
    if (isPort && id) select([id]);
  }

  /** Where a new one goes depends on what the check finds. */
  async finish(): Promise<void> {
    while (this.written === undefined && get().isChecking) await until(({ isChecking }) => !isChecking);
    this.write();
  }
}

/** Gives whether the press paints. With Shift, Alt or another button it is the camera's. */
export function paintFrom(press: PointerEvent): boolean {
  const { brush } = get();
  if (!brush || press.shiftKey || press.altKey || (press.button && press.button !== ERASER_BUTTON))
    return false;
  showPainted();
  const mode = modeOf(get());
  const opposite = press.ctrlKey || press.metaKey || press.button ? OPPOSITES[mode] : undefined;
  const stroke = new Stroke({ ...brush, mode: modesOf(get()).find((each) => each === opposite) ?? mode });
  const ended = new AbortController();
  const { signal } = ended;
  signal.addEventListener("abort", () => useTrail.setState({ trail: [] }));
  const move = (event: globalThis.PointerEvent) => {
    if (event.pointerId !== press.pointerId) return;
    stroke.extend(event);
    if (!get().isChecking && !get().progress) stroke.write();
  };
  const lift = () => (ended.abort(), void stroke.finish());
  const cancel = (event: Event) => {
    if (event instanceof KeyboardEvent && event.key !== "Escape") return;
    event.stopPropagation();
    ended.abort();
    stroke.drag.cancel();
  };
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", lift, { signal });
  for (const type of ["keydown", "pointercancel"]) addEventListener(type, cancel, { signal, capture: true });
  stroke.extend(press);
  return true;
}

export function Painting({ terrain, cursor }: { terrain: Terrain; cursor?: Point }) {
  const radius = useStore((state) => state.brush?.radius ?? 0);
  const { trail } = useTrail();
  return (
    <>
      <Draped terrain={terrain} points={trail} className="stroke" />
      {cursor && <Draped terrain={terrain} points={ringOf(cursor, radius)} className="ring" />}
    </>
  );
}
