// The smallest changes of a text that set an attribute, or add or remove an element.
import { attributeOf, escaped, type Element, type Span } from "./xml";

export interface Splice extends Span {
  insert: string;
}

export type Values = Record<string, string | undefined>;

/** The splices are all in the old text's positions, and do not overlap. */
export function applied(text: string, splices: readonly Splice[]): string {
  let result = "";
  let done = 0;
  for (const { from, to, insert } of [...splices].sort((a, b) => a.from - b.from || a.to - b.to)) {
    result += text.slice(done, from) + insert;
    done = to;
  }
  return result + text.slice(done);
}

/** One splice that leaves alone what two texts share at their start and their end. */
export function difference(before: string, after: string): Splice {
  const most = Math.min(before.length, after.length);
  let from = 0;
  let kept = 0;
  while (from < most && before[from] === after[from]) from++;
  while (kept < most - from && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { from, to: before.length - kept, insert: after.slice(from, after.length - kept) };
}

function startOfSpace(text: string, at: number, space: RegExp): number {
  while (space.test(text.charAt(at - 1))) at--;
  return at;
}

/** `undefined` removes the attribute. */
export function setAttribute(text: string, element: Element, name: string, value?: string): Splice[] {
  const old = attributeOf(element, name);
  if (old?.value === value) return [];
  if (old && value === undefined) {
    // An attribute that starts a line hands its place to the one after it.
    const from = startOfSpace(text, old.from, /\s/);
    const next = element.attributes[element.attributes.indexOf(old) + 1];
    const handsOver =
      next && text.slice(from, old.from).includes("\n") && !text.slice(old.to, next.from).includes("\n");
    return [handsOver ? { from: old.from, to: next.from, insert: "" } : { from, to: old.to, insert: "" }];
  }
  if (old) return [{ ...old.inside, insert: escaped(value ?? "", text.charAt(old.inside.to)) }];
  return [{ from: element.attributesEnd, to: element.attributesEnd, insert: attributeText(name, value) }];
}

export function setAttributes(text: string, element: Element, values: Values): Splice[] {
  const splices = Object.entries(values)
    .flatMap(([name, value]) => setAttribute(text, element, name, value))
    .sort((a, b) => a.from - b.from);
  // Two removals may both claim the space between them.
  return splices.map((each, i) => {
    const from = Math.max(each.from, splices[i - 1]?.to ?? 0);
    return { ...each, from, to: Math.max(each.to, from) };
  });
}

function attributeText(name: string, value: string | undefined): string {
  return value === undefined ? "" : ` ${name}="${escaped(value)}"`;
}

export function elementText(name: string, values: Values, children: readonly string[] = []): string {
  const start = `<${name}${Object.entries(values)
    .map(([key, value]) => attributeText(key, value))
    .join("")}`;
  return children.length
    ? `${start}>\n${children.map((each) => `  ${each}\n`).join("")}</${name}>`
    : `${start}/>`;
}

/** What stands before an element on its line, if that is only space. */
function indentOf(text: string, at: number): string | undefined {
  const from = startOfSpace(text, at, /[ \t]/);
  return from === 0 || text[from - 1] === "\n" ? text.slice(from, at) : undefined;
}

/** An element's text as if it stood at the left margin. */
export function unindented(text: string, element: Element, splices: readonly Splice[] = []): string {
  const moved = splices.map((each) => ({
    ...each,
    from: each.from - element.from,
    to: each.to - element.from,
  }));
  return applied(text.slice(element.from, element.to), moved).replaceAll(
    `\n${indentOf(text, element.from) ?? ""}`,
    "\n",
  );
}

function onNewLine(indent: string, inserted: string): string {
  return `\n${inserted}`.replaceAll("\n", `\n${indent}`);
}

/** On a line of its own, after any comment that ends the sibling's line. */
export function insertAfter(text: string, sibling: Element, inserted: string): Splice {
  const rest = /[ \t]*(<!--((?!-->).)*-->[ \t]*)?(?=\r?\n)/y;
  rest.lastIndex = sibling.to;
  const at = sibling.to + (rest.exec(text)?.[0].length ?? 0);
  return { from: at, to: at, insert: onNewLine(indentOf(text, sibling.from) ?? "  ", inserted) };
}

/** As the first child, or after `sibling`. */
export function insertChild(
  text: string,
  parent: Element,
  sibling: Element | undefined,
  inserted: string,
): Splice {
  if (sibling) return insertAfter(text, sibling, inserted);
  const outer = indentOf(text, parent.from) ?? "";
  const first = parent.children[0];
  const line = onNewLine((first && indentOf(text, first.from)) ?? `${outer}  `, inserted);
  if (parent.endTag === undefined)
    return { from: parent.to - 2, to: parent.to, insert: `>${line}\n${outer}</${parent.name}>` };
  const at = text.indexOf(">", parent.attributesEnd) + 1;
  return { from: at, to: at, insert: at === parent.endTag ? `${line}\n${outer}` : line };
}

/** With its line, if it has that to itself. */
export function removeElement(text: string, element: Element): Splice {
  const indent = indentOf(text, element.from);
  const rest = /[ \t]*\r?\n/y;
  rest.lastIndex = element.to;
  const end = indent === undefined ? null : rest.exec(text);
  return end
    ? { from: element.from - (indent?.length ?? 0), to: element.to + end[0].length, insert: "" }
    : { from: element.from, to: element.to, insert: "" };
}
