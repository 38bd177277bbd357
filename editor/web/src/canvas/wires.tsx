// Wires on the canvas, and what dragging one does.
import {
  BaseEdge,
  EdgeLabelRenderer,
  getBezierPath,
  type Edge,
  type EdgeProps,
  type FinalConnectionState,
} from "@xyflow/react";
import { Plus, X } from "lucide-react";
import { edit } from "../actions";
import { openSearch } from "../additions";
import { factsAt } from "../engine/check";
import {
  outputOf,
  referenceText,
  referenceTo,
  typesOf,
  wiresOf,
  type Graph,
  type GraphNode,
  type Input,
  type Reference,
} from "../model/graph";
import { inputsMeant, kindOf } from "../model/ground";
import { summaryOf } from "../model/tables";
import { connect, disconnect, whyNotConnect } from "../model/wiring";
import { Tool } from "../shell/Tool";
import { currentGraph, get, notify, set } from "../store";
import { edgeClass } from "./NodeCard";

export interface Ends {
  source: string;
  sourceHandle?: string | null;
  target: string;
  targetHandle?: string | null;
}

export function wireOf(
  graph: Graph | undefined,
  ends: Ends,
): { from: Reference; node: GraphNode; input: Input } | undefined {
  const [source, node] = [graph?.byKey.get(ends.source), graph?.byKey.get(ends.target)];
  const input = node?.inputs.find(({ key }) => key === ends.targetHandle);
  return (
    source && node && input && { from: referenceTo(source, ends.sourceHandle ?? undefined), node, input }
  );
}

export function edgesOf(graph: Graph): Edge[] {
  return wiresOf(graph).flatMap(({ node, input, from }) => {
    const output = outputOf(graph, from);
    const id = `${node.key} ${input.key}`;
    const className = `${edgeClass(typesOf(graph, from))} ${input.row.name === "like" ? "faint" : ""}`;
    return output
      ? [
          {
            id,
            type: "wire",
            className,
            source: from.id,
            sourceHandle: output.name,
            target: node.key,
            targetHandle: input.key,
          },
        ]
      : [];
  });
}

export function isAllowed(ends: Ends): boolean {
  const graph = currentGraph(get());
  const wire = wireOf(graph, ends);
  return !!graph && !!wire && !whyNotConnect(graph, wire.from, wire.node, wire.input);
}

export function connectEnds(ends: Ends): void {
  edit((graph) => {
    const wire = wireOf(graph, ends);
    return wire ? connect(graph, wire.from, wire.node, wire.input) : [];
  });
}

export function cut(ends: Ends): void {
  edit((graph) => {
    const wire = wireOf(graph, ends);
    return wire ? disconnect(graph, wire.input) : [];
  });
}

/** On a card's body: into the one input that is meant for it, or else into the one that the user chooses. */
function connectToCard(graph: Graph, from: Reference, node: GraphNode): void {
  const offered = node.inputs.filter(({ row }) => row.name !== "like");
  const fitting = offered.filter((input) => !whyNotConnect(graph, from, node, input));
  const meant = inputsMeant(fitting, kindOf(graph, from, factsAt(get())));
  const ends = { source: from.id, sourceHandle: from.port, target: node.key };
  const options = meant.map(({ key, label, row, from: old }) => ({
    label,
    note: old && `replaces ${referenceText(old)}`,
    help: summaryOf(row.doc),
    choose: () => connectEnds({ ...ends, targetHandle: key }),
  }));
  const input = meant[0] ?? offered[0];
  if (options.length > 1) set({ choice: { title: `Where does ${referenceText(from)} go?`, options } });
  else if (input) connectEnds({ ...ends, targetHandle: input.key });
  else notify("It has no inputs");
}

/** A wire that is let go off a fitting port: on another it is refused, and on the canvas it starts a search. */
export function dropWire(
  event: MouseEvent | TouchEvent,
  { isValid, fromHandle, toHandle }: FinalConnectionState,
): void {
  const graph = currentGraph(get());
  const start = graph?.byKey.get(fromHandle?.nodeId ?? "");
  if (isValid || !graph || !start || !fromHandle) return;
  const { clientX = 0, clientY = 0 } = ("changedTouches" in event ? event.changedTouches[0] : event) ?? {};
  const card = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(".react-flow__node");
  const other = graph.byKey.get(toHandle?.nodeId ?? card?.dataset.id ?? "");
  const input =
    fromHandle.type === "target" ? start.inputs.find(({ key }) => key === fromHandle.id) : undefined;
  const from = referenceTo(start, fromHandle.id ?? undefined);
  if (other === start) return;
  if (input && other)
    edit(() =>
      connect(
        graph,
        referenceTo(other, toHandle?.type === "source" ? (toHandle.id ?? undefined) : undefined),
        start,
        input,
      ),
    );
  else if (input) openSearch({ into: { node: start, input } }, `Add before ${input.label}`);
  else if (other && toHandle?.type === "target")
    connectEnds({
      source: start.key,
      sourceHandle: fromHandle.id,
      target: other.key,
      targetHandle: toHandle.id,
    });
  else if (other) connectToCard(graph, from, other);
  else openSearch({ from }, `Add a reader of ${referenceText(from)}`);
}

function WireLine(props: EdgeProps) {
  const [path, x, y] = getBezierPath(props);
  const ends = {
    source: props.source,
    sourceHandle: props.sourceHandleId,
    target: props.target,
    targetHandle: props.targetHandleId,
  };
  const insert = () => {
    const wire = wireOf(currentGraph(get()), ends);
    if (wire) openSearch({ from: wire.from, into: wire }, "Insert on the wire");
  };
  return (
    <>
      <BaseEdge path={path} interactionWidth={14} />
      {props.selected && (
        <EdgeLabelRenderer>
          <div
            className="wire-tools floating nopan"
            style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
          >
            <Tool icon={Plus} label="Insert a node" onClick={insert} />
            <Tool icon={X} label="Disconnect" keys="Delete" onClick={() => cut(ends)} />
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
}

export const edgeTypes = { wire: WireLine };
