import { system } from "#system";
import { Pool } from "./pool.js";
import type { Bytes } from "./protocol.js";

/** None of these changes a result's bits. Sizes are in bytes. */
export interface ContextOptions {
  /** Calls that are under way together go to different workers. By default one a processor, up to 8. */
  workers?: number;
  /** Each worker's budget. By default 3.2 GiB, since WebAssembly has 4. */
  memory?: number;
  /** The part of it that keeps results for later calls; -1 for none. By default the workers share 1 GiB. */
  memoryCache?: number;
  /** Third parties' .wasm files: their paths in Node, their addresses in a browser, or their bytes. */
  plugins?: (string | URL | Uint8Array)[];
  /** In Node: where `<use>` looks for graphs. */
  includeFolders?: (string | URL)[];
}

async function readPlugins(plugins: ContextOptions["plugins"] = []): Promise<Record<string, Bytes>> {
  const read: Record<string, Bytes> = {};
  for (const [index, plugin] of plugins.entries()) {
    const isBytes = plugin instanceof Uint8Array;
    const stem = isBytes ? "plugin" : String(plugin).replace(/^.*[/\\]|[.?#][^/\\]*$/g, "");
    const name = `${stem}.wasm` in read ? `${stem}-${index + 1}.wasm` : `${stem}.wasm`;
    read[name] = isBytes ? plugin.slice() : await system.read(plugin);
  }
  return read;
}

/** The workers, memory, plugins and results that graphs share. */
export class Context {
  /** @internal */
  readonly pool: Pool;

  constructor({ workers, memory, memoryCache, plugins, includeFolders = [] }: ContextOptions = {}) {
    const settings = { memory, memoryCache, includes: includeFolders.map(system.pathOnDisk) };
    this.pool = new Pool({ workers, settings, plugins: () => readPlugins(plugins) });
  }

  /** Stops its graphs' calls, and frees the workers' memory. A later call starts them again. */
  close(): void {
    this.pool.close();
  }
}

let shared: Context | undefined;

export function defaultContext(): Context {
  return (shared ??= new Context());
}
