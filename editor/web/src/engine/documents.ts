// Opening and saving files. Unsaved text goes to the browser's storage at once, and to a draft beside
// its file soon after, so that it outlives the tab, the server and a full disk.
import { chooseDraft, type Draft } from "../model/drafts";
import { decode, encode } from "../model/encoding";
import { readGraph } from "../model/graph";
import { difference } from "../model/splice";
import { parse } from "../model/xml";
import {
  documentsInUse,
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
import { call, Failure, ignoreFailure, serially, sleep, takingTurns } from "./api";
import { FORMER_TAB, keepLocally, localDrafts, openTabs, TAB } from "./tabs";

const DRAFT_DELAY_MS = 300;

/** No file has this version. */
const UNKNOWN_VERSION = "0";

/** The version that unsaved changes were made to. */
function baseOf({ version, lostVersion = "" }: Stored): string {
  return version || lostVersion;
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
      TAB,
      isUnsaved(document) ? { text: document.text, version: baseOf(document.saved) } : undefined,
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
  const { path, isEditable, version, bytes } = reply;
  const saved: Stored = { ...decode(bytes.subarray(0, reply.length), reply.encoding), version };
  let end = reply.length;
  const drafts = reply.drafts.map((each): Draft => ({
    tab: each.tab,
    text: decode(bytes.subarray(end, (end += each.length)), each.encoding).text,
    version: each.version ?? (each.secondsLater < 0 ? UNKNOWN_VERSION : version),
    time: each.secondsLater,
  }));
  return { path, isEditable, saved, drafts };
}

/** The browser's copies are later than the server's, and their times are greater. */
async function loadWithDraft(name: string, folder: string) {
  const loaded = await load(name, folder);
  const open = await openTabs();
  const draft = chooseDraft([...loaded.drafts, ...localDrafts(loaded.path)], FORMER_TAB, open);
  return { ...loaded, draft, formerTab: draft && !open.has(draft.tab) ? draft.tab : undefined };
}

function adopt({
  path,
  saved,
  isEditable,
  draft,
  formerTab,
}: Awaited<ReturnType<typeof loadWithDraft>>): void {
  const document = {
    path,
    saved,
    isEditable,
    formerTab,
    text: saved.text,
    editor: newEditorState(saved.text, isEditable),
  };
  set({ documents: { ...get().documents, [path]: document } });
  changeDocument(path, {});
  if (!draft || draft.text === saved.text) return;
  // Until the conflict is settled, the changes stay those of the version that they were made to.
  if (saved.version && draft.version !== saved.version)
    changeDocument(path, { saved: { ...saved, version: draft.version || UNKNOWN_VERSION }, rival: saved });
  else notify(`Your unsaved changes to ${nameOf(path)} are back`);
  replaceText(path, draft.text);
}

/** Finds a file as <use> would, and gives its path. */
export async function openDocument(name: string, folder: string): Promise<string> {
  const loaded = await loadWithDraft(name, folder);
  if (!get().documents[loaded.path]) adopt(loaded);
  return loaded.path;
}

const searched = new Set<string>();

/** Opens those of a graph's files that have a draft, and gives whether there were any. */
export async function restoreDrafts(paths: readonly string[]): Promise<boolean> {
  const fresh = paths.filter((path) => /\.xml$/i.test(path) && !searched.has(path) && !get().documents[path]);
  for (const path of fresh) searched.add(path);
  const loaded = await Promise.all(
    fresh.map((path) => loadWithDraft(path, folderOf(path)).catch(ignoreFailure)),
  );
  const drafted = loaded.flatMap((each) => (each?.draft && !get().documents[each.path] ? [each] : []));
  drafted.forEach(adopt);
  return drafted.length > 0;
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
const inTurn = takingTurns();

export function takeRival(path: string, rival: Stored): void {
  changeDocument(path, { saved: rival, rival: undefined, trouble: undefined });
  replaceText(path, rival.text);
}

async function reload(path: string): Promise<void> {
  const { saved } = await load(path, folderOf(path));
  const document = get().documents[path];
  if (!document || saved.version === document.saved.version) return;
  if (!saved.version) {
    changeDocument(path, {
      saved: { ...saved, format: document.saved.format, lostVersion: document.saved.version },
    });
    notify(`${nameOf(path)} has been removed; saving makes it again`);
  } else if (saved.version === baseOf(document.saved)) {
    changeDocument(path, { saved });
  } else if (!document.saved.version && !document.text) {
    // There is nothing to undo in a file that has just been made.
    changeDocument(path, {
      saved,
      text: saved.text,
      editor: newEditorState(saved.text, document.isEditable),
    });
    set({ trail: [...get().trail] });
  } else if (isUnsaved(document) && document.text !== saved.text) {
    changeDocument(path, { rival: saved });
  } else {
    takeRival(path, saved);
  }
}

export function noticeOutsideChange(path: string): Promise<void> {
  return inTurn(() => reload(path));
}

function forgetFormerTab(path: string): void {
  const formerTab = get().documents[path]?.formerTab;
  if (formerTab === undefined) return;
  keepLocally(path, formerTab);
  changeDocument(path, { formerTab: undefined });
}

async function saveDocument({ path, text, saved, formerTab }: Document): Promise<void> {
  try {
    const { version } = await call(
      "save",
      { path, version: saved.version, tab: TAB, formerTab },
      encode(text, saved.format),
    );
    changeDocument(path, { saved: { ...saved, text, version }, draft: undefined, trouble: undefined });
    forgetFormerTab(path);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error.why.isConflict) await reload(path).catch(ignoreFailure);
    else changeDocument(path, { trouble: `Not saved: ${error.message}. Your changes are still here.` });
  }
}

export function saveAll(): Promise<void> {
  return inTurn(async () => {
    for (const document of documentsInUse(get()))
      if (isUnsaved(document) && !document.rival) await saveDocument(document);
  });
}

export function overwriteRival(path: string, rival: Stored): Promise<void> {
  changeDocument(path, { saved: rival, rival: undefined });
  return saveAll();
}

async function writeDraft(document: Document): Promise<void> {
  const { path, text, saved, draft, formerTab } = document;
  const version = baseOf(saved);
  const discards = !isUnsaved(document);
  const isCurrent = discards ? !draft : draft?.text === text && draft.version === version;
  if (isCurrent && formerTab === undefined) return;
  await call("draft", { path, discards, version, tab: TAB, formerTab }, encode(text, saved.format));
  changeDocument(path, { draft: discards ? undefined : { text, version } });
  forgetFormerTab(path);
  const now = get().documents[path];
  if (now?.text === text && now.saved === saved) keepLocally(path, TAB);
}

function writeDrafts(): Promise<void> {
  return inTurn(async () => {
    for (const document of Object.values(get().documents)) await writeDraft(document).catch(ignoreFailure);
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
