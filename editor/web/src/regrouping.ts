// Renaming, grouping and ungrouping, none of which changes what is built.
import { edit, editableGraph, freeFileName, newFileName, openUsed, select, tell } from "./actions";
import { call, ignoreFailure } from "./engine/api";
import { createFile, openDocument } from "./engine/documents";
import { subjectWith, tryCheck } from "./engine/trials";
import type { Graph, GraphNode } from "./model/graph";
import { group } from "./model/grouping";
import { expressionsIn, paramNamed, renameParam, type Pieces } from "./model/params";
import { applied } from "./model/splice";
import { portsAcross, ungroup } from "./model/ungrouping";
import { Refusal, rename, renameInUses } from "./model/wiring";
import {
  currentGraph,
  documentAt,
  documentsInUse,
  folderOf,
  get,
  prefixAt,
  selectedNodes,
  set,
} from "./store";
import { spliceDocument } from "./text/editor";

/** In every file of the open graph. */
async function followInUses(old: string, name: string): Promise<void> {
  const own = documentAt(get())?.path ?? "";
  const follow = (paths: readonly string[]) => {
    for (const { path, graph, text, isEditable } of paths.flatMap((each) => get().documents[each] ?? [])) {
      const isOwn = (used: string) => [used, `${folderOf(path)}/${used.replace(/^\.\//, "")}`].includes(own);
      if (isEditable && graph?.text === text) spliceDocument(path, renameInUses(graph, isOwn, old, name));
    }
  };
  const open = documentsInUse(get()).map(({ path }) => path);
  const shut = (get().checked?.inputs ?? []).filter((path) => /\.xml$/i.test(path) && !open.includes(path));
  follow(open);
  if (get().trail.length === 1) return;
  await Promise.all(shut.map((path) => openDocument(path, folderOf(path)).catch(ignoreFailure)));
  follow(shut);
}

async function piecesOf(graph: Graph): Promise<Pieces> {
  return (await call("names", { texts: expressionsIn(graph) })).pieces;
}

/** The current graph, once the library has found the names in its expressions. */
async function graphWithPieces(): Promise<{ path: string; graph: Graph; pieces: Pieces }> {
  const asked = editableGraph();
  const pieces = await piecesOf(asked.graph);
  return editableGraph().graph === asked.graph ? { ...asked, pieces } : graphWithPieces();
}

export async function renameParameter(old: string, name: string): Promise<void> {
  const { graph, pieces } = await graphWithPieces();
  const param = paramNamed(graph, old);
  if (param && edit(() => renameParam(graph, param, name, pieces))) await followInUses(old, name);
}

export function renameNode(node: GraphNode, id: string): void {
  if (!edit((graph) => rename(graph, node, id))) return;
  if (node.id && node.element.name === "input") void followInUses(node.id, id);
  const { held } = get();
  if (held?.shown?.id === node.key) set({ held: { ...held, shown: { ...held.shown, id } } });
  select([id]);
}

export function askForName(): void {
  const [node] = selectedNodes(get());
  if (!node || node.element.name === "output") return;
  const answer = (id: string) => renameNode(node, id);
  set({ question: { title: "Rename", hint: "Every reference follows.", value: node.id ?? "", answer } });
}

async function groupSelected(name: string): Promise<void> {
  const fileName = newFileName(name);
  const { path, graph, pieces } = await graphWithPieces();
  const { splices, file, id } = group(graph, selectedNodes(get()), fileName, pieces);
  await createFile(`${folderOf(path)}/${fileName}`, new TextEncoder().encode(file));
  if (currentGraph(get())?.text === graph.text && edit(() => splices)) select([id]);
}

export function askForGroup(): void {
  const last = selectedNodes(get()).at(-1);
  const hint = "The selected nodes move to this new file, and one node stands for them.";
  const value = freeFileName(last?.id ?? "part");
  if (last) set({ question: { title: "Make a sub-graph", hint, value, answer: groupSelected } });
}

/** The engine's keys tell whether anything would change. */
async function ungroupUse(use: GraphNode): Promise<void> {
  const used = await openUsed(use);
  const [{ path, graph }, inner] = [editableGraph(), get().documents[used]?.graph];
  const node = graph.byKey.get(use.key);
  if (!inner || !node?.id) throw new Refusal("It needs an id, and its file a well-formed text");
  const { splices, ids } = ungroup(graph, node, inner, await piecesOf(inner));
  const pairs = portsAcross(graph, node, ids).map((pair) => pair.map((name) => prefixAt(get()) + name));
  const keysIn = async (text: string, side: number) => {
    const names = pairs.map((pair) => pair[side] ?? "");
    const { ports, diagnostics } = await tryCheck(subjectWith(text, path), names);
    return {
      keys: names.map((name) => ports[name]?.key).join(),
      errors: diagnostics.filter(({ severity }) => severity === "error"),
    };
  };
  const [before, after] = [await keysIn(graph.text, 0), await keysIn(applied(graph.text, splices), 1)];
  if (after.errors.length > before.errors.length)
    throw new Refusal(`Its nodes would not work out here: ${after.errors[0]?.message}`);
  if (before.keys !== after.keys)
    throw new Refusal(
      `That would change the land, since its random patterns come from "${use.key}". Give it the seed "inherit" first.`,
    );
  if (currentGraph(get())?.text === graph.text && edit(() => splices)) select([...ids.values()]);
}

export function ungroupSelected(): void {
  const use = selectedNodes(get()).at(-1);
  if (use?.element.name === "use") ungroupUse(use).catch(tell);
}
