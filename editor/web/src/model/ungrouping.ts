// Putting a sub-graph's nodes in the place of its <use>.
import { changedBy, referenceIn, referenceText, wiresOf, type Graph, type GraphNode } from "./graph";
import { paramNamed, renameParams, type Pieces } from "./params";
import { difference, insertChild, setAttribute, unindented, type Splice } from "./splice";
import { Changes, freeName, Refusal, rename } from "./wiring";
import { attributeOf, valueOf, type Element } from "./xml";

/** These act on all of a sub-graph, so no node within could take them over. */
const BINDING = ["mask", "like", "if", "repeat", "pinned"];

export interface Ungrouped {
  splices: Splice[];
  /** The new id of each inner node, by its old. */
  ids: ReadonlyMap<string, string>;
}

const isInput = ({ element }: GraphNode) => element.name === "input";
const isOutput = ({ element }: GraphNode) => element.name === "output";

/** A parameter that the <use> only hands on is the outer one. Any other is to be declared, with its value. */
function withOuterParams(
  outer: Graph,
  use: Element,
  inner: Graph,
  pieces: Pieces,
): { graph: Graph; declared: string[] } {
  const names = new Map<string, string>();
  const isHandedOn = (name: string) => valueOf(use, name) === `{${name}}` && !!paramNamed(outer, name);
  const olds = inner.params.map((param) => valueOf(param, "name") ?? "");
  for (const old of olds.filter((name) => !isHandedOn(name))) {
    const isTaken = (name: string) =>
      !!paramNamed(outer, name) ||
      [...names.values()].includes(name) ||
      (name !== old && olds.includes(name));
    names.set(old, freeName(old, isTaken));
  }
  const graph = changedBy(inner, renameParams(inner, names, pieces));
  const declared = graph.params.flatMap((param, i) => {
    const given = valueOf(use, olds[i] ?? "");
    const splices = given === undefined ? [] : setAttribute(graph.text, param, "default", given);
    return names.has(olds[i] ?? "") ? [unindented(graph.text, param, splices)] : [];
  });
  return { graph, declared };
}

function withFreeIds(outer: Graph, use: GraphNode, inner: Graph): { graph: Graph; ids: Map<string, string> } {
  const ids = new Map<string, string>();
  let graph = inner;
  for (const { id } of inner.nodes.filter((node) => !isInput(node))) {
    const node = graph.byKey.get(id ?? "");
    if (!id || !node) continue;
    const free = freeName(
      id,
      (name) => (outer.byKey.has(name) && name !== use.key) || (name !== id && graph.byKey.has(name)),
    );
    ids.set(id, free);
    graph = changedBy(graph, rename(graph, node, free));
  }
  return { graph, ids };
}

/** `pieces` are those of the inner graph's expressions. */
export function ungroup(outer: Graph, use: GraphNode, sub: Graph, pieces: Pieces): Ungrouped {
  const binding = BINDING.find((name) => valueOf(use.element, name));
  if (binding) throw new Refusal(`Its "${binding}" holds for all the nodes within; remove that first`);
  const { graph: named, declared } = withOuterParams(outer, use.element, sub, pieces);
  const { graph: inner, ids } = withFreeIds(outer, use, named);
  const outside = (value: string | undefined): string | undefined => {
    const source = inner.byKey.get(referenceIn(value)?.id ?? "");
    if (!source || !isInput(source)) return value;
    return valueOf(use.element, source.key) ?? valueOf(source.element, "default");
  };
  const body = inner.nodes
    .filter((node) => !isInput(node) && !isOutput(node))
    .map((node) => {
      const changes = new Changes();
      changes.set(node.element, inner.placeAttribute, undefined);
      for (const { from, element, row } of node.inputs)
        if (from) changes.set(element, row.name, outside(referenceText(from)));
      return unindented(inner.text, node.element, changes.splices(inner.text));
    });

  const changes = new Changes();
  for (const { from, input } of wiresOf(outer).filter((wire) => wire.from.id === use.key)) {
    const output = inner.nodes
      .filter(isOutput)
      .find(({ element }) => !from.port || valueOf(element, "name") === from.port);
    changes.set(input.element, input.row.name, outside(valueOf(output?.element, "from")));
  }
  for (const { name, value } of inner.root.attributes)
    if (
      name.startsWith("xmlns:") &&
      !attributeOf(outer.root, name) &&
      body.join().includes(` ${name.slice("xmlns:".length)}:`)
    )
      changes.set(outer.root, name, value);
  const indent = /[ \t]*$/.exec(
    outer.text.slice(outer.text.lastIndexOf("\n", use.element.from) + 1, use.element.from),
  )?.[0];
  const { from, to } = use.element;
  const { text } = changedBy(outer, [
    ...(declared.length
      ? [insertChild(outer.text, outer.root, outer.params.at(-1), declared.join("\n"))]
      : []),
    { from, to, insert: body.join("\n").replaceAll("\n", `\n${indent}`) },
    ...changes.splices(outer.text),
  ]);
  return { splices: [difference(outer.text, text)], ids };
}

/** Each node's whole id before an ungrouping, and after it. */
export function portsAcross(outer: Graph, use: GraphNode, ids: Ungrouped["ids"]): [string, string][] {
  const kept = outer.nodes.flatMap(({ id }): [string, string][] => (id && id !== use.id ? [[id, id]] : []));
  return [...kept, ...[...ids].map(([old, id]): [string, string] => [`${use.id}/${old}`, id])];
}
