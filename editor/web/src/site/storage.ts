// The files that the browser keeps: in IndexedDB, the store "files" of the database "orograph" has a blob and a stamp
// under each path. A page sees one folder of them.
import { create } from "zustand";
import type { Changes, StoredFile } from "../../../../bindings/javascript/src/protocol";

const STORE = "files";

/** Why the browser has not kept something, until it has. */
export const useStorageTrouble = create<{ cause?: string }>(() => ({}));

let opened: Promise<IDBDatabase> | undefined;

function database(): Promise<IDBDatabase> {
  return (opened ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("orograph", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      // As when the user clears the site's data.
      opening.result.onclose = () => (opened = undefined);
      resolve(opening.result);
    };
  }));
}

async function transact<T>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => T): Promise<T> {
  const transaction = (await database()).transaction(STORE, mode);
  const result = work(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** By their names within it. "" is the folder of all. */
export async function filesWithin(folder: string): Promise<Map<string, StoredFile>> {
  const range = IDBKeyRange.bound(`${folder}/`, `${folder}0`, false, true);
  const [paths, files] = await transact(
    "readonly",
    (store) => [store.getAllKeys(range), store.getAll(range)] as const,
  );
  return new Map(
    paths.result.map((path, i) => [String(path).slice(folder.length + 1), files.result[i] as StoredFile]),
  );
}

/** All of them, or none. */
export async function storeChanges(folder: string, changes: Changes): Promise<void> {
  await transact("readwrite", (store) => {
    for (const [name, file] of changes)
      if (file) store.put(file, `${folder}/${name}`);
      else store.delete(`${folder}/${name}`);
  });
}

function causeOf(error: unknown): string {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  return isFull
    ? "the browser's storage is full"
    : "the browser's storage is full, or switched off for this site";
}

export class StoredFolder {
  files: ReadonlyMap<string, StoredFile> = new Map();

  /** What the browser would not keep, and lasts only as long as the page. */
  readonly unstored = new Map<string, StoredFile>();

  constructor(readonly path: string) {}

  /** Other tabs write too. */
  async refresh(): Promise<void> {
    const stored = await filesWithin(this.path).catch(() => this.files);
    this.files = new Map([...stored, ...this.unstored]);
  }

  /** Gives why they were not stored, if so; and then nothing has changed. */
  async change(changes: Changes): Promise<string | undefined> {
    const cause = await storeChanges(this.path, changes).then(() => undefined, causeOf);
    if (!cause) for (const name of changes.keys()) this.unstored.delete(name);
    if (cause || !this.unstored.size) useStorageTrouble.setState({ cause });
    await this.refresh();
    return cause;
  }

  /** New files can be worked with even if they cannot be stored. */
  async add(changes: Changes): Promise<void> {
    if (!(await this.change(changes))) return;
    for (const [name, file] of changes) if (file) this.unstored.set(name, file);
    await this.refresh();
  }

  async storeAgain(): Promise<void> {
    for (const [name, file] of [...this.unstored]) await this.change(new Map([[name, file]]));
  }
}
