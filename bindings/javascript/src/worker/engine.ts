// One instance of the engine, which answers a worker's messages one after another.
import instantiate, { type Instance } from "emscripten:engine";
import { Decoders } from "../decoders.js";
import {
  HOME,
  OUTPUT_FOLDER,
  pack,
  unpack,
  type Answer,
  type Bytes,
  type Call,
  type Culprit,
  type Opening,
  type Progress,
  type Report,
  type StopFlag,
} from "../protocol.js";
import { Files, type Disk } from "./files.js";

/** What Node and browsers do each in their own way. */
export interface Host {
  post(report: Report, transfer?: ArrayBuffer[]): void;
  /** The engine cannot await. */
  fetchNow(address: string): Uint8Array;
  readNow?: (blob: Blob) => Uint8Array;
  isSet(flag: StopFlag): boolean;
  disk?: Disk;
}

const ADDED_PLUGINS = `${HOME}/added`;
const POLL_MS = 40;
const NO_MEMORY = "there is not enough memory";

let instance: Instance;
let files: Files;
let whileComputing: () => void = () => undefined;

function exchange(name: string, request: Bytes): Bytes {
  const start = name.length + 1;
  const address = instance._malloc(start + request.length) >>> 0;
  if (!address) return pack({ error: NO_MEMORY });
  instance.HEAPU8.set(new TextEncoder().encode(`${name}\0`), address);
  instance.HEAPU8.set(request, address + start);
  const reply = instance._exchange(address, start + request.length) >>> 0;
  instance._free(address);
  if (!reply) return pack({ error: NO_MEMORY });
  // The members of `reply` in editor/server/server.h.
  const [, bytes = 0, length = 0] = new Uint32Array(instance.HEAPU8.buffer, reply, 3);
  const copy = instance.HEAPU8.slice(bytes, bytes + length);
  instance._free(bytes);
  return copy;
}

/** Emscripten would let a missing function fail only when it is called, and without its name. */
function checkImports(name: string, bytes: Bytes, offered: object): void {
  if (!WebAssembly.validate(bytes)) throw new Error(`${name} is not WebAssembly; build it with "make web"`);
  const module = new WebAssembly.Module(bytes);
  const own = new Set(WebAssembly.Module.exports(module).map((each) => each.name));
  const missing = WebAssembly.Module.imports(module)
    .filter((each) => each.kind === "function" && !own.has(each.name) && !(each.name in offered))
    .map((each) => each.name);
  if (missing.length) throw new Error(`${name} calls ${missing.join(", ")}, which the engine does not offer`);
}

async function open(host: Host, { engine, addresses, texts, plugins, settings }: Opening): Promise<Answer> {
  let fromJavaScript: object | undefined;
  instance = await instantiate({
    instantiateWasm(imports, receive) {
      fromJavaScript = imports.env;
      receive(new WebAssembly.Instance(engine, imports), engine);
    },
    whileComputing: () => whileComputing(),
    decoders: new Decoders(() => instance.HEAPU8),
  });
  files = new Files(instance.FS, host.readNow);
  for (const [path, text] of Object.entries(texts)) files.put(`${HOME}/${path}`, text);
  for (const [path, address] of Object.entries(addresses))
    files.putLazily(`${HOME}/${path}`, () => host.fetchNow(address));
  for (const [name, bytes] of Object.entries(plugins)) {
    checkImports(name, bytes, { ...fromJavaScript, ...instance.wasmExports });
    files.put(`${ADDED_PLUGINS}/${name}`, bytes);
  }
  if (host.disk) files.mountDisk(host.disk);
  const reply = exchange(
    "open",
    pack({ ...settings, output: OUTPUT_FOLDER, pluginFolders: [ADDED_PLUGINS] }),
  );
  const { error } = unpack<{ error?: string }>(reply);
  if (error) throw new Error(error);
  return { reply, outputs: new Map() };
}

/** With one thread, progress and stops must be asked for from within the call. */
function follower(host: Host, { lane, stop }: Call): () => void {
  let polledAt = performance.now();
  return () => {
    if (performance.now() - polledAt < POLL_MS) return;
    const { node, fraction } = unpack<Progress>(exchange("progress", pack({ lane })));
    host.post({ progress: { node, fraction } });
    if (stop && host.isSet(stop)) exchange("stop", pack({ lane }));
    polledAt = performance.now();
  };
}

async function answer(host: Host, call: Call): Promise<Answer> {
  if (call.folder) await files.enter(call.folder);
  whileComputing = follower(host, call);
  const reply = exchange(call.name, call.request);
  const changes = call.folder && call.wantsChanges ? files.changesTo(call.folder.path) : undefined;
  return { reply, outputs: files.takeOutputs(), changes };
}

function describeCrash(error: unknown): Culprit & { message: string } {
  const cause = error instanceof Error ? error.message : "a file cannot be reached";
  if (error instanceof RangeError && /alloc|memory|length/i.test(cause)) return { message: NO_MEMORY };
  const isTrap = error instanceof WebAssembly.RuntimeError || /call stack|recursion/.test(cause);
  if (!isTrap) return { message: cause };
  const { plugin, node, title, file, line } = unpack<Culprit & { plugin?: string }>(
    exchange("culprit", pack({})),
  );
  const where = plugin ? `the plugin ${plugin.slice(plugin.lastIndexOf("/") + 1)}` : "the engine";
  return {
    node,
    title,
    file,
    line,
    message: `crashed in ${where} (${cause.replace(/\. Build with.*/, "")})`,
  };
}

/** After a crash the worker must be ended. */
export async function receive(host: Host, message: Opening | Call): Promise<void> {
  try {
    const answered = await ("engine" in message ? open(host, message) : answer(host, message));
    const buffers = [answered.reply, ...answered.outputs.values()].map(({ buffer }) => buffer);
    host.post({ answer: answered }, buffers);
  } catch (error) {
    host.post({ crash: describeCrash(error) });
  }
}
