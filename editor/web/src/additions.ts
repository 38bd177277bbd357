// Adding nodes: searching for one, and drawing the places that it needs.
import { edit, select } from "./actions";
import { factsAt } from "./engine/check";
import { addNode, fits, lacksLine, type Added, type Site } from "./model/adding";
import { referenceTo, typesOf, type Graph, type Point } from "./model/graph";
import { mainPortOf, resultOf, resultPorts } from "./model/ground";
import { pointsText, stopsOf, valuesOfStops } from "./model/handles";
import { addNetwork, addRoad, lastGrader, routerOf } from "./model/roads";
import type { Values } from "./model/splice";
import { Edge, isNeeded, tableOfUse, type Row, type Table } from "./model/tables";
import { currentGraph, get, nameOf, notify, selectedNodes, set, type Sketch, type State } from "./store";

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
