// Third parties' plugins are the .wasm files in the page's folder, where only a drop can put them.
import { Crash, Pool } from "../../../../bindings/javascript/src/pool";
import { pack, storedFile, type StoredFile } from "../../../../bindings/javascript/src/protocol";
import { Failure, type Bytes } from "../engine/api";
import type { StoredFolder } from "./storage";

/** A plugin that has not loaded by then never will. */
const LOADING_MS = 20_000;

export function isPlugin(name: string): boolean {
  return /^[^./][^/]*\.wasm$/.test(name);
}

export function pluginsIn({ files }: StoredFolder): Map<string, StoredFile> {
  return new Map([...files].filter(([name]) => isPlugin(name)));
}

export async function readPlugins(plugins: ReadonlyMap<string, StoredFile>): Promise<Record<string, Bytes>> {
  const read: Record<string, Bytes> = {};
  for (const [name, { blob }] of plugins) read[name] = new Uint8Array(await blob.arrayBuffer());
  return read;
}

/** They are tried first, since one that does not load would keep the page from starting. The page must then be reloaded. */
export async function addPlugins(folder: StoredFolder, files: readonly File[]): Promise<void> {
  const added = new Map(files.map((file) => [file.name, storedFile(file)]));
  const trial = new Pool({
    workers: 1,
    plugins: () => readPlugins(new Map([...pluginsIn(folder), ...added])),
  });
  let fault: string | undefined;
  const timer = setTimeout(() => ((fault = "it takes too long to load"), trial.close()), LOADING_MS);
  try {
    await trial.run({ name: "files", request: pack({}) });
  } catch (error) {
    if (!(error instanceof Crash)) throw error;
    fault = error.message;
  } finally {
    clearTimeout(timer);
    trial.close();
  }
  fault ??= await folder.change(added);
  if (fault) throw new Failure({ error: `The plugin was not added: ${fault}` });
}
