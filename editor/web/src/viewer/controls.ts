// The pointer and the keys on the land.
import type { Viewer } from "./viewer";

/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;
const WALK_METERS_A_SECOND = 12;
/** A flier covers so many of its heights in a second, and climbs by this factor. */
const HEIGHTS_A_SECOND = 1.5;
const CLIMB_A_SECOND = 6;
const RUN_FACTOR = 8;
const CLIMBS: Record<string, number> = { KeyE: 1, PageUp: 1, KeyQ: -1, PageDown: -1 };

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

export type Pointer = Pick<PointerEvent, "clientX" | "clientY">;

/** Follows a press until it ends, or Escape cancels it. */
export function follow(
  press: Pointer,
  onMove: (now: PointerEvent, right: number, down: number) => void,
  { onClick, onCancel }: { onClick?: () => void; onCancel?: () => void } = {},
): void {
  const ended = new AbortController();
  let last: Pointer = { clientX: press.clientX, clientY: press.clientY };
  let hasMoved = false;
  const move = (now: PointerEvent) => {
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
  const cancel = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    ended.abort();
    onCancel?.();
  };
  addEventListener("keydown", cancel, { signal: ended.signal, capture: true });
  addEventListener("pointermove", move, { signal: ended.signal });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, { signal: ended.signal });
}

export class Controls {
  private readonly held = new Set<string>();
  private isRunning = false;
  private isWalking = false;

  constructor(private readonly viewer: Viewer) {}

  /** Takes an element's events until the signal ends. */
  listen(element: HTMLElement, signal: AbortSignal): void {
    element.tabIndex = Math.max(element.tabIndex, 0);
    element.style.touchAction = "none";
    element.addEventListener("pointerdown", (event) => this.press(event), { signal });
    element.addEventListener("wheel", (event) => (event.preventDefault(), this.turnWheel(event)), {
      signal,
      passive: false,
    });
    element.addEventListener("dblclick", (event) => this.viewer.goTo(this.viewer.placeUnder(event)), {
      signal,
    });
    element.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    element.addEventListener("keydown", (event) => this.pressKey(event) && event.preventDefault(), {
      signal,
    });
    element.addEventListener("keyup", (event) => this.releaseKey(event), { signal });
    element.addEventListener("blur", () => this.releaseKey(), { signal });
    signal.addEventListener("abort", () => this.releaseKey());
  }

  press(press: PointerEvent, onClick?: () => void): void {
    const { camera } = this.viewer;
    const pans = camera.mode === "map" || (camera.mode === "orbit" && (press.button !== 0 || press.shiftKey));
    const drag = (_: unknown, right: number, down: number) =>
      this.viewer.moveCamera(() => {
        const foreshortening =
          camera.mode === "map" ? 1 : Math.max(Math.sin((camera.tilt * Math.PI) / 180), 0.25);
        if (pans)
          camera.move(-right * camera.metersAPixel(), (down * camera.metersAPixel()) / foreshortening);
        else if (camera.mode === "walk") camera.turn(-right / 8, -down / 8);
        else camera.turn(right / 4, down / 4);
      });
    follow(press, drag, press.button === 0 ? { onClick } : {});
  }

  turnWheel(event: WheelEvent): void {
    const { camera } = this.viewer;
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.viewer.moveCamera((terrain) =>
      camera.mode === "walk"
        ? camera.move(0, (-pixels / 100) * this.metersASecond())
        : camera.zoom(terrain, Math.exp(pixels / 600), this.viewer.placeUnder(event)),
    );
  }

  private metersASecond(): number {
    return Math.max(WALK_METERS_A_SECOND, HEIGHTS_A_SECOND * this.viewer.camera.eyeHeight);
  }

  private walk(before: number): void {
    const { camera } = this.viewer;
    this.isWalking = true;
    requestAnimationFrame(() => {
      const now = performance.now();
      const seconds = Math.min(now - before, 250) / 1000;
      const meters = this.metersASecond() * (this.isRunning ? RUN_FACTOR : 1) * seconds;
      this.viewer.moveCamera(() => {
        for (const code of this.held) {
          const [right = 0, ahead = 0] = STEPS[code] ?? [];
          camera.climb(CLIMB_A_SECOND ** ((CLIMBS[code] ?? 0) * seconds));
          if (code.startsWith("Arrow") && right) camera.turn(right * 90 * seconds, 0);
          else camera.move(right * meters, ahead * meters);
        }
      });
      this.isWalking = this.held.size > 0;
      if (this.isWalking) this.walk(now);
    });
  }

  /** Gives whether the key was one of the view's. */
  pressKey(event: KeyboardEvent): boolean {
    const { camera } = this.viewer;
    const step = STEPS[event.code];
    const zoom = { "+": 0.8, "=": 0.8, "-": 1.25 }[event.key];
    this.isRunning = event.shiftKey;
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    if ((step ?? CLIMBS[event.code]) && camera.mode === "walk") {
      this.held.add(event.code);
      if (!this.isWalking) this.walk(performance.now());
    } else if (step && event.code.startsWith("Arrow")) {
      const [right, ahead] = step;
      const pans = event.shiftKey || camera.mode === "map";
      this.viewer.moveCamera(() =>
        pans
          ? camera.move((right * camera.span) / 10, (ahead * camera.span) / 10)
          : camera.turn(-right * 10, ahead * 5),
      );
    } else if (zoom) {
      this.viewer.moveCamera((terrain) => camera.zoom(terrain, zoom));
    } else {
      return false;
    }
    return true;
  }

  releaseKey(event?: KeyboardEvent): void {
    this.isRunning = event?.shiftKey ?? false;
    if (event) this.held.delete(event.code);
    else this.held.clear();
  }
}
