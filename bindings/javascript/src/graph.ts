// A graph is its text and settings, which go along with every call. So any worker can answer, and a crash loses nothing.
import { system } from "#system";
import { defaultContext, type Context } from "./context.js";
import { OrographError, plainError, Stopped, type Diagnostic } from "./diagnostics.js";
import { withArrays, type Geometry } from "./geometry.js";
import { Crash } from "./pool.js";
import {
  HOME,
  OUTPUT_FOLDER,
  pack,
  storedFile,
  unpack,
  type Bytes,
  type Folder,
  type Progress,
} from "./protocol.js";

export type Value = string | number | bigint | boolean | Iterable<number>;

/** The files in a graph's folder, by names such as "survey.png" or "parts/coast.xml". */
export type Files = Record<string, string | Uint8Array | ArrayBuffer | Blob>;

export interface Settings {
  params?: Record<string, Value>;
  seed?: number | bigint;
  /** The world's samples across, which keeps its shape, or across and down. */
  samples?: number | [number, number];
  /** In place of the folder on the disk, which a browser does not have. */
  files?: Files;
  context?: Context;
  progress?: (progress: Progress) => void;
}

/** A lattice of square cells, whose first sample is at x and y. Lengths are in meters. */
export interface Grid {
  width: number;
  height: number;
  spacing: number;
  x: number;
  y: number;
  /** Then the grid is one chunk of a world that goes on. */
  isEndless: boolean;
}

export interface Port {
  name: string;
  type: "heightmap" | "layers" | Geometry["type"];
  grid: Grid;
  /** Of layers. */
  channels: string[];
}

export interface Outline {
  world: Grid;
  seaLevel: number | null;
  params: Record<string, string>;
  /** Each after those that it reads. `files` are those that it writes. */
  nodes: { id: string; type: string; ports: Port[]; files: string[] }[];
  /** The graph files, then the files that nodes read. */
  inputs: string[];
}

export type Window = readonly [column: number, row: number, width: number, height: number];

export interface Stoppable {
  signal?: AbortSignal;
}

export interface ReadOptions extends Stoppable {
  /** In the level's samples. Past a map's edge the nearest sample repeats, but an endless world goes on. */
  window?: Window;
  /** It has every 2^level-th sample of the port's grid. */
  level?: number;
}

export interface GeometryOptions extends ReadOptions {
  /** In place of a window: so many sizes of an endless world to the east and south. */
  chunk?: readonly [east: number, south: number];
}

export interface WriteOptions extends Stoppable {
  /** The ids of the writers, or of the `<use>`s around them. */
  only?: string[];
}

/** Row after row from the north, and for layers channel after channel. */
export type Samples = Float32Array<ArrayBuffer> & { width: number; height: number; channels: number };

interface Refused {
  error?: string;
  isStopped?: boolean;
  diagnostics?: Diagnostic[];
}

const COARSEST_LEVEL = 24;
const LONGEST_SIDE = 2 ** 24;

/** A worker makes one call at a time, so one of the editor's lanes is enough. */
const LANE = "build";

function asWritten(value: Value | null | undefined): string | null {
  if (value === null || value === undefined) return null;
  return typeof value === "object" ? [...value].join(" ") : String(value);
}

function checkPlace({ window, level = 0, chunk }: GeometryOptions): void {
  if (!Number.isInteger(level) || level < 0 || level > COARSEST_LEVEL)
    throw new RangeError(`there is no level ${level}; levels go from 0 to ${COARSEST_LEVEL}`);
  if (window && (window.length !== 4 || !window.every(Number.isSafeInteger)))
    throw new RangeError(
      `a window is four whole numbers, its column, row, width and height, and not ${window}`,
    );
  if (window?.slice(2).some((side) => side < 1 || side > LONGEST_SIDE))
    throw new RangeError("a window has from 1 to 2^24 samples a side");
  if (chunk && (chunk.length !== 2 || !chunk.every(Number.isSafeInteger)))
    throw new RangeError(`a chunk is two whole numbers, and not ${chunk}`);
  if (chunk && (window || level)) throw new RangeError("give a chunk, or a window and its level, not both");
}

let foldersMade = 0;

function folderOf(files: Files): Folder {
  const stored = Object.entries(files).map(([name, contents]) => {
    if (name.split("/").some((part) => /^\.{0,2}$/.test(part)))
      throw new RangeError(`"${name}" is not the name of a file within the graph's folder`);
    return [name, storedFile(contents as BlobPart)] as const;
  });
  return { path: `${HOME}/folders/${++foldersMade}`, files: new Map(stored) };
}

/**
 * Made by `load` or `loads`. A port is named as in a graph, "land" or "land.flow"; or "isle/hills" within a `<use>`;
 * or by an `<output>`'s name. A change is judged by the next call, and null takes it back.
 */
export class Graph {
  /** Of the call that ended last, warnings and notes included. */
  diagnostics: Diagnostic[] = [];

  private readonly context: Context;
  private readonly onProgress?: Settings["progress"];
  private readonly params = new Map<string, string>();
  private readonly underWay = new Set<AbortController>();
  private seed: string | null;
  private samples: string | null;
  private folder: Folder;

  /** @internal */
  constructor(
    private readonly file: string,
    private text: Bytes,
    folderOnDisk: string | undefined,
    { params = {}, seed, samples, files, context = defaultContext(), progress }: Settings,
  ) {
    this.context = context;
    this.onProgress = progress;
    this.seed = asWritten(seed);
    this.samples = asWritten(samples);
    this.folder = files || !folderOnDisk ? folderOf(files ?? {}) : { path: folderOnDisk };
    for (const [name, value] of Object.entries(params)) this.set(name, value);
  }

  /** Sets a `<param>`. */
  set(name: string, value: Value | null): void {
    const written = asWritten(value);
    if (written === null) this.params.delete(name);
    else this.params.set(name, written);
  }

  setSeed(seed: Settings["seed"] | null): void {
    this.seed = asWritten(seed);
  }

  setSamples(samples: Settings["samples"] | null): void {
    this.samples = asWritten(samples);
  }

  /** Replaces the whole graph, and keeps the results that stay the same. */
  setText(text: string): void {
    this.text = new TextEncoder().encode(text);
  }

  setFiles(files: Files): void {
    this.folder = folderOf(files);
  }

  /** Finds every error without computing, and tells what is in the graph. */
  async check(): Promise<Outline> {
    return (await this.call<{ outline: Outline }>("inspect")).outline;
  }

  async port(name: string): Promise<Port> {
    return (await this.call<{ port: Port }>("port", { port: name })).port;
  }

  /** Changes whenever what the port gives may. Nothing is computed. */
  async key(port: string): Promise<string> {
    return (await this.call<{ key: string }>("port", { port })).key;
  }

  /** What a node would get for an attribute such as "{2 * relief}", in the outermost file or `within` a `<use>`. */
  async evaluate(text: string, within = ""): Promise<string> {
    return (await this.call<{ value: string }>("evaluate", { text, within })).value;
  }

  /** Computes only what the window needs. */
  async read(port: string, { window, level, signal }: ReadOptions = {}): Promise<Samples> {
    checkPlace({ window, level });
    const { bytes, width, height, channels } = await this.call<
      Pick<Samples, "width" | "height" | "channels">
    >("samples", { port, window, level }, { signal, topic: `${level} ${window}` });
    return Object.assign(new Float32Array(bytes.slice().buffer), { width, height, channels });
  }

  /** Windows that share an edge share no point, and their meshes meet. */
  async geometry(port: string, { window, level, chunk, signal }: GeometryOptions = {}): Promise<Geometry> {
    checkPlace({ window, level, chunk });
    const topic = `${level} ${window ?? chunk}`;
    const sent = await this.call<{ geometry: object }>(
      "geometry",
      { port, window, level, chunk },
      { signal, topic },
    );
    return withArrays(sent.geometry, sent.bytes) as Geometry;
  }

  /** Runs the writers, and gives their files' bytes by name. */
  write(options?: WriteOptions): Promise<Map<string, Bytes>>;
  /** In Node: writes them into a folder, and gives their paths. */
  write(folder: string | URL, options?: WriteOptions): Promise<string[]>;
  async write(
    first?: string | URL | WriteOptions,
    second?: WriteOptions,
  ): Promise<Map<string, Bytes> | string[]> {
    const isFolder = typeof first === "string" || first instanceof URL;
    const folder = isFolder ? system.pathOnDisk(first) : OUTPUT_FOLDER;
    const { files, outputs } = await this.call<{ files: string[] }>(
      "write",
      { folder },
      isFolder ? second : first,
    );
    if (!isFolder) return outputs;
    const start = first instanceof URL ? folder : first;
    return files.map((name) => (start ? `${start.replace(/\/$/, "")}/${name}` : name));
  }

  /** Makes the calls that are under way fail with `Stopped`. */
  stop(): void {
    for (const each of this.underWay) each.abort();
  }

  /** @internal */
  get workers(): number {
    return this.context.pool.size;
  }

  /** @internal Gives a function that makes any call of the engine's, on the graph as it is now. */
  frozen() {
    const { file, text, folder, seed, samples, onProgress } = this;
    const defines = Object.fromEntries(this.params);
    return async <Reply extends object>(
      name: string,
      fields: object = {},
      { signal, only, topic }: WriteOptions & { topic?: string } = {},
    ) => {
      const own = new AbortController();
      const abort = () => own.abort();
      if (signal?.aborted) abort();
      signal?.addEventListener("abort", abort);
      this.underWay.add(own);
      try {
        const setup = { file, folder: folder.path, defines, seed, samples, only };
        const request = pack({ lane: LANE, setup, ...fields }, text);
        const job = { name, request, folder, lane: LANE, signal: own.signal, onProgress, topic };
        const { reply, outputs } = await this.context.pool.run(job).catch((error: unknown) => {
          throw error instanceof Crash
            ? new OrographError([plainError(error.message, error.culprit)])
            : error;
        });
        const answer = unpack<Reply & Refused>(reply);
        this.diagnostics = answer.diagnostics ?? (answer.error ? [plainError(answer.error)] : []);
        if (answer.error) throw new (answer.isStopped ? Stopped : OrographError)(this.diagnostics);
        return { ...answer, outputs };
      } finally {
        signal?.removeEventListener("abort", abort);
        this.underWay.delete(own);
      }
    };
  }

  private call<Reply extends object>(
    name: string,
    fields?: object,
    options?: WriteOptions & { topic?: string },
  ) {
    return this.frozen()<Reply>(name, fields, options);
  }
}
