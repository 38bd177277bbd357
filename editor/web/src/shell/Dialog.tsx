import { useEffect, useRef, useState, type ReactNode } from "react";
import { tell } from "../actions";
import { set, type Choice, type Question } from "../store";

/** Holds the focus until Escape or a click beside it. */
export function Dialog({
  label,
  className,
  onClose,
  children,
}: {
  label: string;
  className: string;
  onClose: () => void;
  children: ReactNode;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const [shown, focused] = [dialog.current, document.activeElement];
    shown?.showModal();
    shown?.querySelector("input")?.select();
    return () => void (focused instanceof HTMLElement && focused.focus());
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={label}
      className={className}
      onClose={onClose}
      onPointerDown={({ target }) => target === dialog.current && onClose()}
    >
      <div>{children}</div>
    </dialog>
  );
}

export function Ask({ title, hint, value, answer }: Question) {
  const [typed, setTyped] = useState(value);
  const close = () => set({ question: undefined });
  const submit = (event: React.SyntheticEvent) => {
    event.preventDefault();
    close();
    Promise.resolve(typed.trim()).then(answer).catch(tell);
  };
  return (
    <Dialog label={title} className="ask" onClose={close}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        <p className="muted">{hint}</p>
        <input
          type="text"
          aria-label="Name"
          required
          spellCheck={false}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <footer>
          <button type="button" className="framed" onClick={close}>
            Cancel
          </button>
          <button className="primary">OK</button>
        </footer>
      </form>
    </Dialog>
  );
}

export function Choose({ title, options }: Choice) {
  const close = () => set({ choice: undefined });
  return (
    <Dialog label={title} className="ask" onClose={close}>
      <h2>{title}</h2>
      {options.map(({ label, note, help, choose }, i) => (
        <button key={i} className="offer" onClick={() => (close(), choose())}>
          <b>{label}</b>
          <small>{note}</small>
          <span>{help.replaceAll("`", "")}</span>
        </button>
      ))}
    </Dialog>
  );
}
