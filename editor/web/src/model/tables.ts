// What the server tells of each type of node. The editor knows no node in any other way.

/** The types of an edge, as bits. */
export const Edge = { heightmap: 1, layers: 2, mesh: 4, paths: 8, points: 16, cells: 32, any: 63 } as const;
export const Kind = { height: 0, mask: 1, weights: 2, color: 3, normal: 4, label: 5, same: 6 } as const;

export type Role =
  | "input"
  | "output"
  | "number"
  | "integer"
  | "bool"
  | "choice"
  | "text"
  | "file"
  | "numbers"
  | "color"
  | "children";

export interface Row {
  name: string;
  role: Role;
  types: number;
  kind?: number;
  isRequired?: boolean;
  isWhole?: boolean;
  isHosts?: boolean;
  minCount?: number;
  maxCount?: number;
  handle?: "x" | "y" | "places" | "line" | "radius" | "direction";
  preset?: string;
  choices?: string;
  above?: string;
  min?: string;
  max?: string;
  slider?: string;
  unit?: string;
  doc?: string;
  children?: Row[];
}

export interface Table {
  name: string;
  family?: string;
  doc?: string;
  example?: string;
  rows: Row[];
}

export interface Tables {
  types: ReadonlyMap<string, Table>;
  keywords: ReadonlyMap<string, Table>;
  /** By the name that a <use> gives. */
  subGraphs: ReadonlyMap<string, Table>;
}

export function words(text: string | undefined): string[] {
  return text?.split(/[\s,]+/).filter(Boolean) ?? [];
}

export function edgeNames(types: number): string[] {
  return Object.entries(Edge)
    .filter(([, bit]) => bit !== Edge.any && types & bit)
    .map(([name]) => name);
}

export function edgeNamed(name: string | undefined): number {
  return Object.entries(Edge).find(([each]) => each === name)?.[1] ?? Edge.any;
}

export function isNeeded(row: Row): boolean {
  return row.isRequired === true && row.preset === undefined;
}

export function summaryOf(doc: string | undefined): string {
  return /^.*?\.(?=\s|$)/s.exec(doc ?? "")?.[0] ?? doc ?? "";
}

/** A sub-graph's own rows, and then those that every <use> has. */
export function tableOfUse(tables: Tables, graph: string): Table {
  const own = tables.subGraphs.get(graph);
  const common = tables.keywords.get("use")?.rows.map((row) => ({ ...row, isHosts: true })) ?? [];
  return { name: graph, family: "sub-graph", doc: own?.doc, rows: [...(own?.rows ?? []), ...common] };
}
