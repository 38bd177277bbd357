// What buttons, keys and drags do.
import { Failure } from "./engine/api";
import { joinBuild } from "./engine/build";
import { factsAt, shownPort } from "./engine/check";
import { createFile, openDocument } from "./engine/documents";
import { addNode, fits, lacksLine, type Added, type Site } from "./model/adding";
import { encode } from "./model/encoding";
import { referenceTo, typesOf, type Graph, type GraphNode, type Point } from "./model/graph";
import { mainPortOf, resultOf, resultPorts } from "./model/ground";
import { pointsText, stopsOf, valuesOfStops } from "./model/handles";
import { addNetwork, addRoad, lastGrader, routerOf } from "./model/roads";
import type { Splice, Values } from "./model/splice";
import { Edge, isNeeded, tableOfUse, type Row, type Table } from "./model/tables";
import { duplicate, freeName, graphFileName, move, Refusal, remove, toggleBypass } from "./model/wiring";
import { valueOf } from "./model/xml";
import {
  currentGraph,
  documentAt,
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

export function setTrail(trail: readonly Level[], selection: readonly string[] = []): void {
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

/** Makes a gesture that adds a node, and shows that. */
export function add(gesture: (graph: Graph) => Added): string | undefined {
  let added: string | undefined;
  edit((graph) => {
    const { splices, id } = gesture(graph);
    added = id;
    return splices;
  });
  if (added) select([added]);
  if (added && get().panel !== "text") set({ panel: "form" });
  return added;
}

export function startSketch(sketch: Omit<Sketch, "points">): void {
  set({ sketch: { ...sketch, points: [] }, brush: undefined });
}

export function leastPoints({ shape, least }: Sketch): number {
  return least ?? { places: 1, line: 2, outline: 3 }[shape];
}

export function finishSketch(): void {
  const { sketch } = get();
  if (!sketch || sketch.points.length < leastPoints(sketch)) return;
  set({ sketch: undefined });
  sketch.finish(sketch.points);
}

/** Geometry does nothing until a node reads it. */
export function askForUse(id: string | undefined, shape: Sketch["shape"], query?: string): void {
  const graph = currentGraph(get());
  const result = graph && resultOf(graph, factsAt(get()));
  const shownBy = shape === "outline" || result?.outputs.length ? undefined : result?.key;
  const title = shape === "places" ? "What stands at these places?" : `What does this ${shape} do?`;
  if (id) set({ search: { site: resultSite({ from: { id }, joinsChain: true, shownBy }), title, query } });
}

function drawnValues(table: Table, shape: Sketch["shape"], points: readonly Point[]): Values {
  const canClose = table.attributes.some((row) => row.name === "closed");
  const drawn = shape === "outline" && !canClose ? [...points, ...points.slice(0, 1)] : points;
  return {
    [drawnRow(table)?.name ?? ""]: pointsText(drawn),
    closed: shape === "outline" && canClose ? "true" : undefined,
  };
}

/** `use` names the type that is to read it. */
function sketchNode(table: Table, shape: Sketch["shape"], site: Site, use?: string): void {
  const isGeometry = table.attributes.some(
    (row) => row.role === "output" && row.types & (Edge.paths | Edge.points),
  );
  const finish = (points: Point[]) => {
    const values = drawnValues(table, shape, points);
    const id = add((graph) => addNode(graph, table, resultSite({ ...site, values })));
    if (isGeometry && !site.into) askForUse(id, shape, use);
  };
  startSketch({ shape, finish });
}

/** The first type that makes geometry of just such a list. */
function tableOfShape(shape: Sketch["shape"]): Table | undefined {
  const [handle, types] = shape === "places" ? ["places", Edge.points] : ["line", Edge.paths];
  return offeredTables(get()).find((each) => {
    const row = drawnRow(each);
    return (
      row?.handle === handle &&
      isNeeded(row) &&
      each.attributes.some((output) => output.role === "output" && output.types === types)
    );
  });
}

export function startShape(shape: Sketch["shape"], use?: string): void {
  const table = tableOfShape(shape);
  if (table) sketchNode(table, shape, {}, use);
}

/** Into an input it is only routed, and otherwise built too. */
function route(router: Table, site: Site): void {
  add((graph) => (site.into ? addNode : addRoad)(graph, router, resultSite(site)));
}

export function startRoad(router = routerOf(get().tables), site: Site = {}): void {
  if (!router) return notify("No node that finds roads is installed");
  const finish = (points: Point[]) => route(router, { ...site, values: valuesOfStops(router, points) });
  startSketch({ shape: "line", tool: "road", finish });
}

export function startNetwork(): void {
  const [router, table, now] = [routerOf(get().tables), tableOfShape("places"), currentGraph(get())];
  if (!router || !table || !now) return notify("No node that finds roads is installed");
  const finish = (points: Point[]) =>
    add((graph) =>
      addNetwork(graph, router, table, resultSite({ values: drawnValues(table, "places", points) })),
    );
  startSketch({ shape: "places", tool: "network", least: lastGrader(now, resultSite()) ? 1 : 2, finish });
}

/** One that is nothing without its places is drawn first. */
export function addChosen(table: Table, wish: Site): void {
  const graph = currentGraph(get());
  const site = graph && fits(graph, table, wish) ? wish : { ...wish, from: undefined, into: undefined };
  const row = drawnRow(table);
  const hasStops = site.replaces ?? (graph && site.from && typesOf(graph, site.from) & Edge.points);
  if (stopsOf(table) && hasStops) route(table, site);
  else if (stopsOf(table)) startRoad(table, { ...site, from: undefined });
  else if (row && isNeeded(row)) sketchNode(table, row.handle === "line" ? "line" : "places", site);
  else if (graph && lacksLine(graph, table, site)) startShape("line", table.name);
  else add((now) => addNode(now, table, site));
}
