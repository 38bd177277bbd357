// A node on the canvas.
import {
  Handle,
  Position,
  useConnection,
  useUpdateNodeInternals,
  type Node,
  type NodeProps,
} from "@xyflow/react";
import { CircleAlert, Eye, FileOutput, Pin } from "lucide-react";
import { memo, useEffect, useState } from "react";
import { select } from "../actions";
import { secondsOf } from "../engine/api";
import { factsAt } from "../engine/check";
import { problemsOf } from "../engine/problems";
import { isOff, referenceTo, titleOf, typesOf, type Graph } from "../model/graph";
import { portsOf } from "../model/look";
import { edgeNames } from "../model/tables";
import { isPinned, whyNotConnect } from "../model/wiring";
import { valueOf } from "../model/xml";
import { prefixAt, useStore, type State } from "../store";
import { heightOf, portTop, type Card } from "./layout";
import { useThumbnails, wantThumbnail } from "./thumbnails";

export type CardNode = Node<{ card: Card; graph: Graph; isOpen: boolean }>;

export function edgeClass(types: number): string {
  const [only, other] = edgeNames(types);
  return `edge-${other ? "any" : only}`;
}

function timeOf(state: State, id: string | undefined): string {
  const seconds = secondsOf(state.times, prefixAt(state) + id);
  return seconds === undefined
    ? ""
    : seconds < 1
      ? `${Math.ceil(seconds * 1000)} ms`
      : `${seconds.toFixed(1)} s`;
}

function Thumbnail({ port }: { port: string | undefined }) {
  const url = useThumbnails((all) => all[port ?? ""]?.url);
  useEffect(() => (port ? wantThumbnail(port) : undefined), [port]);
  return url ? (
    <img className="thumbnail" src={url} alt="" draggable={false} />
  ) : (
    <span className="thumbnail" />
  );
}

function NodeCard({ id, data: { card, graph, isOpen } }: NodeProps<CardNode>) {
  const { node } = card;
  const port = useStore((state) => portsOf(node).map(factsAt(state))[0]?.name);
  const time = useStore((state) => timeOf(state, node.id));
  const problem = useStore((state) => problemsOf(state).find(({ key }) => key === id));
  const isHeld = useStore(
    (state) => state.held?.shown?.id === id && state.held.depth === state.trail.length - 1,
  );
  const shownOutput = useStore((state) => (isOpen ? state.port : undefined));
  // While a wire is dragged, a card shows whether it could take it.
  const dragged = useConnection((wire) =>
    wire.fromHandle?.type === "source" ? `${wire.fromHandle.nodeId}\n${wire.fromHandle.id}` : "",
  );
  const [fromId, fromPort] = dragged.split("\n");
  const fitting = fromId
    ? node.inputs
        .filter((input) => !input.row.common || input.row.name === "mask")
        .filter((input) => !whyNotConnect(graph, { id: fromId, port: fromPort }, node, input))
    : [];
  // Its other ports would cover a neighbor, so they show only while they may be wanted.
  const [isHovered, setHovered] = useState(false);
  const isWiring = useConnection((wire) => wire.fromHandle?.nodeId === id);
  const showsAll = isOpen ? isHovered || isWiring : isHovered && fitting.length > 0;
  const inputs = [
    ...card.inputs,
    ...(showsAll
      ? node.inputs.filter((input) => !card.inputs.includes(input) && input.row.name !== "like")
      : []),
  ];
  const outputs = [
    ...card.outputs,
    ...(showsAll ? node.outputs.filter((row) => !card.outputs.includes(row)) : []),
  ];
  const measure = useUpdateNodeInternals();
  const shape = [...inputs.map(({ key }) => key), ...outputs.map(({ name }) => name)].join();
  // React Flow puts the id into a selector as it is.
  useEffect(() => void (/["\\\n]/.test(id) || measure(id)), [measure, id, shape]);

  const { name } = node.element;
  const type =
    name === "use"
      ? valueOf(node.element, "graph")
      : node.outputs.length || node.id
        ? name
        : (valueOf(node.element, "file") ?? name);
  const classes = [
    "card",
    problem?.severity,
    isOff(node) && "off",
    name === "use" && "stacked",
    fromId && fromId !== id && (fitting.length ? "fits" : "unfit"),
  ];
  return (
    <div
      className={classes.filter(Boolean).join(" ")}
      style={{ height: heightOf({ inputs, outputs }) }}
      title={problem?.message}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      <Thumbnail port={port} />
      <b>{titleOf(node)}</b>
      <small>
        <span>{type}</span>
        <span>{time}</span>
      </small>
      <span className="badges">
        {isHeld && <Eye size={11} />}
        {isPinned(node) && <Pin size={11} />}
        {problem ? (
          <CircleAlert size={13} className={problem.severity} />
        ) : (
          !node.outputs.length && <FileOutput size={11} />
        )}
      </span>
      {inputs.map((input, i) => (
        <div key={input.key} className="port input" style={{ top: portTop(i) }}>
          <Handle
            type="target"
            position={Position.Left}
            id={input.key}
            title={`${input.label}: ${edgeNames(input.row.types).join(", ")}`}
            className={`${edgeClass(input.row.types)} ${input.from ? "" : "free"}`}
          />
          {i > 0 && input.label}
        </div>
      ))}
      {outputs.map((row, i) => (
        <div
          key={row.name}
          className={`port output ${shownOutput === row.name ? "shown" : ""}`}
          style={{ top: portTop(i) }}
          onClick={(event) => (event.stopPropagation(), select([id], i ? row.name : undefined))}
        >
          {i > 0 && row.name}
          <Handle
            type="source"
            position={Position.Right}
            id={row.name}
            isConnectable={!!node.id}
            title={row.name}
            className={edgeClass(typesOf(graph, referenceTo(node, row.name)))}
          />
        </div>
      ))}
    </div>
  );
}

export const nodeTypes = { card: memo(NodeCard) };
