// One attribute in a form.
import { FolderOpen, Paintbrush, PenLine, RotateCcw, Variable } from "lucide-react";
import { useId, useState } from "react";
import { edit } from "../actions";
import { startSketch } from "../additions";
import { pickFiles } from "../bringing";
import { call, ignoreFailure } from "../engine/api";
import { problemsOf } from "../engine/problems";
import { seenFromHere, storeFiles } from "../engine/trials";
import { paintInput } from "../land/painting/brush";
import { referenceText, referenceTo, type Graph, type GraphNode, type Point } from "../model/graph";
import { takesMask } from "../model/ground";
import { pointsText } from "../model/handles";
import { fileValue } from "../model/importing";
import { isExpression, makeParam } from "../model/params";
import { setAttribute } from "../model/splice";
import type { Row } from "../model/tables";
import { whyNotConnect } from "../model/wiring";
import { valueOf, type Element } from "../model/xml";
import { Tool } from "../shell/Tool";
import { useStore, valuesAt } from "../store";
import { Choice, ColorWell, Slider, TextInput, type Write } from "./controls";

export interface FieldProps {
  graph: Graph;
  element: Element;
  row: Row;
  node?: GraphNode;
  label?: string;
  /** A value that cannot be changed here, and why. */
  fixed?: { value: string; why: string };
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

/** Typed, since it may be a number or lie elsewhere; what fits is offered once it has the focus. */
function OfferingInput({
  offers,
  text,
}: {
  offers: () => Promise<string[]> | string[];
  text: React.ComponentProps<typeof TextInput>;
}) {
  const [offered, setOffered] = useState<string[]>([]);
  return (
    <>
      <TextInput
        {...text}
        list={`${text.id}-offers`}
        onFocus={() => void Promise.resolve(offers()).then(setOffered, ignoreFailure)}
        onInput={({ currentTarget, nativeEvent }) =>
          (!(nativeEvent instanceof InputEvent) || nativeEvent.inputType === "insertReplacementText") &&
          text.onCommit(currentTarget.value)
        }
      />
      <datalist id={`${text.id}-offers`}>
        {offered.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </>
  );
}

function useDefault(row: Row): string | undefined {
  const seaLevel = useStore((state) => (row.sea_level ? state.checked?.seaLevel : undefined));
  return seaLevel?.toString() ?? row.default;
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
  const { element, row, node, fixed } = field;
  const value = valueOf(element, row.name);
  const preset = useDefault(row);
  const worked = useStore((state) => valuesAt(state).get(value ?? ""));
  const text = {
    id,
    value: value ?? "",
    placeholder: preset ?? (row.required ? "needed" : "–"),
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
  const finish = (points: Point[]) =>
    edit((graph) => {
      const own = graph.byKey.get(node?.key ?? "")?.element;
      const now =
        element === node?.element ? own : own?.children[node?.element.children.indexOf(element) ?? -1];
      return now ? setAttribute(graph.text, now, row.name, pointsText(points)) : [];
    });
  const draw = () => startSketch({ shape: row.handle === "line" ? "line" : "places", finish });
  const input = node?.inputs.find((each) => each.element === element && each.row.name === row.name);
  switch (row.role) {
    case "input":
      return (
        <>
          <OfferingInput offers={() => fittingPorts(field)} text={text} />
          {node && input && takesMask(row) && (
            <Tool icon={Paintbrush} label={`Paint ${label}`} onClick={() => paintInput(node, input)} />
          )}
        </>
      );
    case "file":
      return (
        <>
          <OfferingInput
            offers={async () => (await call("files")).names.sort()}
            text={{ ...text, placeholder: preset ?? "a file beside the graph" }}
          />
          {!!node?.outputs.length && !row.common && (
            <Tool
              icon={FolderOpen}
              label={`Choose ${label}`}
              onClick={() =>
                pickFiles(async (files) => write(fileValue(seenFromHere((await storeFiles(files))[0] ?? ""))))
              }
            />
          )}
        </>
      );
    case "bool":
    case "choice":
      return (
        <Choice
          id={id}
          value={value}
          preset={preset}
          options={row.role === "bool" ? ["true", "false"] : (row.choices ?? [])}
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
  const preset = useDefault(row);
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
        {value !== undefined && !row.required && element.name !== "param" && (
          <Tool icon={RotateCcw} label="Back to the default" onClick={() => write(undefined)} />
        )}
      </div>
    </div>
  );
}
