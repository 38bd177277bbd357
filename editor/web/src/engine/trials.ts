// Copying files into the graph's folder, and trying a text before it becomes the graph.
import { encode } from "../model/encoding";
import type { PortFacts } from "../model/look";
import { documentAt, folderOf, get, set } from "../store";
import { call, callOn, causeOf, Failure, type Checked, type Subject } from "./api";
import { currentSubject } from "./check";
import { readPiece } from "./pieces";

const PIECE_BYTES = 8 << 20;

async function storeFile(file: File, within: string): Promise<void> {
  const { name, size } = file;
  for (let offset = 0; offset === 0 || offset < size; offset += PIECE_BYTES) {
    set({ notice: { text: `Copying ${name}: ${Math.round((100 * offset) / (size || 1))}%`, lasts: true } });
    const bytes = await file
      .slice(offset, offset + PIECE_BYTES)
      .arrayBuffer()
      .catch(() => {
        throw new Failure({ error: `${name} cannot be read; if it is a folder, drop its files` });
      });
    await call("store", { name, within, offset, size }, new Uint8Array(bytes));
  }
}

/** Gives their names within the graph's folder. They name each other, so on a clash all go into a folder of their own. */
export async function storeFiles(files: readonly File[]): Promise<string[]> {
  const { names } = await call("files");
  const clashingFirst = [...files].sort(
    (a, b) => Number(names.includes(b.name)) - Number(names.includes(a.name)),
  );
  for (let number = 1; ; number++) {
    const within = number > 1 ? `imported-${number}` : "";
    try {
      for (const file of clashingFirst) await storeFile(file, within);
      return files.map(({ name }) => (within ? `${within}/${name}` : name));
    } catch (error) {
      if (!(error instanceof Failure && error.why.isConflict)) throw error;
    } finally {
      set({ notice: undefined });
    }
  }
}

/** A stored file's name as the current document must write it, which may lie deeper. */
export function seenFromHere(name: string): string {
  const state = get();
  const deeper = folderOf(documentAt(state)?.path ?? "").slice(state.start?.folder.length);
  return deeper.replace(/\/[^/]+/g, "../") + name;
}

/** The open graph with another text for one of its files; without a path, a graph by itself in the folder. */
export function subjectWith(text: string, path?: string): Subject {
  const state = get();
  const [root, open] = [documentAt(state, 0), currentSubject(state)];
  if (root && open && path)
    return path === root.path
      ? { ...open, bytes: encode(text, root.saved.format) }
      : { ...open, setup: { ...open.setup, subGraphs: { ...open.setup.subGraphs, [path]: text } } };
  const setup = {
    file: `${state.start?.folder}/new.xml`,
    defines: {},
    seed: null,
    samples: null,
    subGraphs: {},
    off: [],
  };
  return { setup, bytes: new TextEncoder().encode(text) };
}

export function tryCheck(subject: Subject, ports: readonly string[]): Promise<Checked> {
  return callOn("check", "trial", subject, { ports });
}

/** Computes a node, since some files show what they lack only when they are read. */
export async function tryNode(subject: Subject, id: string): Promise<{ facts?: PortFacts; error?: string }> {
  const { ports, diagnostics } = await tryCheck(subject, [id]);
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (!ports[id])
    return { error: (errors.find(({ node }) => node === id) ?? errors[0])?.message ?? "it cannot be read" };
  try {
    await readPiece("trial", subject, id, { side: 2 });
    return { facts: ports[id] };
  } catch (error) {
    if (!(error instanceof Failure && error.why.diagnostics)) throw error;
    return { error: causeOf(error) };
  }
}
