// What passes between a worker and the thread that started it.

export type Bytes = Uint8Array<ArrayBuffer>;

/** Holds the installation, and all else that is in memory when Node's disk is mounted. engine.mk names it too. */
export const HOME = "/.orograph";

/** What a call writes here comes back with its answer. */
export const OUTPUT_FOLDER = `${HOME}/out`;

/** A worker's first message. */
export interface Opening {
  engine: WebAssembly.Module;
  addresses: Record<string, string>;
  texts: Record<string, string>;
  /** Those of third parties, by their files' names. */
  plugins: Record<string, Bytes>;
  /** For open_context of engine/main.c. */
  settings: { memory?: number; memoryCache?: number; includes?: string[]; folder?: string };
}

export interface StoredFile {
  blob: Blob;
  /** When it was written, in milliseconds. It differs whenever the contents may. */
  stamp: number;
}

export function storedFile(contents: BlobPart): StoredFile {
  return { blob: new Blob([contents]), stamp: Date.now() + Math.random() };
}

/** A call's current folder: in memory, with just these files; or without any, on Node's disk. */
export interface Folder {
  path: string;
  files?: ReadonlyMap<string, StoredFile>;
}

/** Null for a file that has gone. */
export type Changes = Map<string, StoredFile | null>;

/** Memory that is set to 1, or else the address of a blob that is revoked. */
export type StopFlag = Int32Array | string;

export interface Call {
  name: string;
  /** A line of JSON, and then bytes. */
  request: Bytes;
  folder?: Folder;
  wantsChanges?: boolean;
  /** Of a call that computes. */
  lane?: string;
  stop?: StopFlag;
}

export interface Answer {
  reply: Bytes;
  outputs: Map<string, Bytes>;
  changes?: Changes;
}

export interface Progress {
  /** The id of the node that is at work. */
  node: string;
  /** Of the whole call, in 0..1. */
  fraction: number;
}

/** What was running when a worker had to be given up. */
export interface Culprit {
  node?: string | null;
  title?: string | null;
  file?: string | null;
  line?: number;
}

export type Report = { answer: Answer } | { progress: Progress } | { crash: Culprit & { message: string } };

const NEWLINE = 10;

export function pack(fields: object, bytes: Bytes = new Uint8Array()): Bytes {
  const line = new TextEncoder().encode(`${JSON.stringify(fields)}\n`);
  const all = new Uint8Array(line.length + bytes.length);
  all.set(line);
  all.set(bytes, line.length);
  return all;
}

export function unpack<Fields extends object>(all: Bytes): Fields & { bytes: Bytes } {
  const end = all.indexOf(NEWLINE);
  if (end < 0) throw new SyntaxError("the line of JSON has no end");
  const fields = JSON.parse(new TextDecoder().decode(all.subarray(0, end))) as Fields;
  return { ...fields, bytes: all.subarray(end + 1) };
}
