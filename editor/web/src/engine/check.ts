// After each edit: has the graph checked, works out its expressions, and decides what the land shows.
import { encode } from "../model/encoding";
import { readGraph, referenceText, upstreamOf, type Graph, type Reference } from "../model/graph";
import { lookOf, type FactsOf } from "../model/look";
import { elementsIn, isExpression } from "../model/params";
import { signaturesOf } from "../model/signatures";
import { applied, elementText, setAttribute, type Splice } from "../model/splice";
import type { Row, Table } from "../model/tables";
import { valueOf } from "../model/xml";
import {
  documentAt,
  folderOf,
  get,
  isUnsaved,
  onChange,
  prefixAt,
  selectedNodes,
  set,
  valuesAt,
  writtenText,
  type Document,
  type State,
} from "../store";
import { callOn, serially, type Checked, type Subject } from "./api";
import { writeDrafts } from "./documents";

/** No plugin can have this type, so a crashed node and its readers are not run. */
export const CRASHED = "crashed-node";

function unsavedSubGraphs(state: State): Document[] {
  return Object.values(state.documents).filter((each) => each !== documentAt(state, 0) && isUnsaved(each));
}

/** Crashed nodes are switched off, and unsaved sub-graphs are read from their drafts. No line moves. */
function standIns(state: State, { path }: Document, graph: Graph): Splice[] {
  return graph.nodes.flatMap(({ key, element }) => {
    if (state.crashes[key]?.written === writtenText(graph, element)) {
      const starts =
        element.endTag === undefined ? [element.from + 1] : [element.from + 1, element.endTag + 2];
      return starts.map((from) => ({ from, to: from + element.name.length, insert: CRASHED }));
    }
    const used =
      element.name === "use" ? state.documents[`${folderOf(path)}/${valueOf(element, "graph")}`] : undefined;
    return used?.draft?.path && isUnsaved(used)
      ? setAttribute(graph.text, element, "graph", used.draft.path)
      : [];
  });
}

export async function currentSubject(): Promise<Subject | undefined> {
  if (unsavedSubGraphs(get()).length) await writeDrafts();
  const state = get();
  const root = documentAt(state, 0);
  if (!root || !state.start) return undefined;
  const { defines, seed, samples } = state.start;
  const splices = root.graph?.text === root.text ? standIns(state, root, root.graph) : [];
  return {
    setup: { file: root.path, defines, seed, samples },
    bytes: encode(applied(root.text, splices), root.saved.format),
  };
}

function graphsOnTrail(state: State): (Graph | undefined)[] {
  return state.trail.map((_, depth) => documentAt(state, depth)?.graph);
}

function portNames(state: State): string[] {
  return graphsOnTrail(state).flatMap((graph, depth) =>
    (graph?.nodes ?? []).flatMap(({ id, outputs, element }) => {
      if (!id || !outputs.length) return [];
      const ports = element.name === "input" ? [] : outputs.map(({ name }) => `${id}.${name}`);
      return [id, ...ports].map((name) => prefixAt(state, depth) + name);
    }),
  );
}

export function factsAt(state: State, depth = state.trail.length - 1): FactsOf {
  return (reference) => state.checked?.ports[prefixAt(state, depth) + referenceText(reference)];
}

/** The library's are asked for once, and those in use each time, since they may have changed. */
function subGraphsToDescribe(state: State): { known: string; name: string; folder: string }[] {
  const wanted = new Map<string, { known: string; name: string; folder: string }>();
  const { sharedGraphs = [], ownGraphs = [], folder = "" } = state.start ?? {};
  if (!state.checked)
    for (const name of [...sharedGraphs, ...ownGraphs]) wanted.set(name, { known: name, name, folder });
  state.trail.forEach(({ path }, depth) => {
    for (const { element } of documentAt(state, depth)?.graph?.nodes ?? []) {
      const known = element.name === "use" ? valueOf(element, "graph") : undefined;
      const draft = state.documents[`${folderOf(path)}/${known}`]?.draft?.path;
      if (known) wanted.set(known, { known, name: draft || known, folder: folderOf(path) });
    }
  });
  return [...wanted.values()];
}

/** A sub-graph need not declare what its outputs give, but a <use> of it shows that. */
function withFoundTypes(
  state: State,
  { ports }: Checked,
  name: string,
  table: Table | null | undefined,
): Table | undefined {
  const uses = graphsOnTrail(state).flatMap((graph, depth) =>
    (graph?.nodes ?? [])
      .filter(({ element }) => element.name === "use" && valueOf(element, "graph") === name)
      .map(({ id }) => prefixAt(state, depth) + id),
  );
  const found = (row: Row) => {
    const facts = uses.map((id) => ports[`${id}.${row.name}`]).find(Boolean);
    const earlier = state.tables.subGraphs
      .get(name)
      ?.rows.find((each) => each.role === "output" && each.name === row.name);
    return { ...row, types: facts?.type ?? (row.types & (earlier?.types ?? row.types) || row.types) };
  };
  return table
    ? { ...table, rows: table.rows.map((row) => (row.role === "output" ? found(row) : row)) }
    : undefined;
}

/** Gives whether any table is new. */
function adoptTables(found: [string, Table | null | undefined][]): boolean {
  const state = get();
  const subGraphs = new Map(state.tables.subGraphs);
  const changed = found.filter(
    ([name, table]) => table && JSON.stringify({ ...table, name }) !== JSON.stringify(subGraphs.get(name)),
  );
  if (!changed.length) return false;
  for (const [name, table] of changed) if (table) subGraphs.set(name, { ...table, name });
  const tables = { ...state.tables, subGraphs };
  const reread = (each: Document) => ({
    ...each,
    graph: each.graph && readGraph(each.graph.text, each.graph.root, tables),
  });
  set({
    tables,
    documents: Object.fromEntries(Object.values(state.documents).map((each) => [each.path, reread(each)])),
  });
  return true;
}

/** The library works expressions out as the defaults of parameters, in a graph made for the purpose. */
async function workOut(
  graph: Graph,
  subject: Subject,
  { world, seed }: Checked,
): Promise<Map<string, string>> {
  const written = elementsIn(graph.root).flatMap(({ attributes }) =>
    attributes.map(({ value }) => value.trim()),
  );
  const expressions = [...new Set(written.filter(isExpression))];
  if (!expressions.length) return new Map();
  const lines = [
    elementText("world", {
      size: String(world.spacing * (world.width - 1)),
      samples: `${world.width} ${world.height}`,
      seed,
    }),
    ...graph.params.map((param) => writtenText(graph, param)),
    ...expressions.map((each, i) =>
      elementText("param", { name: `editor_value_${i}`, type: "string", default: each }),
    ),
  ];
  const bytes = new TextEncoder().encode(elementText("graph", { version: "2" }, lines));
  const { params } = await callOn("check", "values", { setup: subject.setup, bytes });
  return new Map(
    expressions.flatMap((each, i) => {
      const value = params[`editor_value_${i}`];
      return typeof value === "string" ? [[each, value] as const] : [];
    }),
  );
}

/** A sub-graph's parameters are what its <use> gives them. */
async function valuesOnTrail(
  state: State,
  subject: Subject,
  checked: Checked,
): Promise<Map<string, string>[]> {
  const graphs = graphsOnTrail(state);
  const all: Map<string, string>[] = [];
  for (const [depth, graph] of graphs.entries()) {
    const use = graphs[depth - 1]?.byKey.get(state.trail[depth]?.use ?? "")?.element;
    const given = (graph?.params ?? []).flatMap((param) => {
      const name = valueOf(param, "name") ?? "";
      const value = valueOf(use, name);
      return value === undefined ? [] : [[name, all[depth - 1]?.get(value) ?? value] as const];
    });
    const setup = depth ? { ...subject.setup, defines: Object.fromEntries(given) } : subject.setup;
    all.push(graph ? await workOut(graph, { ...subject, setup }, checked) : new Map());
  }
  return all;
}

async function check(): Promise<void> {
  const subject = await currentSubject();
  const state = get();
  if (!subject) return;
  const subGraphs = subGraphsToDescribe(state);
  // The values need the world, which is seldom another than last time.
  const [checked, hoped] = await Promise.all([
    callOn("check", "check", subject, { ports: portNames(state), subGraphs }),
    state.checked && valuesOnTrail(state, subject, state.checked),
  ]);
  if (
    adoptTables(
      subGraphs.map(({ known }, i) => [known, withFoundTypes(state, checked, known, checked.subGraphs[i])]),
    )
  )
    return check();
  const graph = documentAt(state, 0)?.graph;
  const common = JSON.stringify([
    subject.setup.file,
    state.epoch,
    checked.world,
    checked.seed,
    valueOf(graph?.world, "margin"),
    unsavedSubGraphs(state).map(({ text }) => text),
  ]);
  const signatures = graph ? signaturesOf(graph, checked.params, common) : new Map<string, string>();
  const isSameWorld =
    JSON.stringify([checked.world, checked.seed]) ===
    JSON.stringify([state.checked?.world, state.checked?.seed]);
  const values = (isSameWorld && hoped) || (await valuesOnTrail(state, subject, checked));
  // A look that is chosen from a newer graph than these facts is put right by the next check.
  if (get().trail === state.trail) set({ checked: { ...checked, subject, signatures }, values });
}

function outermostId(port: string): string {
  return /^[^./[]*/.exec(port)?.[0] ?? "";
}

/** Changes whenever the contents of a port, named as the library names it, may. */
export function signatureOf(state: State, port: string): string {
  return `${port} ${state.checked?.signatures.get(outermostId(port))}`;
}

export function shownPort(state: State): { depth: number; shown?: Reference } {
  const key = selectedNodes(state).at(-1)?.key;
  return (
    state.pinned ??
    (key ? { depth: state.trail.length - 1, shown: { id: key, port: state.port } } : { depth: 0 })
  );
}

function lookAt(state: State, depth: number, shown?: Reference) {
  const graph = documentAt(state, depth)?.graph;
  return graph && lookOf(graph, shown, factsAt(state, depth), valuesAt(state, depth));
}

function chooseLook(): void {
  const state = get();
  const { depth, shown } = shownPort(state);
  const look = lookAt(state, depth, shown);
  if (!look || !state.checked) return set({ wanted: undefined });
  if (depth && look.weather.palette !== "gray") look.weather = lookAt(state, 0)?.weather ?? look.weather;
  const ports = [look.ground, ...look.dressing.map(({ port }) => port)];
  const signature = JSON.stringify([look, ports.map((port) => signatureOf(state, port))]);
  const { subject, signatures } = state.checked;
  const root = documentAt(state, 0)?.graph;
  if (!root || signature === state.wanted?.signature) return;
  const nodes = new Map([...upstreamOf(root, ports.map(outermostId))].map((id) => [id, signatures.get(id)]));
  set({ wanted: { look, signature, subject, nodes } });
}

export function keepChecked(): void {
  let asked = 0;
  const soon = serially(async () => {
    const answered = asked;
    await check().finally(() => set({ isChecking: answered !== asked }));
  });
  const texts = (state: State) =>
    Object.values(state.documents)
      .map((each) => each.text)
      .join();
  onChange(
    (state) => [texts(state), state.trail, state.epoch, state.crashes, state.start],
    () => {
      asked++;
      set({ isChecking: true });
      soon();
    },
  );
  onChange((state) => [state.checked], chooseLook);
  // A node that was selected as it was added is not known until the check is back.
  onChange(
    (state) => [state.selection, state.port, state.pinned],
    () => {
      const { depth, shown } = shownPort(get());
      if (lookAt(get(), depth, shown) || get().checked?.signatures.has(shown?.id ?? "") || depth)
        chooseLook();
    },
  );
}
