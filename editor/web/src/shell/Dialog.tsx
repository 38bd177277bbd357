import { useEffect, useRef, useState, type ReactNode } from "react";
import { tell } from "../actions";
import { Choice as Select } from "../form/controls";
import { summaryOf } from "../model/tables";
import { set, type Choice, type Inquiry, type Question } from "../store";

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

function Footer({ onCancel }: { onCancel: () => void }) {
  return (
    <footer>
      <button type="button" className="framed" onClick={onCancel}>
        Cancel
      </button>
      <button className="primary">OK</button>
    </footer>
  );
}

export function Inquire({ title, message, rows, values, answer }: Inquiry) {
  const [typed, setTyped] = useState(values);
  const close = () => set({ inquiry: undefined });
  const submit = (event: React.SyntheticEvent) => {
    event.preventDefault();
    close();
    const given = Object.entries(typed).map(([name, value]) => [name, value?.trim() || undefined] as const);
    answer(Object.fromEntries(given)).catch(tell);
  };
  return (
    <Dialog label={title} className="ask inquiry" onClose={close}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        <p>{message}</p>
        {rows.map(({ name, role, choices, unit, doc, default: preset }) => {
          const [id, write] = [`asked-${name}`, (value?: string) => setTyped({ ...typed, [name]: value })];
          const options = role === "bool" ? ["true", "false"] : choices;
          return (
            <div key={name} className="asked">
              <label htmlFor={id}>{name}</label>
              {options ? (
                <Select id={id} value={typed[name]} preset={preset} options={options} write={write} />
              ) : (
                <input
                  id={id}
                  type="text"
                  value={typed[name] ?? ""}
                  placeholder={preset}
                  onChange={({ target }) => write(target.value)}
                />
              )}
              <span className="muted">{unit}</span>
              <small className="muted">{summaryOf(doc).replaceAll("`", "")}</small>
            </div>
          );
        })}
        <Footer onCancel={close} />
      </form>
    </Dialog>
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
        <Footer onCancel={close} />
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
