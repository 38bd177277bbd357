// The top of the window: the file, saving and building, and what needs an answer.
import { redoDepth, undoDepth } from "@codemirror/commands";
import { ChevronRight, Hammer, History, Import, Keyboard, Redo2, SunMoon, Undo2 } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { copyBeside, leave, tell } from "../actions";
import { bringIn, pickFiles } from "../bringing";
import { build } from "../engine/build";
import { overwriteRival, replaceText, saveAll, takeRival } from "../engine/documents";
import { addressWithDrafts } from "../engine/tabs";
import { TextInput } from "../form/controls";
import {
  documentAt,
  documentsInUse,
  get,
  isUnsaved,
  nameOf,
  notify,
  set,
  usePicked,
  useStore,
} from "../store";
import { redoEdit, undoEdit } from "../text/editor";
import { Tool } from "./Tool";

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  localStorage.setItem("theme", style.colorScheme);
}

function revert(): void {
  const shown = documentAt(get());
  if (shown) replaceText(shown.path, shown.saved.text);
}

export function Bar({ children }: { children: ReactNode }) {
  const { trail, hasUnsaved, canUndo, canRedo, canRevert } = usePicked((state) => {
    const shown = documentAt(state);
    return {
      trail: state.trail,
      hasUnsaved: documentsInUse(state).some(isUnsaved),
      canUndo: !!shown && undoDepth(shown.editor) > 0,
      canRedo: !!shown && redoDepth(shown.editor) > 0,
      canRevert: !!shown?.saved.version && isUnsaved(shown),
    };
  });
  return (
    <header className="bar">
      <button className="brand" title="Gallery" onClick={() => set({ showsGallery: true })}>
        <img src="icon.svg" alt="" /> orograph
      </button>
      <nav aria-label="Files">
        {trail.map(({ path, use }, depth) => (
          <Fragment key={depth}>
            {depth > 0 && <ChevronRight size={14} />}
            <button title={path} aria-current={depth === trail.length - 1} onClick={() => leave(depth)}>
              {nameOf(path)} {use && <small>as {use}</small>}
            </button>
          </Fragment>
        ))}
      </nav>
      <Tool icon={Undo2} label="Undo" keys="Ctrl+Z" disabled={!canUndo} onClick={undoEdit} />
      <Tool icon={Redo2} label="Redo" keys="Ctrl+Shift+Z" disabled={!canRedo} onClick={redoEdit} />
      <Tool icon={History} label="Back to the saved file" disabled={!canRevert} onClick={revert} />
      <Tool icon={Import} label="Bring in a file" keys="I" onClick={() => pickFiles(bringIn)} />
      {children}
      <Tool icon={SunMoon} label="Light or dark" onClick={switchTheme} />
      <Tool icon={Keyboard} label="Keys" keys="?" onClick={() => set({ showsKeys: true })} />
      <button
        className={`framed save ${hasUnsaved ? "unsaved" : ""}`}
        title="Ctrl+S"
        onClick={() => void saveAll()}
      >
        {hasUnsaved ? "Save" : "Saved"}
      </button>
      <Tool
        icon={Hammer}
        label="Build"
        keys="Ctrl+B"
        hasText
        className="primary"
        onClick={() => void build()}
      />
    </header>
  );
}

function Offline() {
  const move = (typed: string) => {
    const address = typed.trim();
    if (/^http:\/\/(127\.0\.0\.1|localhost)(:\d+)?\/\w+\/(#.*)?$/.test(address))
      open(addressWithDrafts(address, Object.keys(get().documents)), "_blank", "noopener");
    else notify("That is not an address as orograph edit prints it");
  };
  return (
    <p>
      <span>
        The server does not answer. Your changes are kept here: run <code>orograph edit</code> again, and
        paste the address that it prints.
      </span>
      <TextInput aria-label="New address" placeholder="http://127.0.0.1:…" value="" onCommit={move} />
      <button
        className="framed"
        onClick={() => void navigator.clipboard.writeText(documentAt(get())?.text ?? "")}
      >
        Copy the text
      </button>
    </p>
  );
}

export function Banners() {
  const isOffline = useStore((state) => state.isOffline);
  const troubled = usePicked((state) =>
    documentsInUse(state).filter(({ rival, trouble }) => rival ?? trouble),
  );
  const foreign = useStore((state) => documentAt(state)?.isEditable === false && documentAt(state)?.path);
  return (
    <div className="banners" role="alert">
      {isOffline && <Offline />}
      {troubled.map(({ path, rival, trouble }) =>
        rival ? (
          <p key={path}>
            {nameOf(path)} was changed from outside, and you have unsaved changes.
            <button className="framed" onClick={() => takeRival(path, rival)}>
              Load theirs
            </button>
            <button className="framed" onClick={() => void overwriteRival(path, rival)}>
              Save mine over it
            </button>
          </p>
        ) : (
          <p key={path}>{trouble}</p>
        ),
      )}
      {foreign && (
        <p className="quiet">
          {nameOf(foreign)} lies outside your folder, so it is only shown.
          <button className="framed" onClick={() => void copyBeside().catch(tell)}>
            Copy it here to change it
          </button>
        </p>
      )}
    </div>
  );
}
