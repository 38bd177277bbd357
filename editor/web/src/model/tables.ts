// What the server tells of each type of node. The editor knows no node in any other way.

/** The types of an edge, as bits. */
export const Edge = { heightmap: 1, layers: 2, mesh: 4, paths: 8, points: 16, cells: 32, any: 63 } as const;
/** The kinds of a raster that are drawn in a way of their own, as the library numbers them. */
export const Kind = { height: 0, weights: 2, color: 3, normal: 4, label: 5 } as const;

/** Every kind, by that number. */
export const KIND_NAMES = [
  "ground",
  "mask",
  "weights",
  "color",
  "normal",
  "label",
  "same",
  "measure",
] as const;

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
  | "elements";

export interface Row {
  name: string;
  role: Role;
  types: number;
  kind?: (typeof KIND_NAMES)[number];
  required?: boolean;
  sea_level?: boolean;
  common?: boolean;
  min_count?: number;
  max_count?: number;
  handle?: "x" | "y" | "places" | "line" | "radius" | "direction";
  default?: string;
  choices?: string[];
  above?: string;
  min?: string;
  max?: string;
  slider?: string;
  unit?: string;
  doc?: string;
  attributes?: Row[];
}

export interface Table {
  name: string;
  family?: string;
  doc?: string;
  example?: string;
  attributes: Row[];
}

/** As `orograph nodes --json` prints them, with the types of a port by name. */
type SentRow = Omit<Row, "types" | "attributes"> & { types?: string[]; attributes?: SentRow[] };
export type SentTable = Omit<Table, "attributes"> & { attributes: SentRow[] };

function readRow({ types = [], attributes, ...rest }: SentRow): Row {
  const bits = types.reduce((sum, name) => sum | edgeNamed(name), 0);
  return { ...rest, types: bits, attributes: attributes?.map(readRow) };
}

export function readTable(sent: SentTable): Table {
  return { ...sent, attributes: sent.attributes.map(readRow) };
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
  return row.required === true;
}

/** The output that is a new version of what the node reads, and no mask or measure of that. */
export function filteredOutput(table: Table | undefined): Row | undefined {
  const outputs = table?.attributes.filter(({ role }) => role === "output") ?? [];
  // A sub-graph does not say what kind its outputs are of, so its word is taken.
  if (table?.family === "sub-graph")
    return (
      outputs.find(({ name }) => name === "height") ??
      outputs.slice(0, 1).find(({ types }) => !(types & Edge.heightmap))
    );
  return outputs
    .slice(0, 1)
    .find(({ types, kind = "same" }) => types !== Edge.heightmap || kind === "ground" || kind === "same");
}

/** What a row's help says of one of its choices. */
export function sentenceOn({ doc }: Row, choice: string): string | undefined {
  const sentences = doc?.split(/(?<=\.) /).filter((each) => each.includes(`\`${choice}\``));
  return sentences?.find((each) => each.startsWith(`\`${choice}\``)) ?? sentences?.[0];
}

export function ignoresHeights(row: Row, choice: string | undefined): boolean {
  return row.doc?.includes(`\`${choice}\` ignores z`) ?? false;
}

export function summaryOf(doc: string | undefined): string {
  return /^.*?\.(?=\s|$)/s.exec(doc ?? "")?.[0] ?? doc ?? "";
}

/** A sub-graph's own rows, and then those that every <use> has. */
export function tableOfUse(tables: Tables, graph: string): Table {
  const own = tables.subGraphs.get(graph);
  const common = tables.keywords.get("use")?.attributes.map((row) => ({ ...row, common: true })) ?? [];
  return {
    name: graph,
    family: "sub-graph",
    doc: own?.doc,
    attributes: [...(own?.attributes ?? []), ...common],
  };
}
