// The controls of a form.
import { useRef, useState } from "react";
import { shareOf, sliderOf, valueAt, widened } from "../model/slider";
import type { Row } from "../model/tables";
import { useStore } from "../store";
import { Drag } from "../text/editor";

const SLIDER_STEPS = 200;

export type Write = (value: string | undefined, drag?: Drag) => void;

/** Makes its change on Enter or on leaving, so that half a number is never computed. */
export function TextInput({
  value,
  onCommit,
  ...rest
}: { value: string; onCommit: (value: string) => void } & Omit<React.ComponentProps<"input">, "value">) {
  const [typed, setTyped] = useState<string>();
  const commit = () => {
    if (typed !== undefined && typed !== value) onCommit(typed);
    setTyped(undefined);
  };
  const onKeyDown = ({ key }: React.KeyboardEvent) => {
    if (key === "Enter") commit();
    if (key === "Escape") setTyped(undefined);
  };
  return (
    <input
      type="text"
      spellCheck={false}
      autoComplete="off"
      {...rest}
      value={typed ?? value}
      data-typed={typed !== undefined}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={commit}
      onKeyDown={onKeyDown}
    />
  );
}

export function Slider({
  row,
  label,
  usual,
  value,
  write,
}: {
  row: Row;
  label: string;
  usual: number;
  value: number;
  write: Write;
}) {
  const size = useStore(({ checked }) =>
    checked ? checked.world.spacing * (checked.world.width - 1) : 8192,
  );
  // The range stays as it was when the form opened, or it would run away under the pointer.
  const [typical] = useState(usual || value || 0);
  const drag = useRef<Drag>(undefined);
  const [farthest, setFarthest] = useState(value);
  const kept = widened(sliderOf(row, typical, size), farthest);
  const slider = widened(kept, value);
  if (slider !== kept) setFarthest(value);
  // Only the node knows an automatic default, so the slider waits in the middle.
  const isAutomatic = !Number.isFinite(value);
  const share = isAutomatic ? 0.5 : shareOf(slider, value);
  const onKeyDown = (event: React.KeyboardEvent) => {
    const direction = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const tried = Array.from({ length: SLIDER_STEPS }, (_, i) =>
      valueAt(slider, row, Math.min(Math.max(share + (direction * (i + 2)) / SLIDER_STEPS, 0), 1)),
    );
    write(String(tried.find((each) => each !== value) ?? value));
  };
  return (
    <input
      type="range"
      aria-label={`${label} slider`}
      className={isAutomatic ? "automatic" : undefined}
      aria-valuetext={isAutomatic ? "automatic" : String(value)}
      min={0}
      max={SLIDER_STEPS}
      value={share * SLIDER_STEPS}
      style={{ backgroundSize: `${isAutomatic ? 0 : 100 * share}% 3px, 100% 3px` }}
      onPointerDown={() => (drag.current = new Drag())}
      onPointerUp={() => (drag.current = undefined)}
      onKeyDown={onKeyDown}
      onChange={({ target }) =>
        write(String(valueAt(slider, row, Number(target.value) / SLIDER_STEPS)), drag.current)
      }
    />
  );
}

export function Choice({
  id,
  value,
  preset,
  options,
  write,
}: {
  id: string;
  value?: string;
  preset?: string;
  options: string[];
  write: Write;
}) {
  const all = value === undefined || options.includes(value) ? options : [value, ...options];
  return (
    <select id={id} value={value ?? ""} onChange={({ target }) => write(target.value || undefined)}>
      <option value="">{preset === undefined ? "–" : `${preset} (default)`}</option>
      {all.map((each) => (
        <option key={each}>{each}</option>
      ))}
    </select>
  );
}

export function ColorWell({ label, value, write }: { label: string; value: string; write: Write }) {
  const drag = useRef<Drag>(undefined);
  const full = value.length === 4 ? value.replace(/\w/g, "$&$&") : value;
  return (
    <input
      type="color"
      aria-label={`${label} color`}
      value={/^#[\da-f]{6}/i.exec(full)?.[0] ?? "#808080"}
      onFocus={() => (drag.current = new Drag())}
      onChange={({ target }) => write(target.value + full.slice(7), drag.current)}
    />
  );
}
