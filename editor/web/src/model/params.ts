// Parameters, and the expressions that use them.
import type { Graph } from "./graph";
import { elementText, insertChild, setAttribute, type Splice, type Values } from "./splice";
import { summaryOf, words, type Role, type Row } from "./tables";
import { Changes, freeName, Refusal } from "./wiring";
import { valueOf, type Element } from "./xml";

/** Every <use> has them, so no parameter or input can have their names. */
export const USE_ATTRIBUTES = ["id", "graph", "seed", "mask", "like", "if", "repeat", "pinned"];
const RESERVED = [...USE_ATTRIBUTES, "pi", "true", "false", "and", "or", "not"];
const TYPES: Partial<Record<Role, string>> = {
  number: "float",
  integer: "int",
  bool: "bool",
  choice: "choice",
  file: "path",
  text: "string",
};

/** Each expression as the library cuts it up: every second piece is a variable's name. */
export type Pieces = Readonly<Record<string, readonly string[] | undefined>>;

export function isExpression(value: string | undefined): boolean {
  return value?.replaceAll("{{", "").includes("{") ?? false;
}

function piecesOf(pieces: Pieces, value: string): readonly string[] {
  return (isExpression(value) && pieces[value.trim()]) || [];
}

export function expressionsIn(graph: Graph): string[] {
  const written = elementsIn(graph.root).flatMap(({ attributes }) =>
    attributes.map(({ value }) => value.trim()),
  );
  return [...new Set(written.filter(isExpression))];
}

function elementsIn(element: Element): Element[] {
  return [element, ...element.children.flatMap(elementsIn)];
}

export function paramNamed(graph: Graph, name: string): Element | undefined {
  return graph.params.find((each) => valueOf(each, "name") === name);
}

/** The parameters that an element and its children use. */
export function paramsUsedBy(graph: Graph, element: Element, pieces: Pieces): Element[] {
  const names = new Set<string>();
  for (const { attributes } of elementsIn(element))
    for (const { value } of attributes)
      piecesOf(pieces, value).forEach((piece, i) => i % 2 && names.add(piece));
  return graph.params.filter((each) => names.has(valueOf(each, "name") ?? ""));
}

/** A parameter as a row of a form, which edits its `default`. */
export function rowOfParam(param: Element): Row {
  const type = valueOf(param, "type") ?? "float";
  const role = (Object.keys(TYPES) as Role[]).find((each) => TYPES[each] === type) ?? "text";
  const [min, max, unit, doc, choices] = ["min", "max", "unit", "doc", "choices"].map((name) =>
    valueOf(param, name),
  );
  return {
    name: "default",
    role,
    types: 0,
    min,
    max,
    unit,
    doc,
    choices: choices === undefined ? undefined : words(choices),
  };
}

export function addParam(graph: Graph, stem: string, values: Values): { splices: Splice[]; name: string } {
  const name = freeName(
    stem.replace(/\W/g, "_"),
    (each) => RESERVED.includes(each) || !!paramNamed(graph, each),
  );
  const written = elementText("param", { name, ...values });
  return { splices: [insertChild(graph.text, graph.root, graph.params.at(-1), written)], name };
}

export function makeParam(graph: Graph, element: Element, row: Row): Splice[] {
  const value = valueOf(element, row.name) ?? row.default;
  if (value === undefined) throw new Refusal("Give it a value first");
  const owner = valueOf(element, "id") ?? element.name;
  const isNumber = row.role === "number" || row.role === "integer";
  const { splices, name } = addParam(graph, `${owner}_${row.name}`, {
    type: row.role === "number" ? undefined : (TYPES[row.role] ?? "string"),
    default: value,
    min: isNumber ? row.min : undefined,
    max: isNumber ? row.max : undefined,
    choices: row.choices?.join(" "),
    unit: row.unit,
    doc: summaryOf(row.doc) || undefined,
  });
  return [...splices, ...setAttribute(graph.text, element, row.name, `{${name}}`)];
}

/** By their old names. */
export function renameParams(graph: Graph, names: ReadonlyMap<string, string>, pieces: Pieces): Splice[] {
  const changes = new Changes();
  for (const element of elementsIn(graph.root))
    for (const each of element.attributes) {
      const before = each.name === "doc" || each.name.includes(":") ? [] : piecesOf(pieces, each.value);
      const after = before.map((piece, i) => (i % 2 ? (names.get(piece) ?? piece) : piece)).join("");
      if (after !== before.join("")) changes.set(element, each.name, after);
    }
  for (const param of graph.params) {
    const name = names.get(valueOf(param, "name") ?? "");
    if (name) changes.set(param, "name", name);
  }
  return changes.splices(graph.text);
}

export function renameParam(graph: Graph, param: Element, name: string, pieces: Pieces): Splice[] {
  const old = valueOf(param, "name") ?? "";
  if (name === old) return [];
  if (!/^[A-Za-z_]\w*$/.test(name) || RESERVED.includes(name) || paramNamed(graph, name))
    throw new Refusal("A parameter needs a name of its own, like sea_level");
  return renameParams(graph, new Map([[old, name]]), pieces);
}
