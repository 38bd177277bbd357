// All that the page knows. The texts are the model, and the rest is derived from them or is passing.
import type { EditorState } from "@codemirror/state";
import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { Built, Checked, Diagnostic, Progress, Start, Subject, Times } from "./engine/api";
import type { Site } from "./model/adding";
import type { Format } from "./model/encoding";
import type { Graph, GraphNode, Point, Reference } from "./model/graph";
import type { Look } from "./model/look";
import type { Brush } from "./model/painting";
import type { Values } from "./model/splice";
import type { Row, Tables } from "./model/tables";
import type { Element } from "./model/xml";

/** A file's contents on disk. */
export interface Stored {
  text: string;
  format: Format;
  version: string;
  /** Of a file that has gone, the version that it had. */
  lostVersion?: string;
}

export interface Document {
  path: string;
  isEditable: boolean;
  saved: Stored;
  editor: EditorState;
  text: string;
  /** The last one that was well-formed. */
  graph?: Graph;
  /** What somebody else has saved while there were unsaved changes here. */
  rival?: Stored;
  /** What the server has of the unsaved text. */
  draft?: { text: string; version: string };
  /** The tab whose draft was taken over, until this tab's own has replaced that. */
  formerTab?: string;
  trouble?: string;
}

/** A file on the way into sub-graphs, with the id of the <use> that leads to it. */
export interface Level {
  path: string;
  use?: string;
}

/** What the land is to show. */
export interface Wanted {
  subject: Subject;
  look: Look;
  signature: string;
  /** By port; each changes whenever that is to be read again. */
  signatures: ReadonlyMap<string, string>;
  /** The key of each outermost node that its ground needs, by id. */
  nodes: ReadonlyMap<string, string | undefined>;
}

/** Clicks on the land are making a list of places. */
export interface Sketch {
  shape: "line" | "outline" | "places";
  /** The tool that began it, if that is not named by its shape. */
  tool?: "road" | "network";
  points: Point[];
  least?: number;
  finish: (points: Point[]) => void;
}

export interface Question {
  title: string;
  hint: string;
  value: string;
  answer: (value: string) => void | Promise<void>;
}

export interface Choice {
  title: string;
  options: { label: string; note?: string; help: string; choose: () => void }[];
}

/** Asks for some attributes of a node that is yet to be added. */
export interface Inquiry {
  title: string;
  message: string;
  rows: Row[];
  values: Values;
  answer: (values: Values) => Promise<void>;
}

export type Panel = "form" | "text" | "problems" | "build";

export interface State {
  start?: Start;
  tables: Tables;
  documents: Readonly<Record<string, Document>>;
  trail: readonly Level[];
  selection: readonly string[];
  /** The selected node's output, if not its first. */
  port?: string;
  /** The view that stays while other nodes are selected. */
  held?: { depth: number; shown?: Reference };

  /** Rises when an input file has changed, or the server has come back. */
  epoch: number;
  isOffline: boolean;
  /** The text or the trail has changed since `checked`. */
  isChecking: boolean;
  /** Nodes that are kept from running, by key, with the text that crashed. */
  crashes: Readonly<Record<string, { id: string; message: string; written: string }>>;
  checked?: Checked & { subject: Subject; keys: ReadonlyMap<string, string | undefined> };
  /** For each level, what its expressions come to. */
  values: readonly ReadonlyMap<string, string>[];
  wanted?: Wanted;
  /** The look whose heights are on the land. */
  picture?: Look;
  /** Until the heights that an edit has changed are sharp. */
  progress?: Progress;
  failures: readonly Diagnostic[];
  times: Times;
  build?: {
    progress?: Progress;
    /** The node that is being pinned in place of a build. */
    pinning?: string;
    built?: Built;
    failures?: Diagnostic[];
    error?: string;
    seconds?: number;
    isOld?: boolean;
  };

  panel: Panel;
  showsGallery: boolean;
  showsKeys: boolean;
  search?: { site: Site; title: string; query?: string };
  sketch?: Sketch;
  /** Drags on the land paint. */
  brush?: Brush;
  question?: Question;
  inquiry?: Inquiry;
  choice?: Choice;
  /** One that lasts stays until the next. */
  notice?: { text: string; lasts?: boolean };
}

export const useStore = create<State>(() => ({
  tables: { types: new Map(), keywords: new Map(), subGraphs: new Map() },
  documents: {},
  trail: [],
  selection: [],
  epoch: 0,
  isOffline: false,
  isChecking: false,
  crashes: {},
  values: [],
  failures: [],
  times: {},
  panel: "form",
  showsGallery: false,
  showsKeys: false,
}));

/** For a component that is rendered again only when one of the things that it picks is another. */
export function usePicked<Picked extends object>(pick: (state: State) => Picked): Picked {
  return useStore(useShallow(pick));
}

export const { getState: get, setState: set } = useStore;

export function notify(text: string): void {
  set({ notice: { text } });
}

export function documentAt(state: State, depth = -1): Document | undefined {
  return state.documents[state.trail.at(depth)?.path ?? ""];
}

export function currentGraph(state: State): Graph | undefined {
  return documentAt(state)?.graph;
}

export function isUnsaved(document: Document): boolean {
  return document.text !== document.saved.text;
}

/** Not those of a graph that was open before. */
export function documentsInUse({ documents, trail, checked }: State): Document[] {
  const paths = new Set([...trail.map(({ path }) => path), ...(checked?.inputs ?? [])]);
  return Object.values(documents).filter(({ path }) => paths.has(path));
}

export function textsOf(state: State): string {
  return Object.values(state.documents)
    .map(({ text }) => text)
    .join();
}

export function selectedNodes(state: State): GraphNode[] {
  return state.selection.flatMap((key) => currentGraph(state)?.byKey.get(key) ?? []);
}

/** What stands before an id of that level, such as "isle/". */
export function prefixAt(state: State, depth = state.trail.length - 1): string {
  return state.trail
    .slice(1, depth + 1)
    .map(({ use }) => `${use}/`)
    .join("");
}

const NO_VALUES: ReadonlyMap<string, string> = new Map();

export function valuesAt(state: State, depth = state.trail.length - 1): ReadonlyMap<string, string> {
  return state.values[depth] ?? NO_VALUES;
}

export function writtenText(graph: Graph, element: Element): string {
  return graph.text.slice(element.from, element.to);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/"));
}

/** Calls `react` whenever one of the things that `pick` gives is another. */
export function onChange(pick: (state: State) => unknown[], react: () => void): void {
  useStore.subscribe((now, before) => {
    const old = pick(before);
    if (pick(now).some((each, i) => each !== old[i])) react();
  });
}

export async function until(holds: (state: State) => boolean): Promise<void> {
  while (!holds(get())) {
    await new Promise<void>((resolve) => {
      const unsubscribe = useStore.subscribe(() => (unsubscribe(), resolve()));
    });
  }
}
