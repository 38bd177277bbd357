// The keys that work anywhere, and the list that shows them.
import {
  bypassSelected,
  duplicateSelected,
  enter,
  leave,
  removeSelected,
  select,
  toggleHold,
} from "../actions";
import { finishSketch, searchAfterSelection, startNetwork, startRoad, startShape } from "../additions";
import { bringIn, pickFiles } from "../bringing";
import { build } from "../engine/build";
import { saveAll } from "../engine/documents";
import { onLand } from "../land/controls";
import { changeRadius, changeStrength, togglePainting } from "../land/painting/brush";
import { camera, viewer } from "../land/viewer";
import { askForGroup, askForName, ungroupSelected } from "../regrouping";
import { get, selectedNodes, set } from "../store";
import { redoEdit, undoEdit, view } from "../text/editor";
import { Dialog } from "./Dialog";

function back(): void {
  if (get().sketch) set({ sketch: undefined });
  else if (get().brush) togglePainting();
  else if (get().selection.length) select([]);
  else leave();
}

/** Gives whether there is a drawing. */
function removeLastPoint(): boolean {
  const { sketch } = get();
  if (sketch) set({ sketch: { ...sketch, points: sketch.points.slice(0, -1) } });
  return !!sketch;
}

/** Has the field with the focus make its change. */
export function enterTyped(): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLElement) || field.dataset.typed !== "true") return;
  field.blur();
  field.focus();
}

function toggleText(): void {
  set({ panel: get().panel === "text" ? "form" : "text" });
  if (get().panel === "text") requestAnimationFrame(() => view.focus());
}

function focusOn(selector: string): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>(selector)?.focus());
}

/** Those marked work while typing too. */
const KEYS: [keys: string, does: string, action: () => unknown, worksInText?: boolean][] = [
  ["Ctrl+S", "Save", saveAll, true],
  ["Ctrl+Z", "Undo", () => removeLastPoint() || undoEdit()],
  ["Ctrl+Shift+Z Ctrl+Y", "Redo", redoEdit],
  ["Ctrl+B", "Build", build, true],
  ["Ctrl+E", "Text or form", toggleText, true],
  ["A /", "Add a node", searchAfterSelection],
  ["Delete Backspace", "Delete", () => removeLastPoint() || removeSelected()],
  ["Ctrl+D", "Duplicate", duplicateSelected],
  ["B", "Bypass", bypassSelected],
  ["F2", "Rename", askForName],
  ["Ctrl+G", "Make a sub-graph", askForGroup],
  ["Ctrl+Shift+G", "Put a sub-graph's nodes in its place", ungroupSelected],
  [
    "Enter",
    "Go into a sub-graph, or end a drawing",
    () => (get().sketch ? finishSketch() : enter(selectedNodes(get()).at(-1))),
  ],
  ["Escape", "Select nothing, or go back out", back],
  ["H", "Hold the view", toggleHold],
  ["1", "Orbit", () => viewer.setMode("orbit")],
  ["2", "Map", () => viewer.setMode("map")],
  ["3", "Walk", onLand(() => viewer.setMode("walk"))],
  ["F", "See all of the land", () => viewer.frameAll()],
  ["L", "Draw a line", onLand(() => startShape("line"))],
  ["O", "Draw an outline", onLand(() => startShape("outline"))],
  ["M", "Mark places", onLand(() => startShape("places"))],
  ["R", "Draw a road", onLand(startRoad)],
  ["T", "Join places by roads", onLand(startNetwork)],
  ["P", "Paint", onLand(togglePainting)],
  ["[ ,", "A smaller brush", () => changeRadius(-1)],
  ["] .", "A larger brush", () => changeRadius(1)],
  ["{ <", "A weaker brush", () => changeStrength(-1)],
  ["} >", "A stronger brush", () => changeStrength(1)],
  ["I", "Bring in a file", () => pickFiles(bringIn)],
  ["V", "To the land: arrows turn, + and - zoom, Space draws", () => focusOn(".land")],
  ["N", "To the nodes: arrows select", () => focusOn(".flow")],
  ["E", "To the form", () => (set({ panel: "form" }), focusOn(".field input, .field select"))],
  ["?", "These keys", () => set({ showsKeys: true })],
];

export function onKey(event: KeyboardEvent): void {
  const { target, key, ctrlKey, metaKey, shiftKey, altKey } = event;
  const { sketch, showsGallery } = get();
  if (
    event.defaultPrevented ||
    altKey ||
    showsGallery ||
    !(target instanceof Element) ||
    target.closest("dialog")
  )
    return;
  const hasControl = ctrlKey || metaKey;
  const name =
    (hasControl ? `Ctrl+${shiftKey ? "Shift+" : ""}` : "") + (key.length === 1 ? key.toUpperCase() : key);
  const [, , action, worksInText] = KEYS.find(([keys]) => keys.split(" ").includes(name)) ?? [];
  // A field that holds nothing new leaves undoing to the graph.
  const isTyping = target.closest(
    hasControl ? "[data-typed=true], .cm-editor" : "input[type=text], select, .cm-editor",
  );
  if (key === "Escape" && isTyping) return focusOn(".flow");
  const isPressing = key === "Enter" && target.closest(sketch ? ".land-message button" : "button, summary");
  const isInForm = (key === "Delete" || key === "Backspace") && target.closest(".form, .grip");
  // The keys that walk belong to the land, wherever the focus is.
  if (camera.mode === "walk" && ["KeyA", "KeyE"].includes(event.code) && !hasControl && !isTyping)
    return focusOn(".land");
  if (!action || (isTyping && !worksInText) || isPressing || isInForm) return;
  event.preventDefault();
  enterTyped();
  action();
}

export function Keys() {
  return (
    <Dialog label="Keys" className="keys" onClose={() => set({ showsKeys: false })}>
      <h2>Keys</h2>
      <dl>
        {KEYS.map(([keys, does]) => (
          <div key={keys}>
            <dt>
              <kbd>{keys.split(" ")[0]}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
