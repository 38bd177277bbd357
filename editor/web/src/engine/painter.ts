// Reads what the land is to show: a coarse picture first if the sharp one takes long.
import { get, onChange, set, useStore, type Wanted } from "../store";
import {
  call,
  Failure,
  ignoreFailure,
  secondsOf,
  serially,
  sleep,
  type Diagnostic,
  type Lane,
  type Subject,
} from "./api";
import { groundOf, readPiece, type LoadedOverlay, type Picture, type Samples } from "./pieces";

const COARSE_SAMPLES = 257;
/** A larger world is seen whole at this size, and in its own samples only near the camera. */
export const FINE_SAMPLES = 2049;
const PICTURE_SIDE = 1025;

/** A sharp picture that comes this soon needs no coarse one to flash by before it. */
const QUICK_MS = 400;
/** How long to hope for that, where a node has no time yet. */
const HOPE_MS = 50;
const OVERLAYS_MS = 150;
const PROGRESS_MS = 250;

/** The same graph, in a world of at most so many samples across. */
export function coarsened(subject: Subject, samples = COARSE_SAMPLES): Subject {
  const isLarger = (get().checked?.world.width ?? 0) > samples;
  return isLarger ? { ...subject, setup: { ...subject.setup, samples: String(samples) } } : subject;
}

/** The reads for one picture, one after another on a lane. What fails gives nothing. */
class Reading {
  readonly ground: Promise<Samples | undefined>;
  readonly picture: Promise<Picture | undefined>;
  readonly failures: Diagnostic[] = [];
  private isOver = false;

  constructor(
    private readonly lane: Lane,
    private readonly subject: Subject,
    private readonly wanted: Wanted,
  ) {
    this.ground = this.read(wanted.look.ground).then((piece) => piece && groundOf(piece, wanted.look));
    this.picture = this.ground
      .then((ground) => ground && this.readOverlays(ground))
      .finally(() => (this.isOver = true));
  }

  async cancel(): Promise<void> {
    if (this.isOver) return;
    this.isOver = true;
    await call("stop", { lane: this.lane });
  }

  private async read(port: string) {
    while (!this.isOver) {
      try {
        const piece = await readPiece(this.lane, this.subject, port, { side: PICTURE_SIDE });
        if (piece.times) set({ times: { ...get().times, ...piece.times } });
        return piece;
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        this.failures.push(...(error.why.diagnostics ?? []));
        if (!error.why.isStopped) break;
        // Another tab has taken the lane.
        await sleep(QUICK_MS * (1 + 4 * Math.random()));
      }
    }
    return undefined;
  }

  private async readOverlays(ground: Samples): Promise<Picture | undefined> {
    const overlays: LoadedOverlay[] = [];
    for (const overlay of this.wanted.look.overlays) {
      const piece = await this.read(overlay.port);
      if (piece) overlays.push({ ...overlay, piece });
    }
    return this.isOver ? undefined : { ground, overlays, look: this.wanted.look };
  }
}

function whenReplaced(wanted: Wanted): Promise<undefined> {
  return new Promise((resolve) => {
    const unsubscribe = useStore.subscribe((state) => {
      if (state.wanted === wanted) return;
      unsubscribe();
      resolve(undefined);
    });
  });
}

/** The marks are for the benchmark, and for a browser's profiler. */
function show(picture: Picture, mark: string): void {
  set({ picture });
  performance.mark(mark);
}

async function followProgress(wanted: Wanted, done: Promise<unknown>): Promise<void> {
  const ended = done.then(() => true);
  while (!(await Promise.race([ended, sleep(PROGRESS_MS)])) && get().wanted === wanted) {
    const progress = await call("progress", { lane: "fine" }).catch(ignoreFailure);
    if (get().progress && progress?.node) set({ progress });
  }
}

/** Even if the graph changes meanwhile, so that a drag is followed by the land. */
async function showCoarse(wanted: Wanted, replaced: Promise<undefined>, fine?: Reading): Promise<void> {
  const coarse = new Reading("coarse", coarsened(wanted.subject), wanted);
  const overtaken = fine ? [fine.ground.then(() => undefined)] : [];
  const picture = await Promise.race([coarse.picture, replaced.then(() => sleep(QUICK_MS)), ...overtaken]);
  if (picture) show(picture, "coarse");
  await coarse.cancel();
}

/** The keys of the nodes behind the last sharp picture, whose results the server still has. */
let computed = new Set<string | undefined>();

/** What the nodes that must run again took last time; or nothing if one of them has never run. */
function expectedMs({ nodes }: Wanted): number | undefined {
  const changed = [...nodes].filter(([, key]) => !computed.has(key));
  const times = changed.map(([id]) => secondsOf(get().times, id));
  const known = 1000 * times.reduce<number>((sum, each) => sum + (each ?? 0), 0);
  return known < QUICK_MS && times.includes(undefined) ? undefined : known;
}

async function paint(): Promise<void> {
  const { wanted } = get();
  if (!wanted) return set({ progress: undefined, failures: [] });
  const replaced = whenReplaced(wanted);
  const isSmall = coarsened(wanted.subject) === wanted.subject;
  const expected = get().picture ? expectedMs(wanted) : Infinity;
  const startsCoarse = !isSmall && (expected ?? 0) >= QUICK_MS;
  const patience = expected === undefined ? HOPE_MS : QUICK_MS;
  set({ progress: { node: "", fraction: 0 } });
  if (startsCoarse) await showCoarse(wanted, replaced);
  if (get().wanted !== wanted) return;

  const fine = new Reading("fine", coarsened(wanted.subject, FINE_SAMPLES), wanted);
  void followProgress(wanted, fine.picture);
  const isPrompt = startsCoarse || (await Promise.race([fine.ground.then(() => true), sleep(patience)]));
  if (!isPrompt && !isSmall) await showCoarse(wanted, replaced, fine);
  const ground = await Promise.race([fine.ground, replaced]);
  if (ground && !(await Promise.race([fine.picture, sleep(OVERLAYS_MS)]))) {
    const old = get().picture;
    const hasSameOverlays = JSON.stringify(old?.look.overlays) === JSON.stringify(wanted.look.overlays);
    show({ ground, overlays: (hasSameOverlays && old?.overlays) || [], look: wanted.look }, "heights");
  }
  const picture = await Promise.race([fine.picture, replaced]);
  if (picture) computed = new Set(wanted.nodes.values());
  if (picture) show({ ...picture, subject: wanted.subject }, "sharp");
  if (get().wanted === wanted) set({ progress: undefined, failures: fine.failures });
  await fine.cancel();
}

export function keepPainted(): void {
  onChange((state) => [state.wanted], serially(paint));
}
