// One attribute in a form.
import { PenLine, RotateCcw, Variable } from "lucide-react";
import { useId, useRef, useState } from "react";
import { edit } from "../actions";
import { problemsOf } from "../engine/problems";
import { referenceText, referenceTo, type Graph, type GraphNode } from "../model/graph";
import { isExpression, makeParam } from "../model/params";
import { shareOf, sliderOf, valueAt } from "../model/slider";
import { setAttribute } from "../model/splice";
import { presetOf, words, type Row } from "../model/tables";
import { whyNotConnect } from "../model/wiring";
import { valueOf, type Element } from "../model/xml";
import { Tool } from "../shell/Tool";
import { set, useStore, valuesAt } from "../store";
import { Drag } from "../text/editor";

const SLIDER_STEPS = 200;

export interface FieldProps {
  graph: Graph;
  element: Element;
  row: Row;
  node?: GraphNode;
  label?: string;
  /** A value that cannot be changed here, and why. */
  fixed?: { value: string; why: string };
}

type Write = (value: string | undefined, drag?: Drag) => void;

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
  const onKeyDown = ({ key, ctrlKey, metaKey }: React.KeyboardEvent) => {
    if (key === "Enter" || (key === "s" && (ctrlKey || metaKey))) commit();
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

function Slider({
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
  const slider = sliderOf(row, typical, size);
  const share = shareOf(slider, Number.isFinite(value) ? value : slider.low);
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
      aria-valuetext={String(value)}
      min={0}
      max={SLIDER_STEPS}
      value={share * SLIDER_STEPS}
      style={{ backgroundSize: `${100 * share}% 3px, 100% 3px` }}
      onPointerDown={() => (drag.current = new Drag())}
      onPointerUp={() => (drag.current = undefined)}
      onKeyDown={onKeyDown}
      onChange={({ target }) =>
        write(String(valueAt(slider, row, Number(target.value) / SLIDER_STEPS)), drag.current)
      }
    />
  );
}

function Choice({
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

function ColorWell({ label, value, write }: { label: string; value: string; write: Write }) {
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

function fittingPorts({ graph, node, element, row }: FieldProps): string[] {
  const input = node?.inputs.find((each) => each.element === element && each.row.name === row.name);
  const ports = graph.nodes.flatMap((each) =>
    each.id ? each.outputs.map(({ name }) => referenceTo(each, name)) : [],
  );
  return ports
    .filter((from) => !node || !input || !whyNotConnect(graph, from, node, input))
    .map(referenceText);
}

/** Typed, since it may be a number too; the ports that fit are offered once it has the focus. */
function PortInput({
  id,
  field,
  text,
}: {
  id: string;
  field: FieldProps;
  text: React.ComponentProps<typeof TextInput>;
}) {
  const [ports, setPorts] = useState<string[]>([]);
  return (
    <>
      <TextInput
        {...text}
        list={`${id}-ports`}
        onFocus={() => setPorts(fittingPorts(field))}
        onInput={({ currentTarget, nativeEvent }) =>
          (!(nativeEvent instanceof InputEvent) || nativeEvent.inputType === "insertReplacementText") &&
          text.onCommit(currentTarget.value)
        }
      />
      <datalist id={`${id}-ports`}>
        {ports.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </>
  );
}

function Control({
  id,
  field,
  label,
  write,
}: {
  id: string;
  field: FieldProps;
  label: string;
  write: Write;
}) {
  const { graph, element, row, node, fixed } = field;
  const value = valueOf(element, row.name);
  const preset = presetOf(row, graph.version);
  const worked = useStore((state) => valuesAt(state).get(value ?? ""));
  const text = {
    id,
    value: value ?? "",
    placeholder: preset ?? (row.isRequired ? "needed" : "–"),
    onCommit: (typed: string) => write(typed.trim() || undefined),
  };
  if (fixed) return <input id={id} type="text" value={fixed.value} title={fixed.why} disabled />;
  if (isExpression(value))
    return (
      <>
        <TextInput {...text} className="expression" />
        {worked !== undefined && (
          <output className="worked">
            = {/^-?\d+\.\d{5,}$/.test(worked) ? Number(Number(worked).toPrecision(5)) : worked}
          </output>
        )}
      </>
    );
  const draw = () => {
    const child = node?.element.children.indexOf(element) ?? -1;
    if (node)
      set({
        sketch: {
          shape: row.handle === "line" ? "line" : "places",
          points: [],
          attribute: row.name,
          target: { key: node.key, child: child < 0 ? undefined : child },
        },
      });
  };
  switch (row.role) {
    case "input":
      return <PortInput id={id} field={field} text={text} />;
    case "bool":
    case "choice":
      return (
        <Choice
          id={id}
          value={value}
          preset={preset}
          options={row.role === "bool" ? ["true", "false"] : words(row.choices)}
          write={write}
        />
      );
    case "color":
      return (
        <>
          <ColorWell label={label} value={value ?? preset ?? ""} write={write} />
          <TextInput {...text} />
        </>
      );
    case "number":
    case "integer":
      return (
        <>
          <Slider
            row={row}
            label={label}
            usual={Number(preset ?? 0) || 0}
            value={Number(value ?? preset)}
            write={write}
          />
          <TextInput {...text} className="number" />
        </>
      );
    default:
      return (
        <>
          <TextInput {...text} />
          {(row.handle === "line" || row.handle === "places") && (
            <Tool icon={PenLine} label={`Draw ${label} anew`} onClick={draw} />
          )}
        </>
      );
  }
}

export function Field(field: FieldProps) {
  const { graph, element, row, node, label = row.name } = field;
  const id = useId();
  const problem = useStore((state) =>
    problemsOf(state).find((each) => each.element === element && each.attribute === row.name),
  );
  const value = valueOf(element, row.name);
  const preset = presetOf(row, graph.version);
  const write: Write = (typed, drag) =>
    edit(({ text }) => (text === graph.text ? setAttribute(text, element, row.name, typed) : []), drag);
  const canBeParam =
    (node || element === graph.world) &&
    row.role !== "input" &&
    row.name !== "graph" &&
    !isExpression(value) &&
    (value ?? preset) !== undefined;
  return (
    <div className={`field ${value === undefined ? "" : "given"} ${problem ? "wrong" : ""}`}>
      <label htmlFor={id} title={row.doc}>
        {label}
        {row.unit && <i aria-hidden>{row.unit === "degrees" ? "°" : row.unit}</i>}
      </label>
      <div className="control">
        <Control id={id} field={field} label={label} write={write} />
      </div>
      {problem && <p className={problem.severity}>{problem.message}</p>}
      <div className="help">
        <p>
          {field.fixed?.why ?? row.doc?.replaceAll("`", "")}
          {preset !== undefined && <span> Default: {preset}.</span>}
        </p>
        {canBeParam && (
          <Tool
            icon={Variable}
            label="Make a parameter"
            onClick={() => edit(() => makeParam(graph, element, row))}
          />
        )}
        {value !== undefined && !row.isRequired && element.name !== "param" && (
          <Tool icon={RotateCcw} label="Back to the default" onClick={() => write(undefined)} />
        )}
      </div>
    </div>
  );
}
