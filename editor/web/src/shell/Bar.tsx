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
import { documentAt, documentsInUse, get, isUnsaved, nameOf, notify, set, useStore } from "../store";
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

export function Bar({ children }: { children: ReactNode }) {
  const state = useStore();
  const shown = documentAt(state);
  const hasUnsaved = documentsInUse(state).some(isUnsaved);
  return (
    <header className="bar">
      <button className="brand" title="Gallery" onClick={() => set({ showsGallery: true })}>
        <img src="icon.svg" alt="" /> orograph
      </button>
      <nav aria-label="Files">
        {state.trail.map(({ path, use }, depth) => (
          <Fragment key={depth}>
            {depth > 0 && <ChevronRight size={14} />}
            <button title={path} aria-current={depth === state.trail.length - 1} onClick={() => leave(depth)}>
              {nameOf(path)} {use && <small>as {use}</small>}
            </button>
          </Fragment>
        ))}
      </nav>
      <Tool
        icon={Undo2}
        label="Undo"
        keys="Ctrl+Z"
        disabled={!shown || !undoDepth(shown.editor)}
        onClick={undoEdit}
      />
      <Tool
        icon={Redo2}
        label="Redo"
        keys="Ctrl+Shift+Z"
        disabled={!shown || !redoDepth(shown.editor)}
        onClick={redoEdit}
      />
      <Tool
        icon={History}
        label="Back to the saved file"
        disabled={!shown?.saved.version || !isUnsaved(shown)}
        onClick={() => shown && replaceText(shown.path, shown.saved.text)}
      />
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
  const state = useStore();
  const shown = documentAt(state);
  return (
    <div className="banners" role="alert">
      {state.isOffline && <Offline />}
      {documentsInUse(state).map(({ path, rival, trouble }) =>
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
          trouble && <p key={path}>{trouble}</p>
        ),
      )}
      {shown && !shown.isEditable && (
        <p className="quiet">
          {nameOf(shown.path)} lies outside your folder, so it is only shown.
          <button className="framed" onClick={() => void copyBeside().catch(tell)}>
            Copy it here to change it
          </button>
        </p>
      )}
    </div>
  );
}
