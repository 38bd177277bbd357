// Opening and saving files. Unsaved text goes to the browser's storage at once, and to a draft beside
// its file soon after, so that it outlives the tab, the server and a full disk.
import { decode, encode } from "../model/encoding";
import { readGraph } from "../model/graph";
import { difference } from "../model/splice";
import { parse } from "../model/xml";
import {
  folderOf,
  get,
  isUnsaved,
  nameOf,
  notify,
  onChange,
  set,
  type Document,
  type Stored,
} from "../store";
import { newEditorState, spliceDocument } from "../text/editor";
import { call, Failure, ignoreFailure, serially, sleep } from "./api";

const DRAFT_DELAY_MS = 300;

interface LocalDraft {
  text: string;
  version: string;
}

/** The browser's storage may be full or switched off; the server's draft remains. */
function keepLocally(path: string, draft: LocalDraft | undefined): void {
  try {
    if (draft) localStorage.setItem(`draft ${path}`, JSON.stringify(draft));
    else localStorage.removeItem(`draft ${path}`);
  } catch (error) {
    console.warn(error);
  }
}

export function changeDocument(path: string, change: Partial<Document>): void {
  const { documents, tables } = get();
  const old = documents[path];
  if (!old) return;
  const document = { ...old, ...change };
  if (document.text !== old.text || !old.graph) {
    const { root } = parse(document.text);
    if (root) document.graph = readGraph(document.text, root, tables);
  }
  if (document.text !== old.text || document.saved !== old.saved)
    keepLocally(
      path,
      isUnsaved(document) ? { text: document.text, version: document.saved.version } : undefined,
    );
  set({ documents: { ...documents, [path]: document } });
}

/** As a step that can be undone. */
export function replaceText(path: string, text: string): void {
  const old = get().documents[path]?.text ?? text;
  if (old !== text) spliceDocument(path, [difference(old, text)]);
}

async function load(name: string, folder: string) {
  const reply = await call("load", { name, folder });
  const saved: Stored = { ...decode(reply.bytes.subarray(0, reply.length)), version: reply.version };
  return {
    ...reply,
    saved,
    draftText: reply.hasDraft ? decode(reply.bytes.subarray(reply.length)).text : undefined,
  };
}

/** Finds a file as <use> would, and gives its path. */
export async function openDocument(name: string, folder: string): Promise<string> {
  const { path, saved, isEditable, draftText, isDraftOlder } = await load(name, folder);
  if (get().documents[path]) return path;
  const local = JSON.parse(localStorage.getItem(`draft ${path}`) ?? "null") as LocalDraft | null;
  const document = {
    path,
    saved,
    isEditable,
    text: saved.text,
    editor: newEditorState(saved.text, isEditable),
  };
  set({ documents: { ...get().documents, [path]: document } });
  changeDocument(path, draftText === undefined ? {} : { draft: { path: "", text: "" } });
  const unsaved = local?.text ?? draftText;
  if (unsaved !== undefined && unsaved !== saved.text) {
    replaceText(path, unsaved);
    if (local ? local.version !== saved.version : isDraftOlder) changeDocument(path, { rival: saved });
    else notify(`Your unsaved changes to ${nameOf(path)} are back`);
  }
  return path;
}

/** Only where there is no such file yet. */
export async function createFile(path: string, bytes: Uint8Array<ArrayBuffer>): Promise<void> {
  await call("save", { path, version: "" }, bytes).catch((error: unknown) => {
    throw error instanceof Failure && error.why.isConflict
      ? new Failure({ error: `There is already a file ${nameOf(path)}` })
      : error;
  });
}

// Saves, drafts and reloads take turns, so that none acts on what another is about to change.
let lastTurn: Promise<unknown> = Promise.resolve();

function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const turn = lastTurn.then(work);
  lastTurn = turn.catch(() => undefined);
  return turn;
}

export function takeRival(path: string, rival: Stored): void {
  changeDocument(path, { saved: rival, rival: undefined, trouble: undefined });
  replaceText(path, rival.text);
}

async function reload(path: string): Promise<void> {
  const { saved } = await load(path, folderOf(path));
  const document = get().documents[path];
  if (!document || saved.version === document.saved.version) return;
  if (!saved.version) {
    changeDocument(path, { saved: { ...saved, format: document.saved.format } });
    notify(`${nameOf(path)} has been removed; saving makes it again`);
  } else if (isUnsaved(document) && document.text !== saved.text) {
    changeDocument(path, { rival: saved });
  } else {
    takeRival(path, saved);
  }
}

export function noticeOutsideChange(path: string): Promise<void> {
  return inTurn(() => reload(path));
}

async function saveDocument({ path, text, saved }: Document): Promise<void> {
  try {
    const { version } = await call("save", { path, version: saved.version }, encode(text, saved.format));
    changeDocument(path, { saved: { ...saved, text, version }, draft: undefined, trouble: undefined });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error.why.isConflict) await reload(path).catch(ignoreFailure);
    else changeDocument(path, { trouble: `Not saved: ${error.message}. Your changes are still here.` });
  }
}

export function saveAll(): Promise<void> {
  return inTurn(async () => {
    for (const document of Object.values(get().documents))
      if (isUnsaved(document) && !document.rival) await saveDocument(document);
  });
}

export function overwriteRival(path: string, rival: Stored): Promise<void> {
  changeDocument(path, { saved: rival, rival: undefined });
  return saveAll();
}

export function writeDrafts(): Promise<void> {
  return inTurn(async () => {
    for (const document of Object.values(get().documents)) {
      const { path, text, saved, draft, rival } = document;
      const discards = !isUnsaved(document);
      if (discards ? !draft : draft?.text === text) continue;
      const reply = await call("draft", { path, discards }, encode(text, saved.format)).catch(ignoreFailure);
      if (!reply) continue;
      changeDocument(path, { draft: reply.draft ? { path: reply.draft, text } : undefined });
      // Only the browser's copy remembers which version the changes were made to.
      if (get().documents[path]?.text === text && !rival) keepLocally(path, undefined);
    }
  });
}

export function keepDrafts(): void {
  const soon = serially(() => sleep(DRAFT_DELAY_MS).then(writeDrafts));
  onChange((state) => [state.documents, state.epoch], soon);
  addEventListener("beforeunload", (event) => {
    const isAtRisk = (each: Document) => isUnsaved(each) && (get().isOffline || each.trouble);
    if (Object.values(get().documents).some(isAtRisk)) event.preventDefault();
  });
}
