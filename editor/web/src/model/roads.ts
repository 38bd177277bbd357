// A road that is drawn is routed and built in one gesture.
import { addNode, joinTo, type Added, type Site } from "./adding";
import { changedBy, isOff, referenceTo, type Graph, type GraphNode, type Reference } from "./graph";
import { readPorts } from "./ground";
import { stopsOf } from "./handles";
import { difference, setAttribute, type Values } from "./splice";
import { Edge, type Row, type Table, type Tables } from "./tables";
import { isPinned, Refusal } from "./wiring";
import { valueOf } from "./xml";

const GRADE = "grade";
/** What of a road the writers take, under these names on both sides. */
const WRITTEN_PARTS = ["paths", "bridges"];

function modeRowOf(table: Table | undefined): Row | undefined {
  return table?.attributes.find(({ choices }) => choices?.includes(GRADE));
}

export function isGrader(node: GraphNode | undefined): node is GraphNode {
  return !!node && !isOff(node) && valueOf(node.element, modeRowOf(node.table)?.name ?? "") === GRADE;
}

export function routerOf({ types }: Tables): Table | undefined {
  return [...types.values()].find(stopsOf);
}

/** The node that has built the result's roads, if nothing has changed the ground since. */
export function lastGrader(graph: Graph, { result = [] }: Site): GraphNode | undefined {
  const node = graph.byKey.get(result[0]?.id ?? "");
  return isGrader(node) && !isPinned(node) ? node : undefined;
}

/** One node builds them all, so that they meet at one height, and whatever knew of the old knows of the new. */
function joinRoads(graph: Graph, grader: GraphNode, router: Table, site: Site): { graph: Graph; id: string } {
  const inputOf = (now: Graph) =>
    now.byKey.get(grader.key)?.inputs.find(({ row }) => row.types === Edge.paths);
  const rows = router.attributes.filter(({ role, common }) => role === "input" && !common);
  const values: Values = Object.fromEntries(
    rows.flatMap(({ name }) => {
      const value = valueOf(grader.element, name);
      return value ? [[name, value]] : [];
    }),
  );
  const input = inputOf(graph);
  const known = site.from && rows.find(({ types }) => types === Edge.paths);
  if (known && input) values[known.name] = valueOf(grader.element, input.row.name);
  const { splices, id } = addNode(graph, router, {
    from: site.from,
    replaces: site.replaces,
    precedes: grader.key,
    values: { ...values, ...site.values },
  });
  const routed = changedBy(graph, splices);
  const now = inputOf(routed);
  if (!now) return { graph: routed, id };
  return {
    id,
    graph: known
      ? changedBy(routed, setAttribute(routed.text, now.element, now.row.name, id))
      : joinTo(routed, grader.key, now.key, { id }),
  };
}

function withWrittenParts(graph: Graph, id: string): Graph {
  const grader = graph.byKey.get(id);
  const writers = graph.nodes.filter((node) => !node.outputs.length && readPorts(node).length);
  let now = graph;
  for (const { key, inputs } of writers)
    for (const name of WRITTEN_PARTS)
      if (grader?.outputs.some((row) => row.name === name) && inputs.some((input) => input.key === name))
        now = joinTo(now, key, name, referenceTo(grader, name));
  return now;
}

function firstRoads(graph: Graph, router: Table, site: Site): { graph: Graph; id: string } {
  const table = [...graph.tables.types.values()].find(modeRowOf);
  const mode = modeRowOf(table)?.name;
  if (!table || !mode) throw new Refusal("No node that builds roads is installed");
  const { splices, id } = addNode(graph, router, site);
  const routed = changedBy(graph, splices);
  const from: Reference = { id };
  const { result, factsOf } = site;
  const built = addNode(routed, table, {
    from,
    result,
    factsOf,
    joinsChain: true,
    name: "road",
    values: { [mode]: GRADE },
  });
  return { id, graph: withWrittenParts(changedBy(routed, built.splices), built.id) };
}

/** The site gives the stops as its values, or the places of a network as what it reads. The id is the router's. */
export function addRoad(start: Graph, router: Table, site: Site): Added {
  const grader = lastGrader(start, site);
  const { graph, id } = grader ? joinRoads(start, grader, router, site) : firstRoads(start, router, site);
  return { id, splices: [difference(start.text, graph.text)] };
}

/** The site's values are those of a new node of `places`. */
export function addNetwork(start: Graph, router: Table, places: Table, site: Site): Added {
  const grader = lastGrader(start, site);
  const { splices, id } = addNode(
    start,
    places,
    grader ? { values: site.values, precedes: grader.key } : site,
  );
  const placed = changedBy(start, splices);
  const roads = addRoad(placed, router, { ...site, from: { id }, values: {} });
  return { id: roads.id, splices: [difference(start.text, changedBy(placed, roads.splices).text)] };
}
