// Workers that each have an engine, and share out the calls. They share no memory, so a page needs no special headers.
import { system } from "#system";
import * as installation from "./installation.js";
import {
  pack,
  type Answer,
  type Call,
  type Culprit,
  type Opening,
  type Progress,
  type Report,
  type StopFlag,
} from "./protocol.js";
import type { Thread } from "./system/system.js";

/** Each has results of its own, so more would cost more memory than they save time. */
const MOST_WORKERS = 8;

/** For results, in all workers together. */
const MEMORY_CACHE = 2 ** 30;

/** A call that has not heeded a stop by then loses its worker. */
const PATIENCE_MS = 3000;

const MOST_TOPICS = 1 << 14;

/** Calls that wait for a certain worker, and are overtaken by one for another. */
const MOST_PASSED = 64;

export interface Job extends Omit<Call, "stop"> {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Calls with one topic go to the worker that has its results. */
  topic?: string;
}

/** A worker could not start, or had to be given up. The next call gets a new one. */
export class Crash extends Error {
  constructor(
    message: string,
    readonly culprit: Culprit = {},
  ) {
    super(message);
  }
}

function stopped(): Answer {
  return { reply: pack({ error: "stopped", isStopped: true }), outputs: new Map() };
}

/** A worker that is computing gets no messages, but it can try whether a blob is still there. */
function newStopFlag(): { flag: StopFlag; set(): void } {
  if (typeof SharedArrayBuffer === "undefined") {
    const flag = URL.createObjectURL(new Blob());
    return { flag, set: () => URL.revokeObjectURL(flag) };
  }
  const flag = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  return { flag, set: () => Atomics.store(flag, 0, 1) };
}

let compiled: Promise<WebAssembly.Module> | undefined;

function compileEngine(): Promise<WebAssembly.Module> {
  compiled ??= system.read(installation.engine).then((bytes) => WebAssembly.compile(bytes));
  return compiled.catch((error: unknown) => {
    compiled = undefined;
    throw new Crash(`the engine does not load: ${error instanceof Error ? error.message : error}`);
  });
}

class Seat {
  isBusy = false;
  private thread?: Thread;
  private listener?: (report: Report) => void;

  async run({ signal, onProgress, ...call }: Job, opening: () => Promise<Opening>): Promise<Answer> {
    const stop = signal && newStopFlag();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onAbort = () => {
      stop?.set();
      timer = setTimeout(() => this.end(), PATIENCE_MS);
    };
    try {
      if (!this.thread) {
        this.thread = system.startThread((report) => this.listener?.(report));
        await this.send(opening());
      }
      if (signal?.aborted || !this.thread) return stopped();
      signal?.addEventListener("abort", onAbort);
      return await this.send({ ...call, stop: stop?.flag }, onProgress);
    } catch (error) {
      this.end();
      throw error;
    } finally {
      signal?.removeEventListener("abort", onAbort);
      clearTimeout(timer);
      stop?.set();
      this.thread?.setBusy(false);
    }
  }

  end(): void {
    this.thread?.end();
    this.thread = undefined;
    this.listener?.({ answer: stopped() });
  }

  private send(message: Call | Promise<Opening>, onProgress?: Job["onProgress"]): Promise<Answer> {
    const { thread } = this;
    thread?.setBusy(true);
    return new Promise((resolve, reject) => {
      this.listener = (report) => {
        if ("answer" in report) resolve(report.answer);
        else if ("crash" in report) reject(new Crash(report.crash.message, report.crash));
        else onProgress?.(report.progress);
      };
      Promise.resolve(message)
        .then((ready) => thread?.post(ready))
        .catch(reject);
    });
  }
}

export interface PoolOptions {
  workers?: number;
  settings?: Opening["settings"];
  plugins?: () => Promise<Opening["plugins"]>;
}

export class Pool {
  private readonly seats: Seat[];
  private readonly seatOfTopic = new Map<string, Seat>();
  private readonly waiting = new Set<{ topic?: string; begin(seat?: Seat): void }>();

  /** A worker starts when a call finds all others busy. */
  constructor(private readonly options: PoolOptions = {}) {
    const count = options.workers ?? Math.min(system.cores, MOST_WORKERS);
    this.seats = Array.from({ length: Math.max(count, 1) }, () => new Seat());
  }

  get size(): number {
    return this.seats.length;
  }

  /** A call that is stopped is answered, and one that crashes is rejected. */
  async run(job: Job): Promise<Answer> {
    const seat = await this.turnOf(job);
    if (!seat) return stopped();
    try {
      return await seat.run(job, () => this.opening());
    } finally {
      seat.isBusy = false;
      this.shareOut();
    }
  }

  /** Stops every call, and ends the workers. */
  close(): void {
    for (const { begin } of this.waiting) begin();
    for (const seat of this.seats) seat.end();
  }

  private turnOf({ topic, signal }: Job): Promise<Seat | undefined> {
    return new Promise((resolve) => {
      const giveUp = () => turn.begin();
      const turn = {
        topic,
        begin: (seat?: Seat) => {
          this.waiting.delete(turn);
          signal?.removeEventListener("abort", giveUp);
          resolve(seat);
        },
      };
      if (signal?.aborted) return giveUp();
      signal?.addEventListener("abort", giveUp);
      this.waiting.add(turn);
      this.shareOut();
    });
  }

  /** It looks only at the first calls, so that a long queue costs no more for each. */
  private shareOut(): void {
    if (this.seatOfTopic.size > MOST_TOPICS) this.seatOfTopic.clear();
    let passed = 0;
    for (const { topic = "", begin } of this.waiting) {
      const free = this.seats.find(({ isBusy }) => !isBusy);
      if (!free || passed > MOST_PASSED) return;
      const seat = this.seatOfTopic.get(topic) ?? free;
      passed += Number(seat.isBusy);
      if (seat.isBusy) continue;
      seat.isBusy = true;
      if (topic) this.seatOfTopic.set(topic, seat);
      begin(seat);
    }
  }

  private async opening(): Promise<Opening> {
    const { settings, plugins } = this.options;
    const addresses = Object.entries(installation.addresses).map(([path, { href }]) => [path, href] as const);
    const memoryCache = settings?.memory ? 0 : Math.floor(MEMORY_CACHE / this.seats.length);
    return {
      engine: await compileEngine(),
      addresses: Object.fromEntries(addresses),
      texts: installation.texts,
      plugins: (await plugins?.()) ?? {},
      settings: { ...settings, memoryCache: settings?.memoryCache ?? memoryCache },
    };
  }
}
