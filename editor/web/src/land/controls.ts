// The pointer and the keys on the land.
import type { KeyboardEvent, PointerEvent, WheelEvent } from "react";
import type { Point } from "../model/graph";
import { roundedTo } from "../model/handles";
import { camera, moveCamera, useView } from "./viewer";

/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;
const WALK_METERS_A_SECOND = 25;
const RUN_FACTOR = 8;

const STEPS: Record<string, [right: number, ahead: number]> = {
  KeyW: [0, 1],
  KeyS: [0, -1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

export function stepOf(code: string): [number, number] | undefined {
  return STEPS[code];
}

interface Pointer {
  clientX: number;
  clientY: number;
}

export function placeUnder(
  { clientX, clientY }: Pointer,
  terrain = useView.getState().terrain,
): Point | undefined {
  const box = document.querySelector(".land canvas")?.getBoundingClientRect();
  return terrain && box && camera.pick(terrain, { x: clientX - box.left, y: clientY - box.top });
}

/** No finer than the pointer can aim. */
export function rounded({ x, y }: Point): Point {
  const step = camera.metersAPixel();
  return { x: roundedTo(x, step), y: roundedTo(y, step) };
}

/** Follows a press until it ends, or Escape cancels it. */
export function follow(
  press: PointerEvent,
  onMove: (now: globalThis.PointerEvent, right: number, down: number) => void,
  { onClick, onCancel }: { onClick?: () => void; onCancel?: () => void } = {},
): void {
  const ended = new AbortController();
  let last: Pointer = { clientX: press.clientX, clientY: press.clientY };
  let hasMoved = false;
  const move = (now: globalThis.PointerEvent) => {
    const [right, down] = [now.clientX - last.clientX, now.clientY - last.clientY];
    hasMoved ||= Math.hypot(right, down) >= CLICK_PIXELS;
    if (!hasMoved) return;
    last = now;
    onMove(now, right, down);
  };
  const end = ({ type }: Event) => {
    ended.abort();
    if (!hasMoved && type === "pointerup") onClick?.();
  };
  const cancel = (event: globalThis.KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    ended.abort();
    onCancel?.();
  };
  addEventListener("keydown", cancel, { signal: ended.signal, capture: true });
  addEventListener("pointermove", move, { signal: ended.signal });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, { signal: ended.signal });
}

export function dragCamera(press: PointerEvent, onClick: () => void): void {
  const pans = camera.mode === "map" || (camera.mode === "orbit" && (press.button !== 0 || press.shiftKey));
  const drag = (_: unknown, right: number, down: number) =>
    moveCamera(() => {
      const foreshortening =
        camera.mode === "map" ? 1 : Math.max(Math.sin((camera.tilt * Math.PI) / 180), 0.25);
      if (pans) camera.move(-right * camera.metersAPixel(), (down * camera.metersAPixel()) / foreshortening);
      else if (camera.mode === "walk") camera.turn(-right / 8, -down / 8);
      else camera.turn(right / 4, down / 4);
    });
  follow(press, drag, press.button === 0 ? { onClick } : {});
}

export function turnWheel(event: WheelEvent): void {
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
  moveCamera((terrain) =>
    camera.mode === "walk"
      ? camera.move(0, -pixels / 5)
      : camera.zoom(terrain, Math.exp(pixels / 600), placeUnder(event)),
  );
}

const held = new Set<string>();
let isRunning = false;
let isWalking = false;

function walk(before: number): void {
  isWalking = true;
  requestAnimationFrame(() => {
    const now = performance.now();
    const seconds = Math.min(now - before, 250) / 1000;
    const meters = WALK_METERS_A_SECOND * (isRunning ? RUN_FACTOR : 1) * seconds;
    for (const code of held) {
      const [right = 0, ahead = 0] = STEPS[code] ?? [];
      moveCamera(() =>
        code.startsWith("Arrow") && right
          ? camera.turn(right * 90 * seconds, 0)
          : camera.move(right * meters, ahead * meters),
      );
    }
    isWalking = held.size > 0;
    if (isWalking) walk(now);
  });
}

export function pressKey(event: KeyboardEvent): void {
  const step = STEPS[event.code];
  const zoom = { "+": 0.8, "=": 0.8, "-": 1.25 }[event.key];
  isRunning = event.shiftKey;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (step && camera.mode === "walk") {
    held.add(event.code);
    if (!isWalking) walk(performance.now());
  } else if (step && event.code.startsWith("Arrow")) {
    const [right, ahead] = step;
    const pans = event.shiftKey || camera.mode === "map";
    moveCamera(() =>
      pans
        ? camera.move((right * camera.span) / 10, (ahead * camera.span) / 10)
        : camera.turn(-right * 10, ahead * 5),
    );
  } else if (zoom) {
    moveCamera((terrain) => camera.zoom(terrain, zoom));
  } else {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
}

export function releaseKey(event?: KeyboardEvent): void {
  isRunning = event?.shiftKey ?? false;
  if (event) held.delete(event.code);
  else held.clear();
}
