// What buttons, keys and drags do.
import { call, Failure } from "./engine/api";
import { joinBuild } from "./engine/build";
import { factsAt, shownPort } from "./engine/check";
import { createFile, openDocument } from "./engine/documents";
import { addNode, fits, lacksLine, type Site } from "./model/adding";
import { encode } from "./model/encoding";
import { referenceTo, typesOf, type Graph, type GraphNode } from "./model/graph";
import { group } from "./model/grouping";
import { pointsText, stopsOf, valuesOfStops } from "./model/handles";
import { mainPortOf, resultOf, resultPorts } from "./model/ground";
import { expressionsIn, paramNamed, renameParam, type Pieces } from "./model/params";
import { setAttribute, type Splice } from "./model/splice";
import { Edge, isNeeded, tableOfUse, type Row, type Table } from "./model/tables";
import {
  duplicate,
  freeName,
  graphFileName,
  move,
  Refusal,
  remove,
  rename,
  renameInUses,
  toggleBypass,
} from "./model/wiring";
import { valueOf } from "./model/xml";
import {
  currentGraph,
  documentAt,
  documentsInUse,
  folderOf,
  get,
  nameOf,
  notify,
  selectedNodes,
  set,
  type Level,
  type Sketch,
  type State,
} from "./store";
import { spliceDocument, type Drag } from "./text/editor";

export function tell(error: unknown): void {
  if (!(error instanceof Refusal || error instanceof Failure)) throw error;
  notify(error.message);
}

function editableGraph(): { path: string; graph: Graph } {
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

export function setTrail(trail: readonly Level[], selection: readonly string[] = []): void {
  const { pinned } = get();
  set({
    trail,
    selection,
    port: undefined,
    sketch: undefined,
    pinned: pinned && pinned.depth < trail.length ? pinned : undefined,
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
    pinned: undefined,
    build: undefined,
    crashes: {},
    times: {},
  });
  set({ showsGallery: false, panel: document?.graph?.text === document?.text ? "form" : "text" });
  setTrail([{ path }]);
  history.replaceState(null, "", `#${encodeURIComponent(nameOf(path))}`);
  void joinBuild(path);
}

export async function enter(node: GraphNode | undefined): Promise<void> {
  const document = documentAt(get());
  if (!document || node?.element.name !== "use") return;
  if (!node.id) return notify("Give it an id to go into it");
  const name = valueOf(node.element, "graph") ?? "";
  try {
    const path = await openDocument(get().values.at(-1)?.get(name) ?? name, folderOf(document.path));
    if (get().documents[path]?.saved.version) setTrail([...get().trail, { path, use: node.id }]);
    else notify(`There is no file ${name}`);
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

export function togglePin(): void {
  set({ pinned: get().pinned ? undefined : shownPort(get()) });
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

/** In the files that are open, and so in the one that led here. */
function followInUses(old: string, name: string): void {
  const state = get();
  const own = documentAt(state)?.path ?? "";
  for (const { path, graph, text, isEditable } of documentsInUse(state)) {
    const isOwn = (used: string) => [used, `${folderOf(path)}/${used.replace(/^\.\//, "")}`].includes(own);
    if (isEditable && graph?.text === text) spliceDocument(path, renameInUses(graph, isOwn, old, name));
  }
}

/** The current graph, once the library has found the names in its expressions. */
async function graphWithPieces(): Promise<{ path: string; graph: Graph; pieces: Pieces }> {
  const asked = editableGraph();
  const { pieces } = await call("names", { texts: expressionsIn(asked.graph) });
  return editableGraph().graph === asked.graph ? { ...asked, pieces } : graphWithPieces();
}

export async function renameParameter(old: string, name: string): Promise<void> {
  const { graph, pieces } = await graphWithPieces();
  const param = paramNamed(graph, old);
  if (param && edit(() => renameParam(graph, param, name, pieces))) followInUses(old, name);
}

export function renameNode(node: GraphNode, id: string): void {
  if (!edit((graph) => rename(graph, node, id))) return;
  if (node.id && node.element.name === "input") followInUses(node.id, id);
  const { pinned } = get();
  if (pinned?.shown?.id === node.key) set({ pinned: { ...pinned, shown: { ...pinned.shown, id } } });
  select([id]);
}

export function askForName(): void {
  const [node] = selectedNodes(get());
  if (!node || node.element.name === "output") return;
  set({
    question: {
      title: "Rename",
      hint: "Every reference follows.",
      value: node.id ?? "",
      answer: (id) => renameNode(node, id),
    },
  });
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

async function groupSelected(name: string): Promise<void> {
  const fileName = newFileName(name);
  const { path, graph, pieces } = await graphWithPieces();
  const { splices, file, id } = group(graph, selectedNodes(get()), fileName, pieces);
  await createFile(`${folderOf(path)}/${fileName}`, new TextEncoder().encode(file));
  if (currentGraph(get())?.text === graph.text && edit(() => splices)) select([id]);
}

export function askForGroup(): void {
  const last = selectedNodes(get()).at(-1);
  const hint =
    "The selected nodes move to this new file, and one node stands for them. As in any sub-graph, what is random gets a pattern of its own.";
  if (last)
    set({
      question: {
        title: "Make a sub-graph",
        hint,
        value: freeFileName(last.id ?? "part"),
        answer: groupSelected,
      },
    });
}

/** Every type of node, and each graph that has an output. */
export function offeredTables(state: State): Table[] {
  const { tables, trail } = state;
  const open = trail.map(({ path }) => nameOf(path));
  const subGraphs = [...tables.subGraphs.values()].filter(
    ({ name, attributes }) => !open.includes(name) && attributes.some((row) => row.role === "output"),
  );
  return [...tables.types.values(), ...subGraphs.map(({ name }) => tableOfUse(tables, name))];
}

export function resultSite(site: Site = {}): Site {
  const state = get();
  const graph = currentGraph(state);
  const factsOf = factsAt(state);
  return { ...site, factsOf, result: graph && resultPorts(graph, factsOf) };
}

export function openSearch(site: Site, title: string): void {
  set({ search: { site: resultSite(site), title } });
}

/** After the selected node, or else at the end of the chain that makes the result. */
export function searchAfterSelection(): void {
  const node = selectedNodes(get()).at(-1);
  const { port } = get();
  const from =
    node?.id && node.outputs.length
      ? port
        ? referenceTo(node, port)
        : mainPortOf(node, factsAt(get()))
      : undefined;
  openSearch({ from, joinsChain: true }, from ? `Add after ${from.id}` : "Add a node");
}

function drawnRow(table: Table): Row | undefined {
  return table.attributes.find((row) => row.handle === "line" || row.handle === "places");
}

function place(table: Table, site: Site): string | undefined {
  let added: string | undefined;
  edit((graph) => {
    const { splices, id } = addNode(graph, table, site);
    added = id;
    return splices;
  });
  if (added) select([added]);
  if (added && get().panel !== "text") set({ panel: "form" });
  return added;
}

function startSketch(table: Table, shape: Sketch["shape"], site: Site, use?: string): void {
  const attribute = drawnRow(table)?.name;
  if (attribute) set({ sketch: { shape, points: [], target: { table, site, use }, attribute } });
}

/** Draws for the first type that makes geometry of just such a list. `use` names the type that is to read it. */
export function startShape(shape: Sketch["shape"], use?: string): void {
  const [handle, types] = shape === "places" ? ["places", Edge.points] : ["line", Edge.paths];
  const table = offeredTables(get()).find((each) => {
    const row = drawnRow(each);
    return (
      row?.handle === handle &&
      isNeeded(row) &&
      each.attributes.some((output) => output.role === "output" && output.types === types)
    );
  });
  if (table) startSketch(table, shape, resultSite(), use);
}

/** One that is nothing without its places is drawn first. */
export function addChosen(table: Table, wish: Site): void {
  const graph = currentGraph(get());
  const site = graph && fits(graph, table, wish) ? wish : { ...wish, from: undefined, into: undefined };
  const row = drawnRow(table);
  const lacksStops =
    stopsOf(table) && !site.replaces && !(graph && site.from && typesOf(graph, site.from) & Edge.points);
  if (lacksStops) startSketch(table, "line", site);
  else if (row && isNeeded(row)) startSketch(table, row.handle === "line" ? "line" : "places", site);
  else if (graph && lacksLine(graph, table, site)) startShape("line", table.name);
  else if (stopsOf(table)) askForUse(place(table, site), site, "line");
  else place(table, site);
}

/** Geometry does nothing until a node reads it. */
function askForUse(
  id: string | undefined,
  { result: ports, factsOf }: Site,
  shape: Sketch["shape"],
  query?: string,
): void {
  const graph = currentGraph(get());
  const result = graph && resultOf(graph, factsAt(get()));
  const shownBy = shape === "outline" || result?.outputs.length ? undefined : result?.key;
  const title = shape === "places" ? "What stands at these places?" : `What does this ${shape} do?`;
  if (id)
    set({
      search: { site: { result: ports, factsOf, from: { id }, joinsChain: true, shownBy }, title, query },
    });
}

export function leastPoints({ shape }: Sketch): number {
  return { places: 1, line: 2, outline: 3 }[shape];
}

export function finishSketch(): void {
  const { sketch } = get();
  if (!sketch || sketch.points.length < leastPoints(sketch)) return;
  const { target, attribute, points, shape } = sketch;
  set({ sketch: undefined });
  if ("key" in target) {
    edit((graph) => {
      const own = graph.byKey.get(target.key)?.element;
      const element = target.child === undefined ? own : own?.children[target.child];
      return element ? setAttribute(graph.text, element, attribute, pointsText(points)) : [];
    });
    return;
  }
  const canClose = target.table.attributes.some((row) => row.name === "closed");
  const drawn = shape === "outline" && !canClose ? [...points, ...points.slice(0, 1)] : points;
  const values = valuesOfStops(target.table, points) ?? {
    [attribute]: pointsText(drawn),
    closed: shape === "outline" && canClose ? "true" : undefined,
  };
  const id = place(target.table, { ...target.site, values });
  const isLoose =
    !target.site.into &&
    target.table.attributes.some((row) => row.role === "output" && row.types & (Edge.paths | Edge.points));
  if (isLoose) askForUse(id, target.site, shape, target.use);
}
