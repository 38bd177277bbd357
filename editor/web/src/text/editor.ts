// The text view. Every change is a transaction of its document's state, so that there is one history to undo.
import { acceptCompletion, autocompletion, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { xmlLanguage } from "@codemirror/lang-xml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, Transaction, type StateCommand } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { changeDocument } from "../engine/documents";
import { problemsOf } from "../engine/problems";
import { nodeAt } from "../model/graph";
import type { Splice } from "../model/splice";
import type { Span } from "../model/xml";
import { currentGraph, documentAt, get, onChange, selectedNodes, set } from "../store";
import { complete } from "./completion";

/** Made when a drag starts. */
export class Drag {
  readonly began = Date.now();
  hasMoved = false;

  /** Takes back what it has changed. */
  readonly cancel = (): void => void (this.hasMoved && undoEdit());
}

const continuesDrag = Annotation.define<boolean>();

const colors = HighlightStyle.define([
  { tag: tags.tagName, color: "var(--code-tag)", fontWeight: "600" },
  { tag: tags.attributeName, color: "var(--code-name)" },
  { tag: tags.attributeValue, color: "var(--code-value)" },
  { tag: [tags.comment, tags.angleBracket, tags.definitionOperator], color: "var(--muted)" },
]);

export function newEditorState(text: string, isEditable: boolean): EditorState {
  return EditorState.create({
    doc: text,
    extensions: [
      EditorState.lineSeparator.of("\n"),
      EditorState.readOnly.of(!isEditable),
      EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r\n?/g, "\n")),
      EditorView.contentAttributes.of({ "aria-label": "The graph's text" }),
      EditorView.lineWrapping,
      history({ joinToEvent: (change, isAdjacent) => change.annotation(continuesDrag) ?? isAdjacent }),
      xmlLanguage,
      syntaxHighlighting(colors),
      autocompletion({ override: [complete], icons: false }),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        ...completionKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
      ]),
      [
        lineNumbers(),
        drawSelection(),
        highlightActiveLine(),
        highlightSpecialChars(),
        highlightSelectionMatches(),
      ],
    ],
  });
}

/** There is none while another panel is open, since the view would slow every edit. */
let shownPath: string | undefined;

/** The node under the cursor is selected too. */
function followCursor(position: number): void {
  const document = documentAt(get());
  const node =
    document?.graph?.text === document?.text && document?.graph && nodeAt(document.graph, position);
  if (node && node.key !== get().selection.at(-1)) set({ selection: [node.key], port: undefined });
}

function take(path: string, changes: readonly Transaction[]): void {
  const editor = changes.at(-1)?.state;
  const hasChanged = changes.some((each) => each.docChanged);
  if (hasChanged) performance.mark("edit");
  if (editor) changeDocument(path, hasChanged ? { editor, text: editor.doc.toString() } : { editor });
}

export const view: EditorView = new EditorView({
  dispatchTransactions(changes) {
    view.update(changes);
    if (shownPath) take(shownPath, changes);
    if (changes.some((each) => each.isUserEvent("select.pointer")))
      followCursor(view.state.selection.main.head);
  },
});

/** Gives whether the command did anything. */
function runOn(path: string | undefined, command: StateCommand): boolean {
  const state = get().documents[path ?? ""]?.editor;
  if (!path || !state) return false;
  return command(path === shownPath ? view : { state, dispatch: (change) => take(path, [change]) });
}

export function spliceDocument(path: string, changes: readonly Splice[], drag?: Drag): void {
  if (!changes.length) return;
  const annotations = drag
    ? [Transaction.time.of(drag.began), drag.hasMoved ? continuesDrag.of(true) : isolateHistory.of("before")]
    : [isolateHistory.of("full")];
  if (drag) drag.hasMoved = true;
  runOn(path, ({ state, dispatch }) => (dispatch(state.update({ changes, annotations })), true));
}

export const undoEdit = (): boolean => runOn(documentAt(get())?.path, undo);
export const redoEdit = (): boolean => runOn(documentAt(get())?.path, redo);

export function reveal({ from, to }: Span): void {
  set({ panel: "text" });
  view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  requestAnimationFrame(() => view.focus());
}

export function scrollToSelection(): void {
  const [node] = selectedNodes(get());
  if (node && !view.hasFocus && currentGraph(get())?.text === documentAt(get())?.text)
    view.dispatch({ selection: { anchor: node.element.from }, scrollIntoView: true });
}

function showProblems(): void {
  if (!shownPath) return;
  const found = problemsOf(get()).flatMap(({ span, severity, message }) =>
    span ? [{ from: span.from, to: span.to, severity, message }] : [],
  );
  if (found.length || diagnosticCount(view.state)) view.dispatch(setDiagnostics(view.state, found));
}

export function keepTextShown(): void {
  onChange(
    (state) => [state.trail, state.panel === "text"],
    () => {
      const document = get().panel === "text" ? documentAt(get()) : undefined;
      shownPath = document?.path;
      if (document) view.setState(document.editor);
      queueMicrotask(showProblems);
    },
  );
  onChange(
    (state) => [state.checked, state.failures, state.build?.failures],
    () => queueMicrotask(showProblems),
  );
  onChange(
    (state) => [state.selection],
    () => get().panel === "text" && queueMicrotask(scrollToSelection),
  );
}
