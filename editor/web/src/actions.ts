// What buttons, keys and drags do.
import { Failure } from "./engine/api";
import { joinBuild } from "./engine/build";
import { factsAt, shownPort } from "./engine/check";
import { createFile, openDocument } from "./engine/documents";
import { encode } from "./model/encoding";
import { type Graph, type GraphNode } from "./model/graph";
import type { Splice } from "./model/splice";
import { duplicate, freeName, graphFileName, move, Refusal, remove, toggleBypass } from "./model/wiring";
import { valueOf } from "./model/xml";
import { documentAt, folderOf, get, nameOf, notify, selectedNodes, set, type Level } from "./store";
import { spliceDocument, type Drag } from "./text/editor";

export function tell(error: unknown): void {
  if (!(error instanceof Refusal || error instanceof Failure)) throw error;
  notify(error.message);
}

export function editableGraph(): { path: string; graph: Graph } {
  const document = documentAt(get());
  if (!document?.isEditable)
    throw new Refusal("This file lies outside your folder. Make a copy to change it.");
  if (document.graph?.text !== document.text) throw new Refusal("The text is not well-formed; mend it first");
  return { path: document.path, graph: document.graph };
}

/** Makes a gesture on the current file. The steps of one drag are undone together. */
export function edit(gesture: (graph: Graph) => Splice[], drag?: Drag): boolean {
  try {
    const { path, graph } = editableGraph();
    spliceDocument(path, gesture(graph), drag);
    return true;
  } catch (error) {
    tell(error);
    return false;
  }
}

export function select(selection: readonly string[], port?: string): void {
  const state = get();
  if (selection.join() !== state.selection.join() || port !== state.port) set({ selection, port });
}

function setTrail(trail: readonly Level[], selection: readonly string[] = []): void {
  const { held } = get();
  set({
    trail,
    selection,
    port: undefined,
    sketch: undefined,
    brush: undefined,
    held: held && held.depth < trail.length ? held : undefined,
  });
}

export async function openGraph(name: string, folder: string): Promise<void> {
  const path = await openDocument(name, folder);
  const document = get().documents[path];
  // A file that is not there yet starts from the gallery.
  if (document && !document.saved.version && !document.text) return set({ showsGallery: true });
  set({
    checked: undefined,
    wanted: undefined,
    picture: undefined,
    held: undefined,
    build: undefined,
    crashes: {},
    times: {},
  });
  set({ showsGallery: false, panel: document?.graph?.text === document?.text ? "form" : "text" });
  setTrail([{ path }]);
  history.replaceState(null, "", `#${encodeURIComponent(name)}`);
  void joinBuild(path);
}

/** Gives the path of a <use>'s file. */
export async function openUsed({ element }: GraphNode): Promise<string> {
  const name = valueOf(element, "graph") ?? "";
  const folder = folderOf(documentAt(get())?.path ?? "");
  const path = await openDocument(get().values.at(-1)?.get(name) ?? name, folder);
  if (!get().documents[path]?.saved.version) throw new Refusal(`There is no file ${name}`);
  return path;
}

export async function enter(node: GraphNode | undefined): Promise<void> {
  if (node?.element.name !== "use") return;
  if (!node.id) return notify("Give it an id to go into it");
  try {
    const path = await openUsed(node);
    setTrail([...get().trail, { path, use: node.id }]);
  } catch (error) {
    tell(error);
  }
}

export function leave(depth = get().trail.length - 2): void {
  const { trail } = get();
  const use = trail[depth + 1]?.use;
  if (depth >= 0 && use) setTrail(trail.slice(0, depth + 1), [use]);
}

/** A <use> looks beside its own file first, so the copy takes the library's place. */
export async function copyBeside(): Promise<void> {
  const state = get();
  const [document, user, level] = [documentAt(state), documentAt(state, -2), state.trail.at(-1)];
  if (!document || !user || !level) return;
  const folder = folderOf(user.path);
  await createFile(`${folder}/${nameOf(document.path)}`, encode(document.text, document.saved.format));
  setTrail([
    ...state.trail.slice(0, -1),
    { ...level, path: await openDocument(nameOf(document.path), folder) },
  ]);
}

export function toggleHold(): void {
  set({ held: get().held ? undefined : shownPort(get()) });
}

export function removeSelected(): void {
  if (edit((graph) => remove(graph, selectedNodes(get()), factsAt(get())))) select([]);
}

export function bypassSelected(): void {
  edit((graph) => toggleBypass(graph, selectedNodes(get())));
}

export function duplicateSelected(): void {
  let copies: string[] = [];
  edit((graph) => {
    const { splices, ids } = duplicate(graph, selectedNodes(get()));
    copies = ids;
    return splices;
  });
  if (copies.length) select(copies);
}

export function tidy(): void {
  edit((graph) => move(graph, new Map(graph.nodes.map((node) => [node, undefined]))));
}

/** A file beside the graph would hide the library's of that name. */
export function newFileName(typed: string): string {
  const name = graphFileName(typed);
  if (get().start?.sharedGraphs.includes(name))
    throw new Refusal(`The library has a graph ${name}; choose another name`);
  return name;
}

export function freeFileName(stem: string): string {
  const { start, tables } = get();
  const taken = [...(start?.ownGraphs ?? []), ...(start?.sharedGraphs ?? []), ...tables.subGraphs.keys()];
  return `${freeName(stem, (each) => taken.includes(`${each}.xml`))}.xml`;
}
