// Where each element and attribute lies in a text. Nothing is ever written back from this tree.
import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/xml";

export interface Span {
  from: number;
  to: number;
}

export interface Attribute extends Span {
  name: string;
  value: string;
  /** Between the quotes. */
  inside: Span;
}

export interface Element extends Span {
  name: string;
  attributes: Attribute[];
  children: Element[];
  /** Where its name or its last attribute ends. */
  attributesEnd: number;
  /** Where its end tag starts, if it has one. */
  endTag?: number;
}

export interface Source {
  text: string;
  /** Absent unless the text is well-formed. */
  root?: Element;
}

const entities: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

function unescaped(raw: string): string {
  return raw.replace(/&(#x?)?(\w+);/g, (whole, prefix: string | undefined, name: string) => {
    const code = parseInt(name, prefix === "#x" ? 16 : 10);
    return prefix && code <= 0x10ffff ? String.fromCodePoint(code) : (entities[name] ?? whole);
  });
}

export function escaped(value: string, quote = '"'): string {
  return value
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(quote, quote === '"' ? "&quot;" : "&apos;");
}

function readAttribute(text: string, node: SyntaxNode): Attribute {
  const name = node.firstChild ?? node;
  const inside = { from: (node.lastChild ?? node).from + 1, to: node.to - 1 };
  const value = unescaped(text.slice(inside.from, inside.to));
  return { from: node.from, to: node.to, name: text.slice(name.from, name.to), value, inside };
}

function readElement(text: string, node: SyntaxNode): Element {
  const tag = node.firstChild ?? node;
  const name = tag.getChild("TagName") ?? tag;
  const attributes = tag.getChildren("Attribute").map((each) => readAttribute(text, each));
  return {
    from: node.from,
    to: node.to,
    name: text.slice(name.from, name.to),
    attributes,
    children: node.getChildren("Element").map((each) => readElement(text, each)),
    attributesEnd: attributes.at(-1)?.to ?? name.to,
    endTag: node.getChild("CloseTag")?.from,
  };
}

export function parse(text: string): Source {
  const tree = parser.parse(text);
  let isWellFormed = true;
  tree.iterate({
    enter: ({ type }) =>
      (isWellFormed &&= !type.isError && !/^(Mismatched|Missing)CloseTag$/.test(type.name)),
  });
  const [root, ...more] = tree.topNode.getChildren("Element");
  return isWellFormed && root && !more.length ? { text, root: readElement(text, root) } : { text };
}

export function attributeOf(element: Element, name: string): Attribute | undefined {
  return element.attributes.find((each) => each.name === name);
}

/** Padding means nothing in a graph. */
export function valueOf(element: Element | undefined, name: string): string | undefined {
  return element && attributeOf(element, name)?.value.trim();
}

export function isForeign(element: Element): boolean {
  return element.name.includes(":") || Boolean(valueOf(element, "xmlns"));
}
