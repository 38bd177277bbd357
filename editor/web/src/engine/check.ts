// After each edit: has the graph checked, works out its expressions, and decides what the land shows.
import { encode } from "../model/encoding";
import { isWriter, readGraph, referenceText, upstreamOf, type Graph, type Reference } from "../model/graph";
import { lookOf, type FactsOf } from "../model/look";
import { expressionsIn } from "../model/params";
import { applied } from "../model/splice";
import { readTable, type Row, type SentTable, type Table } from "../model/tables";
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
  textsOf,
  until,
  valuesAt,
  writtenText,
  type Document,
  type State,
} from "../store";
import { callOn, serially, type Bytes, type Checked, type Subject } from "./api";
import { restoreDrafts } from "./documents";

/** A node that has crashed stays off until its text is changed. */
function crashedIds({ crashes }: State, graph: Graph | undefined): string[] {
  return Object.entries(crashes).flatMap(([key, { id, written }]) => {
    const node = graph?.byKey.get(key);
    return graph && node && writtenText(graph, node.element) === written ? [id] : [];
  });
}

export function currentSubject(state: State): Subject | undefined {
  const root = documentAt(state, 0);
  if (!root || !state.start) return undefined;
  const { defines, seed, samples } = state.start;
  const unsaved = Object.values(state.documents).filter((each) => each !== root && isUnsaved(each));
  const subGraphs = Object.fromEntries(unsaved.map(({ path, text }) => [path, text]));
  return {
    setup: { file: root.path, defines, seed, samples, subGraphs, off: crashedIds(state, root.graph) },
    bytes: encode(root.text, root.saved.format),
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
function subGraphsToDescribe(state: State): { name: string; folder: string }[] {
  const { sharedGraphs = [], ownGraphs = [], folder = "" } = state.start ?? {};
  const folders = new Map(state.checked ? [] : [...sharedGraphs, ...ownGraphs].map((name) => [name, folder]));
  state.trail.forEach(({ path }, depth) => {
    for (const { element } of documentAt(state, depth)?.graph?.nodes ?? []) {
      const name = element.name === "use" ? valueOf(element, "graph") : undefined;
      if (name) folders.set(name, folderOf(path));
    }
  });
  return [...folders].map(([name, from]) => ({ name, folder: from }));
}

/** A sub-graph need not declare what its outputs give, but a <use> of it shows that. */
function withFoundTypes(
  state: State,
  { ports }: Checked,
  name: string,
  sent: SentTable | null | undefined,
): Table | undefined {
  const table = sent && readTable(sent);
  const uses = graphsOnTrail(state).flatMap((graph, depth) =>
    (graph?.nodes ?? [])
      .filter(({ element }) => element.name === "use" && valueOf(element, "graph") === name)
      .map(({ id }) => prefixAt(state, depth) + id),
  );
  const found = (row: Row) => {
    const facts = uses.map((id) => ports[`${id}.${row.name}`]).find(Boolean);
    const earlier = state.tables.subGraphs
      .get(name)
      ?.attributes.find((each) => each.role === "output" && each.name === row.name);
    return { ...row, types: facts?.type ?? (row.types & (earlier?.types ?? row.types) || row.types) };
  };
  return table
    ? { ...table, attributes: table.attributes.map((row) => (row.role === "output" ? found(row) : row)) }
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

function keysOf({ ports }: Checked): Map<string, string | undefined> {
  const keys = new Map<string, string | undefined>();
  for (const [asked, { name, key, ground, groundKey }] of Object.entries(ports))
    keys
      .set(asked, key)
      .set(name, key)
      .set(ground ?? "", groundKey);
  return keys;
}

/** Writers bring plugins and codecs that no picture needs, so a graph is first shown without them. */
function withoutWriters({ graph, text, saved }: Document): Bytes | undefined {
  const writers = graph?.text === text ? graph.nodes.filter(isWriter) : [];
  const blanks = writers.map(({ element: { from, to } }) => ({
    from,
    to,
    insert: text.slice(from, to).replace(/./g, " "),
  }));
  return blanks.length ? encode(applied(text, blanks), saved.format) : undefined;
}

async function check(): Promise<void> {
  const state = get();
  const [whole, root] = [currentSubject(state), documentAt(state, 0)];
  if (!whole || !root) return;
  const bare = state.checked || whole.setup.off.length ? undefined : withoutWriters(root);
  const subject = { ...whole, bytes: bare ?? whole.bytes };
  const subGraphs = subGraphsToDescribe(state);
  const levels = graphsOnTrail(state).map((graph, depth) => ({
    within: prefixAt(state, depth).slice(0, -1),
    texts: graph ? expressionsIn(graph) : [],
  }));
  const asked = { ports: portNames(state), subGraphs, levels, texts: levels.at(-1)?.texts };
  const checked = await callOn("check", "check", subject, asked);
  const found = subGraphs.map(({ name }, i): [string, Table | undefined] => [
    name,
    withFoundTypes(state, checked, name, checked.subGraphs[i]),
  ]);
  if (adoptTables(found) || (await restoreDrafts(checked.inputs))) return check();
  const values = checked.values.map((level) => new Map(Object.entries(level)));
  // A look that is chosen from a newer graph than these facts is put right by the next check.
  if (get().trail !== state.trail) return;
  const diagnostics = checked.diagnostics.filter(
    ({ severity, node }) => !bare || (severity === "error" && node),
  );
  set({ checked: { ...checked, diagnostics, subject, keys: keysOf(checked) }, values });
  if (bare)
    void until(({ wanted, picture, failures }) => !wanted || !!picture || failures.length > 0).then(
      checkSoon,
    );
}

let checksAsked = 0;

const runChecks = serially(async () => {
  const answered = checksAsked;
  await check().finally(() => set({ isChecking: answered !== checksAsked }));
});

function checkSoon(): void {
  checksAsked++;
  // In this order the call goes out before React renders.
  runChecks();
  set({ isChecking: true });
}

function outermostId(port: string): string {
  return /^[^./[]*/.exec(port)?.[0] ?? "";
}

/** Changes whenever a port is to be read again. */
export function signatureOf(state: State, port: string): string {
  return `${state.epoch} ${state.checked?.keys.get(port)}`;
}

export function shownPort(state: State): { depth: number; shown?: Reference } {
  const key = selectedNodes(state).at(-1)?.key;
  return (
    state.held ??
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
  if (depth && look.settings.palette !== "gray") look.settings = lookAt(state, 0)?.settings ?? look.settings;
  look.settings.seaLevel ??= state.checked.seaLevel;
  const ground = look.ground ? [look.ground] : [];
  const ports = [...ground, ...look.overlays.map(({ port }) => port)];
  const signatures = new Map(ports.map((port) => [port, signatureOf(state, port)]));
  const signature = JSON.stringify([look, [...signatures]]);
  const { subject, keys } = state.checked;
  const root = documentAt(state, 0)?.graph;
  if (!root || signature === state.wanted?.signature) return;
  const nodes = new Map([...upstreamOf(root, ground.map(outermostId))].map((id) => [id, keys.get(id)]));
  set({ wanted: { look, signature, signatures, subject, nodes } });
}

/** A held view goes with its node, however that was removed. */
function dropLostHold(): void {
  const { held } = get();
  const graph = held && documentAt(get(), held.depth)?.graph;
  if (held?.shown && !graph?.byKey.has(held.shown.id)) set({ held: undefined });
}

export function keepChecked(): void {
  onChange((state) => [textsOf(state), state.trail, state.epoch, state.crashes, state.start], checkSoon);
  onChange((state) => [state.checked], dropLostHold);
  onChange((state) => [state.checked], chooseLook);
  // A node that was selected as it was added is not known until the check is back.
  onChange(
    (state) => [state.selection, state.port, state.held],
    () => {
      const { depth, shown } = shownPort(get());
      if (lookAt(get(), depth, shown) || !get().isChecking || depth) chooseLook();
    },
  );
}
