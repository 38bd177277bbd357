// Calls on the engine, wherever that runs. Each way goes a line of JSON, and then bytes.
import type { Diagnostic } from "../../../../bindings/javascript/src/diagnostics";
import { pack, unpack, type Bytes, type Progress } from "../../../../bindings/javascript/src/protocol";
import type { Format } from "../model/encoding";
import type { Grid, PortFacts } from "../model/look";
import type { Pieces } from "../model/params";
import type { SentTable } from "../model/tables";
import type { SentPiece } from "./pieces";

export type Lane = "check" | "coarse" | "fine" | "thumbnails" | "trial" | "build";

export interface Setup {
  file: string;
  defines: Record<string, string>;
  seed: string | null;
  samples: string | null;
  /** Unsaved texts, by path. */
  subGraphs: Record<string, string>;
  /** The ids of nodes that must not run. */
  off: string[];
}

/** What a call on a lane is about. */
export interface Subject {
  setup: Setup;
  bytes: Bytes;
}

export type { Bytes, Diagnostic, Progress };

export interface Start extends Pick<Setup, "defines" | "seed" | "samples"> {
  file: string | null;
  folder: string;
  output: string;
  types: SentTable[];
  keywords: SentTable[];
  palettes: Record<string, [number, number, number][]>;
  ownGraphs: string[];
  sharedGraphs: string[];
  examples: string[];
}

export interface Checked {
  world: Grid;
  seaLevel?: number;
  inputs: string[];
  diagnostics: Diagnostic[];
  ports: Record<string, PortFacts>;
  /** Of each node that is on, by its whole id. */
  nodeTypes: Record<string, string>;
  subGraphs: (SentTable | null)[];
  /** For each level, what its expressions come to. */
  values: Record<string, string>[];
  pieces: Pieces;
}

export type Times = Record<string, number>;

/** A sub-graph's are those of all its nodes. */
export function secondsOf(times: Times, id: string): number | undefined {
  const parts = Object.keys(times).filter(
    (each) => each.startsWith(id) && /^$|^[/[]/.test(each.slice(id.length)),
  );
  return parts.length ? parts.reduce((sum, each) => sum + (times[each] ?? 0), 0) : undefined;
}

export interface Built {
  files: { name: string; size: number }[];
  diagnostics: Diagnostic[];
  times: Times;
}

/** One of the files whose bytes follow a reply. */
interface Sent {
  length: number;
  encoding: Format["encoding"];
}

interface Replies {
  start: Start;
  load: Sent & {
    path: string;
    version: string;
    isEditable: boolean;
    drafts: (Sent & { tab: string; version: string | null; secondsLater: number })[];
  };
  save: { version: string };
  draft: object;
  stamp: { stamps: string[]; crash?: { number: number; node: string; message: string } };
  check: Checked;
  read: SentPiece;
  build: Built;
  stop: object;
  progress: Progress & { file: string };
  names: { pieces: Pieces };
  files: { names: string[] };
  store: object;
  pin: { file: string };
}

export type CallName = keyof Replies;

interface Refused {
  error?: string;
  diagnostics?: Diagnostic[];
  isStopped?: boolean;
  isConflict?: boolean;
}

export class Failure extends Error {
  constructor(readonly why: Refused) {
    super(why.error);
  }
}

export function causeOf({ why, message }: Failure): string {
  return why.diagnostics?.findLast(({ severity }) => severity === "error")?.message ?? message;
}

/** All that the page asks of the world outside it. */
export interface Backend {
  /** Takes and gives what `answer_call` of editor/server does, or rejects with a Failure. */
  exchange(name: CallName, request: Bytes): Promise<Bytes>;
  /** After a build that went well. */
  deliver?(built: Built): Promise<void>;
  /** How many windows it can compute side by side, if the viewer's default does not suit. */
  readonly readsAtOnce?: number;
  /** Whether all windows share their results, so that one can stand for several. */
  readonly joinsWindows?: boolean;
}

/** `onLost` is called whenever the backend does not answer. */
export const connection: { backend?: Backend; onLost?: () => void } = {};

export async function call<Name extends CallName>(
  name: Name,
  fields: object = {},
  bytes?: Bytes,
): Promise<Replies[Name] & { bytes: Bytes }> {
  if (!connection.backend) throw new Error("the page has no backend");
  const reply = unpack<Replies[Name] & Refused>(await connection.backend.exchange(name, pack(fields, bytes)));
  if (reply.error) throw new Failure(reply);
  return reply;
}

export function callOn<Name extends CallName>(name: Name, lane: Lane, subject: Subject, fields: object = {}) {
  return call(name, { lane, setup: subject.setup, ...fields }, subject.bytes);
}

/** For a call whose failure is told in another way, or does not matter. */
export function ignoreFailure(error: unknown): undefined {
  if (!(error instanceof Failure)) throw error;
}

export function sleep(milliseconds: number): Promise<undefined> {
  return new Promise((resolve) => setTimeout(() => resolve(undefined), milliseconds));
}

/** Gives a function that starts each work when that before it has ended. */
export function takingTurns(): <T>(work: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const turn = last.then(work);
    last = turn.catch(() => undefined);
    return turn;
  };
}

/** Gives a function that asks for `work`. However often it is asked meanwhile, the work runs once more. */
export function serially(work: () => Promise<void>): () => void {
  let isWanted = false;
  let isRunning = false;
  const run = async () => {
    isRunning = true;
    try {
      await Promise.resolve();
      while (isWanted) {
        isWanted = false;
        await work().catch(ignoreFailure);
      }
    } finally {
      isRunning = false;
    }
  };
  return () => {
    isWanted = true;
    if (!isRunning) void run();
  };
}
