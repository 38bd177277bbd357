// Gives the land a source of windows for each new look: a draft's first, if the true heights take long.
import { reached, showSource } from "../land/viewer";
import { get, notify, onChange, set, until, type Wanted } from "../store";
import { Phase, type Piece, type Source, type Window } from "../viewer";
import {
  call,
  connection,
  Failure,
  ignoreFailure,
  secondsOf,
  serially,
  sleep,
  type Subject,
  type Times,
} from "./api";
import { readPiece } from "./pieces";

const DRAFT_SAMPLES = 257;

/** Heights that come this soon need no draft to flash by before them. */
const QUICK_MS = 400;
/** How long to hope for that, where a node has no time yet. */
const HOPE_MS = 150;
const PROGRESS_MS = 250;
/** The engine refuses so coarse a level at once, if it would have to average all below it. */
const PROBED_LEVEL = 16;

/** The store gets them once the ground is sharp, since each change of it costs a frame. */
let times: Times = {};

/** The same graph, in a world of few samples. An endless world's chunk is no measure of its cost. */
export function coarsened(subject: Subject): Subject {
  const { width = 0, isEndless } = get().checked?.world ?? {};
  const isLarger = width > DRAFT_SAMPLES && !isEndless;
  return isLarger ? { ...subject, setup: { ...subject.setup, samples: String(DRAFT_SAMPLES) } } : subject;
}

/** The windows of one look, from the graph itself on the lane "fine" or from its draft on "coarse". */
class Reading implements Source {
  readonly grid: Source["grid"];
  readonly isEndless: boolean;
  readonly ground?: string;
  readonly overlays: Source["overlays"];
  readonly style: Source["style"];
  readonly finestLevel: number;
  readonly readsAtOnce = connection.backend?.readsAtOnce;
  readonly joinsWindows = connection.backend?.joinsWindows;
  /** Ends with the first window of the ground, whether that came or not. */
  firstWindow?: Promise<unknown>;
  hasFailed = false;
  private readonly subject: Subject;
  private readonly turn = Math.random().toString(36);
  private readonly timed = new Set<string>();

  constructor(
    private readonly lane: "coarse" | "fine",
    private readonly wanted: Wanted,
    hasLevels = true,
  ) {
    const { grid, ground, overlays, settings } = wanted.look;
    const shrinking = ((get().checked?.world.width ?? 0) - 1) / (DRAFT_SAMPLES - 1);
    [this.grid, this.isEndless, this.ground, this.overlays] = [
      grid,
      !!grid.isEndless && hasLevels,
      ground,
      overlays,
    ];
    this.style = { ...settings, stops: get().start?.palettes[settings.palette] };
    this.subject = lane === "fine" ? wanted.subject : coarsened(wanted.subject);
    this.finestLevel = lane === "fine" ? 0 : Math.max(Math.round(Math.log2(shrinking)), 1);
  }

  keyOf(port: string): string {
    return `${this.lane} ${this.wanted.signatures.get(port)}`;
  }

  read(port: string, window: Window, signal: AbortSignal): Promise<Piece> {
    const piece = this.insist(port, window, signal);
    this.firstWindow ??= piece.catch(() => undefined);
    return piece;
  }

  private async insist(port: string, grid: Window, signal: AbortSignal): Promise<Piece> {
    const wantsTimes = this.lane === "fine" && !this.timed.has(port);
    this.timed.add(port);
    for (let pause = 0; ; pause = QUICK_MS * (1 + 4 * Math.random())) {
      try {
        const piece = await readPiece(this.lane, this.subject, port, { grid, turn: this.turn, wantsTimes });
        if (piece.times) times = { ...times, ...piece.times };
        if (piece.times && !get().progress) set({ times });
        return piece;
      } catch (error) {
        if (!(error instanceof Failure) || signal.aborted) throw error;
        if (!error.why.isStopped) throw this.noted(error, port);
        // Another tab has taken the lane, or a late call of the look before.
        await sleep(pause);
        signal.throwIfAborted();
      }
    }
  }

  private noted(failure: Failure, port: string): Failure {
    this.hasFailed ||= port === this.ground;
    if (this.lane === "fine" && get().wanted === this.wanted)
      set({ failures: [...get().failures, ...(failure.why.diagnostics ?? [])] });
    return failure;
  }
}

/** Gives whether it has come so far. The marks are for the benchmarks, and for a browser's profiler. */
async function arrives(reading: Reading, phase: number, mark: string): Promise<boolean> {
  const isThere = (await reached(phase)) && !reading.hasFailed;
  if (isThere) performance.mark(mark);
  return isThere;
}

async function followProgress(wanted: Wanted): Promise<void> {
  for (await sleep(PROGRESS_MS); get().progress && get().wanted === wanted; await sleep(PROGRESS_MS)) {
    const progress = await call("progress", { lane: "fine" }).catch(ignoreFailure);
    if (get().progress && progress?.node) set({ progress });
  }
}

/** Its heights are shown even if the graph changes meanwhile, so that a drag is followed by the land. */
async function showDraft(
  wanted: Wanted,
  replaced: Promise<unknown>,
  overtaken: Promise<unknown>,
): Promise<void> {
  const draft = new Reading("coarse", wanted);
  showSource(draft);
  const heights = arrives(draft, Phase.heights, "coarse").then(
    (isThere) => isThere && set({ picture: wanted.look }),
  );
  const givenUp = replaced.then(() => Promise.race([heights, sleep(QUICK_MS)]));
  await Promise.race([reached(Phase.sharp), givenUp, overtaken]);
  void call("stop", { lane: "coarse" }).catch(ignoreFailure);
}

/** The keys of the nodes behind the last true heights, whose results the server still has. */
let computed = new Set<string | undefined>();

/** What the nodes that must run again took last time; or nothing if one of them has never run. */
function expectedMs({ nodes }: Wanted): number | undefined {
  const changed = [...nodes].filter(([, key]) => !computed.has(key));
  const seconds = changed.map(([id]) => secondsOf(times, id));
  const known = 1000 * seconds.reduce<number>((sum, each) => sum + (each ?? 0), 0);
  return known < QUICK_MS && seconds.includes(undefined) ? undefined : known;
}

/** Of an endless world that lacks them, the way to the horizon would take hours. */
async function hasLevels({ look: { ground, grid }, subject }: Wanted): Promise<boolean> {
  const far = { ...grid, width: 2, height: 2, spacing: grid.spacing * 2 ** PROBED_LEVEL };
  try {
    if (ground) await readPiece("coarse", subject, ground, { grid: far });
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return !error.why.diagnostics?.some(({ message }) => message.includes("limited to level"));
  }
}

/** Whether the last endless world lacked levels, so that the next is asked before it is shown. */
let wasChunk = false;

/** Gives the world's first chunk in its place, if that is all that can be shown. */
async function endlessOrChunk(
  endless: Reading,
  wanted: Wanted,
  replaced: Promise<unknown>,
): Promise<Reading> {
  if (!wasChunk) showSource(endless);
  if (!wasChunk && (await Promise.race([reached(Phase.heights), sleep(QUICK_MS)]))) return endless;
  const isChunk = (await Promise.race([hasLevels(wanted), replaced])) === false;
  if (isChunk && !wasChunk)
    notify("Only the first chunk is shown, since a node cannot be read on coarse levels");
  if (get().wanted === wanted) wasChunk = isChunk;
  return wasChunk ? new Reading("fine", wanted, false) : endless;
}

async function paint(): Promise<void> {
  const { wanted } = get();
  set({ progress: wanted && { node: "", fraction: 0 }, ...(get().failures.length && { failures: [] }) });
  if (!wanted) return;
  if (!get().picture) times = {};
  const replaced = until((state) => state.wanted !== wanted);
  const hasDraft = coarsened(wanted.subject) !== wanted.subject;
  const expected = expectedMs(wanted);
  let fine = new Reading("fine", wanted);
  void followProgress(wanted);
  if (fine.isEndless) {
    fine = await endlessOrChunk(fine, wanted, replaced);
  } else if (hasDraft && (expected ?? 0) >= QUICK_MS) {
    void call("stop", { lane: "fine" }).catch(ignoreFailure);
    await showDraft(wanted, replaced, new Promise(() => undefined));
  } else if (hasDraft) {
    showSource(fine);
    const isPrompt = await Promise.race([
      reached(Phase.heights),
      sleep(expected === undefined ? HOPE_MS : QUICK_MS),
    ]);
    // The engine goes on with the true heights meanwhile.
    if (!isPrompt && fine.firstWindow) await showDraft(wanted, replaced, fine.firstWindow);
  }
  if (hasDraft && get().wanted !== wanted) return;

  showSource(fine);
  const heights = arrives(fine, Phase.heights, "heights");
  const hasHeights = await Promise.race([
    heights,
    replaced.then(() => (hasDraft ? undefined : sleep(QUICK_MS))),
  ]);
  if (hasHeights) computed = new Set(wanted.nodes.values());
  const show = () => hasHeights && get().wanted && set({ picture: wanted.look });
  if (!get().picture) show();
  await Promise.race([arrives(fine, Phase.ground, "ground"), replaced]);
  show();
  if (get().wanted !== wanted) return;
  set({ progress: undefined, times });
  void arrives(fine, Phase.sharp, "sharp");
}

export function keepPainted(): void {
  onChange((state) => [state.wanted], serially(paint));
}
