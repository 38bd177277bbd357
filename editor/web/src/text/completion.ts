// Offers elements, attributes, choices, ports and parameters, from the tables.
import {
  snippetCompletion,
  startCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { SyntaxNode } from "@lezer/common";
import { referenceText, referenceTo, typesOf, type Graph } from "../model/graph";
import { Edge, edgeNames, summaryOf, tableOfUse, type Row } from "../model/tables";
import { valueOf } from "../model/xml";
import { currentGraph, get } from "../store";

const WORLD_NAMES = "size size_y center_x center_y samples spacing endless sea_level seed"
  .split(" ")
  .map((name) => `world.${name}`);

/** The name of the element that holds the tag at a position. */
function parentName({ state }: CompletionContext, tagStart: number): string | undefined {
  for (let node: SyntaxNode | null = syntaxTree(state).resolveInner(tagStart, 1); node; node = node.parent) {
    const name =
      node.name === "Element" && node.from < tagStart && node.getChild("OpenTag")?.getChild("TagName");
    if (name) return state.sliceDoc(name.from, name.to);
  }
  return undefined;
}

function childRows(parent: string | undefined): Row[] {
  return (
    get()
      .tables.types.get(parent ?? "")
      ?.attributes.filter((row) => row.role === "elements") ?? []
  );
}

function rowsOf(tag: string, name: string, parent: string | undefined): Row[] {
  const { tables } = get();
  const child = childRows(parent).find((row) => row.name === name);
  if (child) return child.attributes ?? [];
  const table =
    name === "use"
      ? tableOfUse(tables, /\sgraph=["']([^"']*)/.exec(tag)?.[1] ?? "")
      : (tables.keywords.get(name) ?? tables.types.get(name));
  return table?.attributes.filter((row) => row.role !== "output" && row.role !== "elements") ?? [];
}

function elementOptions(parent: string | undefined): Completion[] {
  const { types, keywords } = get().tables;
  const offered = childRows(parent).length ? childRows(parent) : [...types.values(), ...keywords.values()];
  return offered.map(({ name, doc }) => ({ label: name, info: summaryOf(doc) }));
}

function attributeOption(row: Row): Completion {
  const option = snippetCompletion(`${row.name}="\${}"`, {
    label: row.name,
    info: row.doc,
    detail: [row.default, row.unit].join(" ").trim(),
  });
  const { apply } = option;
  return {
    ...option,
    boost: row.common ? -1 : 0,
    apply(view, ...rest) {
      if (typeof apply === "function") apply(view, ...rest);
      startCompletion(view);
    },
  };
}

function portOptions(graph: Graph, types: number): Completion[] {
  return graph.nodes
    .flatMap((node) => (node.id ? node.outputs.map(({ name }) => referenceTo(node, name)) : []))
    .filter((each) => typesOf(graph, each) & types)
    .map((each) => ({ label: referenceText(each), detail: edgeNames(typesOf(graph, each)).join(", ") }));
}

function valueOptions(graph: Graph, row: Row | undefined): Completion[] {
  if (row?.role === "input") return portOptions(graph, row.types);
  if (["mask", "like", "from"].includes(row?.name ?? "") && row?.role === "text")
    return portOptions(graph, Edge.any);
  const labels =
    row?.name === "graph"
      ? [...get().tables.subGraphs.keys()]
      : row?.role === "bool"
        ? ["true", "false"]
        : (row?.choices ?? []);
  return labels.map((label) => ({ label }));
}

export function complete(context: CompletionContext): CompletionResult | null {
  const graph = currentGraph(get());
  const before = context.state.sliceDoc(Math.max(context.pos - 4096, 0), context.pos);
  const tag = before.slice(before.lastIndexOf("<"));
  const [, name, rest] =
    /^<([\w.-]*)((?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))*(?:\s+[\w:.-]*(?:=(?:"[^"]*|'[^']*))?)?)$/.exec(
      tag,
    ) ?? [];
  if (!graph || name === undefined) return null;
  const from = context.pos - (/[\w.-]*$/.exec(tag)?.[0].length ?? 0);
  const parent = parentName(context, context.pos - tag.length);
  if (!rest) return { from, options: elementOptions(parent) };

  const rows = rowsOf(tag, name, parent);
  const open = rest.replace(/\s+[\w:.-]+\s*=\s*("[^"]*"|'[^']*')/gy, "");
  const [, attribute, typed] = /([\w:.-]+)=["'](.*)$/s.exec(open) ?? [];
  if (typed === undefined)
    return open
      ? { from, options: rows.filter((row) => !rest.includes(` ${row.name}=`)).map(attributeOption) }
      : null;
  if (!/\{[^}]*$/.test(typed))
    return {
      from,
      options: valueOptions(
        graph,
        rows.find((row) => row.name === attribute),
      ),
    };
  const params = graph.params.map((param) => ({
    label: valueOf(param, "name") ?? "",
    info: valueOf(param, "doc"),
  }));
  return {
    from: context.pos - (/[\w.]*$/.exec(tag)?.[0].length ?? 0),
    options: [...params, ...WORLD_NAMES.map((label) => ({ label }))],
  };
}
