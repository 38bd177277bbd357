// The graph as cards and wires.
import {
  Background,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  useStoreApi,
  type Edge,
  type NodeChange,
} from "@xyflow/react";
import { Copy, Group, LayoutGrid, Maximize, Plus, Power, Trash2, Ungroup } from "lucide-react";
import { useEffect, useMemo, useState, type KeyboardEvent } from "react";
import { bypassSelected, duplicateSelected, edit, enter, removeSelected, select, tidy } from "../actions";
import { searchAfterSelection } from "../additions";
import { stepOf } from "../viewer";
import { wiresOf, type Graph, type Point } from "../model/graph";
import { insertOnWire, move } from "../model/wiring";
import { askForGroup, ungroupSelected } from "../regrouping";
import { Tool } from "../shell/Tool";
import { currentGraph, documentAt, get, selectedNodes, useStore } from "../store";
import { CARD, cardsOf, neighborOf, type Card } from "./layout";
import { nodeTypes, type CardNode } from "./NodeCard";
import { connectEnds, cut, dropWire, edgesOf, edgeTypes, isAllowed, wireOf } from "./wires";

const FITTED = { maxZoom: 1, padding: 0.04 };
/** Below this the cards cannot be read, so a large graph opens on a part of itself. */
const READABLE = { ...FITTED, minZoom: 0.62 };
const MARGIN = 12;
/** Of more, only those in view are rendered. */
const MANY_CARDS = 60;

function Tools({ graph }: { graph: Graph }) {
  const hasNone = useStore((state) => !state.selection.length);
  const isUse = useStore((state) => selectedNodes(state).at(-1)?.element.name === "use");
  const { fitView } = useReactFlow();
  return (
    <div className="canvas-tools" role="toolbar" aria-label="Nodes">
      <Tool icon={Plus} label="Add a node" keys="A" className="primary" onClick={searchAfterSelection} />
      <Tool icon={Copy} label="Duplicate" keys="Ctrl+D" disabled={hasNone} onClick={duplicateSelected} />
      <Tool icon={Power} label="Bypass" keys="B" disabled={hasNone} onClick={bypassSelected} />
      <Tool icon={Group} label="Make a sub-graph" keys="Ctrl+G" disabled={hasNone} onClick={askForGroup} />
      <Tool icon={Ungroup} label="Ungroup" keys="Ctrl+Shift+G" disabled={!isUse} onClick={ungroupSelected} />
      <Tool icon={Trash2} label="Delete" keys="Delete" disabled={hasNone} onClick={removeSelected} />
      <Tool
        icon={LayoutGrid}
        label="Lay out automatically"
        disabled={!graph.nodes.some(({ place }) => place)}
        onClick={tidy}
      />
      <Tool icon={Maximize} label="See all nodes" onClick={() => void fitView(FITTED)} />
    </div>
  );
}

/** Brings a card that was selected elsewhere into view. */
function useReveal(cards: readonly Card[], key: string | undefined): void {
  const flow = useStoreApi();
  const card = cards.find(({ node }) => node.key === key);
  const [x, y] = [card?.position.x, card?.position.y];
  useEffect(() => {
    const {
      width,
      height,
      transform: [left, top, zoom],
      panBy,
    } = flow.getState();
    if (x === undefined || y === undefined || !width) return;
    const shift = (from: number, size: number, room: number) =>
      from < -MARGIN ? 3 * MARGIN - from : from + size > room + MARGIN ? room - 3 * MARGIN - from - size : 0;
    void panBy({
      x: shift(x * zoom + left, CARD.width * zoom, width),
      y: shift(y * zoom + top, CARD.head * zoom, height),
    });
  }, [flow, x, y]);
}

function Flow({ graph }: { graph: Graph }) {
  const selection = useStore((state) => state.selection);
  const isBroken = useStore((state) => documentAt(state)?.text !== graph.text);
  const [dragged, setDragged] = useState<Record<string, Point>>({});
  // A wire stays chosen only until the selection changes.
  const [choice, setChoice] = useState<{ id?: string; beside: readonly string[] }>();
  const chosenWire = choice?.beside === selection ? choice.id : undefined;
  const chooseWire = (id: string | undefined) => setChoice({ id, beside: get().selection });
  const cards = useMemo(() => cardsOf(graph), [graph]);
  const wires = useMemo(() => edgesOf(graph), [graph]);
  const resting = useMemo(
    () =>
      cards.map((card): CardNode => {
        const selected = selection.includes(card.node.key);
        const size = { width: CARD.width, height: card.height };
        return {
          id: card.node.key,
          type: "card",
          position: card.position,
          ...size,
          measured: size,
          selected,
          data: { card, graph, isOpen: selected && selection.length === 1 },
        };
      }),
    [cards, graph, selection],
  );
  const nodes = resting.map((node) =>
    node.id in dragged ? { ...node, position: dragged[node.id] ?? node.position } : node,
  );
  const edges = useMemo(
    () =>
      wires.map((wire) => {
        const isNear = selection.includes(wire.source) || selection.includes(wire.target);
        return isNear || wire.id === chosenWire
          ? { ...wire, selected: wire.id === chosenWire, className: `${wire.className} near` }
          : wire;
      }),
    [wires, chosenWire, selection],
  );
  useReveal(cards, selection.at(-1));

  const onNodesChange = (changes: NodeChange<CardNode>[]) => {
    const chosen = new Set(get().selection);
    for (const change of changes) {
      if (change.type === "position" && change.dragging && change.position)
        setDragged((old) => ({ ...old, [change.id]: change.position ?? { x: 0, y: 0 } }));
      if (change.type === "select") chosen[change.selected ? "add" : "delete"](change.id);
    }
    if (changes.some(({ type }) => type === "select")) select([...chosen]);
  };

  /** A node that nothing reads goes into the wire on which it is dropped. */
  const drop = ({ clientX, clientY }: { clientX: number; clientY: number }, moved: CardNode[]) => {
    const under = document
      .elementsFromPoint(clientX, clientY)
      .map((each) => each.closest<SVGElement>(".react-flow__edge")?.dataset.id);
    const ends = wires.find(({ id }) => under.includes(id));
    const wire = ends && wireOf(graph, ends);
    const node = moved.length === 1 ? moved[0]?.data.card.node : undefined;
    const isAside =
      node?.outputs.length && node !== wire?.node && !wiresOf(graph).some(({ from }) => from.id === node.id);
    edit(() =>
      wire && node && isAside
        ? insertOnWire(graph, node, wire.node, wire.input)
        : move(graph, new Map(moved.map(({ data, position }) => [data.card.node, position]))),
    );
    setDragged({});
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const step = event.code.startsWith("Arrow") ? stepOf(event.code) : undefined;
    const wire = wires.find(({ id }) => id === chosenWire);
    const current = cards.find(({ node }) => node.key === selection.at(-1));
    const next = step && (current ? neighborOf(cards, current.position, step) : cards[0])?.node.key;
    if (next) select(event.shiftKey ? [...selection.filter((key) => key !== next), next] : [next]);
    else if (wire && (event.key === "Delete" || event.key === "Backspace")) cut(wire);
    else return;
    event.stopPropagation();
  };

  return (
    <div
      className={`flow ${isBroken ? "broken" : ""}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      aria-label="Cards; the arrow keys select"
    >
      <ReactFlow<CardNode, Edge>
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        onNodesChange={onNodesChange}
        onNodeDragStop={(event, _, moved) =>
          drop("clientX" in event ? event : { clientX: -1, clientY: -1 }, moved)
        }
        onNodeDoubleClick={(_, node) => void enter(node.data.card.node)}
        onNodeClick={(event, node) => (
          chooseWire(undefined),
          event.shiftKey || event.ctrlKey || event.metaKey || select([node.id])
        )}
        onEdgeClick={(_, { id }) => (select([]), chooseWire(id))}
        onPaneClick={() => chooseWire(undefined)}
        isValidConnection={isAllowed}
        onConnect={connectEnds}
        onConnectEnd={dropWire}
        fitView
        fitViewOptions={READABLE}
        minZoom={0.1}
        maxZoom={1.6}
        nodeDragThreshold={5}
        connectOnClick={false}
        zoomOnDoubleClick={false}
        deleteKeyCode={null}
        multiSelectionKeyCode={["Shift", "Control", "Meta"]}
        nodesFocusable={false}
        edgesFocusable={false}
        disableKeyboardA11y
        onlyRenderVisibleElements={cards.length > MANY_CARDS}
        proOptions={{ hideAttribution: true }}
      >
        <Background gap={18} />
      </ReactFlow>
    </div>
  );
}

export function Canvas() {
  const graph = useStore(currentGraph);
  // The view is fitted to the cards once the sub-graphs' ports are known.
  const shown = useStore((state) => `${state.trail.map(({ path }) => path).join()} ${!!state.checked}`);
  return (
    <section className="canvas" aria-label="Canvas">
      {graph && (
        <ReactFlowProvider key={shown}>
          <Tools graph={graph} />
          <Flow graph={graph} />
        </ReactFlowProvider>
      )}
    </section>
  );
}
