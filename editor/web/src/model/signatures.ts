// A short text for each node that changes whenever its result may, so that nothing else is read again.
import type { Graph } from "./graph";
import { elementsIn, paramsUsedBy } from "./params";
import { valueOf } from "./xml";

/** Two lanes of FNV-1a. */
function hashOf(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(i), 0x5bd1e995) ^ (high >>> 15);
  }
  return `${low.toString(36)}${high.toString(36)}`;
}

/** `common` stands for all that reaches every node, such as the world. */
export function signaturesOf(
  graph: Graph,
  params: Record<string, string | null>,
  common: string,
): Map<string, string> {
  const signatures = new Map<string, string>();
  const signatureOf = (key: string): string => {
    const node = graph.byKey.get(key);
    const known = signatures.get(key);
    if (!node || known !== undefined) return known ?? "";
    signatures.set(key, "");
    const written = elementsIn(node.element).map(({ name, attributes }) => [
      name,
      attributes.filter((each) => !each.name.includes(":")).map((each) => [each.name, each.value]),
    ]);
    const used = paramsUsedBy(graph, node.element).map((param) => params[valueOf(param, "name") ?? ""]);
    const upstream = node.inputs.map(({ from }) => from && signatureOf(from.id));
    const signature = hashOf(JSON.stringify([common, written, used, upstream]));
    signatures.set(key, signature);
    return signature;
  };
  for (const { key } of graph.nodes) signatureOf(key);
  return signatures;
}
