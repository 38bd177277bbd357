// The diagnostics, placed in the file that is being edited.
import { nodeAt } from "../model/graph";
import { attributeOf, type Element, type Span } from "../model/xml";
import { documentAt, nameOf, type Document, type State } from "../store";
import type { Diagnostic } from "./api";

export interface Problem {
  severity: "error" | "warning";
  message: string;
  /** Such as "peak.xml:4". */
  where: string;
  span?: Span;
  /** The node's key. */
  key?: string;
  element?: Element;
  attribute?: string;
  isCrash?: boolean;
}

function innermostAt(element: Element, position: number): Element {
  const child = element.children.find(({ from, to }) => from <= position && position < to);
  return child ? innermostAt(child, position) : element;
}

function placed(state: State, document: Document, told: Diagnostic): Problem {
  const { doc } = document.editor;
  const here = [told, ...told.uses].find(
    ({ file, line }) => line && nameOf(file ?? "") === nameOf(document.path),
  );
  const isTitled = !told.title || told.message.includes(told.title);
  const problem: Problem = {
    severity: told.severity === "error" ? "error" : "warning",
    message: isTitled ? told.message : `${told.title}: ${told.message}`,
    where: told.file ? `${nameOf(told.file)}${told.line ? `:${told.line}` : ""}` : "",
  };
  if (!here?.line) return problem;
  const line = doc.line(Math.min(here.line, doc.lines));
  const from = Math.min(line.from + Math.max((here.column ?? 1) - 1, line.text.search(/\S|$/)), line.to);
  const graph = document.graph?.text === document.text ? document.graph : undefined;
  if (!graph) return { ...problem, span: { from, to: line.to } };

  const element = innermostAt(graph.root, from);
  const key = nodeAt(graph, from)?.key;
  const attribute = (here === told && told.attribute) || undefined;
  const span = attributeOf(element, attribute ?? "") ?? {
    from: element.from + 1,
    to: element.from + 1 + element.name.length,
  };
  const crash = state.checked?.subject.setup.off.includes(told.node ?? "")
    ? Object.values(state.crashes).find(({ id }) => id === told.node)
    : undefined;
  return {
    ...problem,
    span,
    key,
    element,
    attribute,
    ...(crash && { message: crash.message, isCrash: true }),
  };
}

const NO_PROBLEMS: readonly Problem[] = [];

let memo = { from: [] as unknown[], problems: NO_PROBLEMS };

export function problemsOf(state: State): readonly Problem[] {
  const document = documentAt(state);
  const from = [document?.text, document?.graph, state.checked, state.failures, state.build?.failures];
  if (from.some((each, i) => each !== memo.from[i])) {
    const told = [...(state.checked?.diagnostics ?? []), ...state.failures, ...(state.build?.failures ?? [])];
    const faults = told.filter(({ severity, attribute }) => severity !== "note" || attribute);
    const all = document ? faults.map((each) => placed(state, document, each)) : [];
    // A failed read repeats what the check has found.
    const distinct = new Map(all.map((each) => [`${each.where} ${each.message}`, each]));
    memo = { from, problems: distinct.size ? [...distinct.values()] : NO_PROBLEMS };
  }
  return memo.problems;
}
