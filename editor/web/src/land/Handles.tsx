// The selected node's places, lines, radii and directions, drawn over the land.
import type { KeyboardEvent, PointerEvent } from "react";
import { edit } from "../actions";
import { factsAt } from "../engine/check";
import type { Graph, Point } from "../model/graph";
import {
  canLosePoint,
  handlesOf,
  movePlace,
  pointsText,
  roundedTo,
  withPoint,
  type Handle,
  type ListHandle,
  type Surroundings,
} from "../model/handles";
import { setAttributes, type Values } from "../model/splice";
import { currentGraph, get, useStore, valuesAt, type State } from "../store";
import { Drag } from "../text/editor";
import { follow, type Terrain } from "../viewer";
import { around, between, Draped, ringOf } from "./Draped";
import { Grip } from "./Grip";
import { camera, useView } from "./viewer";

/** A longer list came from a program, and is shown without grips. */
const MOST_GRIPS = 400;

function surroundings(state: State): Surroundings {
  const own = factsAt(state)({ id: state.selection[0] ?? "" })?.grid;
  const { x = 0, y = 0, width = 1, height = 1, spacing = 0 } = own ?? state.checked?.world ?? {};
  const [across, down] = [(width - 1) * spacing, (height - 1) * spacing];
  return {
    center: { x: x + across / 2, y: y + down / 2 },
    size: Math.min(across, down),
    values: valuesAt(state),
  };
}

function handlesNow(state: State, graph: Graph | undefined): Handle[] {
  const node = state.selection.length === 1 ? graph?.byKey.get(state.selection[0] ?? "") : undefined;
  return graph && node && state.checked ? handlesOf(graph, node, surroundings(state)) : [];
}

/** The text has changed since the handle was drawn, so it is found again by its number. */
function change(number: number, values: Values, drag?: Drag): void {
  edit((graph) => {
    const handle = handlesNow(get(), graph)[number];
    return handle && !handle.isLocked ? setAttributes(graph.text, handle.element, values) : [];
  }, drag);
}

function moveTo(number: number, to: Point, drag?: Drag): void {
  edit((graph) => {
    const handle = handlesNow(get(), graph)[number];
    return handle && !handle.isLocked ? movePlace(graph, handle, to, surroundings(get())) : [];
  }, drag);
}

/** Above each point. Points without a height of their own start from the ground's. */
function HeightGrip({
  terrain,
  handle,
  number,
  index,
}: {
  terrain: Terrain;
  handle: ListHandle;
  number: number;
  index: number;
}) {
  const step = camera.metersAPixel();
  const { points, heights = [] } = handle;
  const all = points.map((at, i) => heights[i] ?? heights[0] ?? roundedTo(terrain.heightAt(at), step));
  const pixel = points[index] && camera.project(terrain, points[index]);
  const lift = (pixels: number, drag?: Drag) =>
    change(
      number,
      { z: all.map((z, i) => (i === index ? roundedTo(z + pixels * step, step) : z)).join(" ") },
      drag,
    );
  const press = (event: PointerEvent) => {
    event.stopPropagation();
    const drag = new Drag();
    follow(event, ({ clientY }) => lift(event.clientY - clientY, drag), { onCancel: drag.cancel });
  };
  const key = (event: KeyboardEvent) => {
    const pixels = { ArrowUp: 4, ArrowDown: -4 }[event.key];
    if (pixels) event.stopPropagation();
    if (pixels) lift(pixels);
  };
  return (
    pixel && (
      <g
        className="grip height"
        transform={`translate(${pixel.x} ${pixel.y - 22})`}
        role="button"
        aria-label={`z ${index + 1}`}
        tabIndex={0}
        onPointerDown={press}
        onKeyDown={key}
      >
        <circle r={9} />
        <path d="M0-7l4 5h-8zM0 7l4-5h-8z" />
        <text x={12} y={-4}>
          z {all[index]} m
        </text>
      </g>
    )
  );
}

function ListGrips({ terrain, handle, number }: { terrain: Terrain; handle: ListHandle; number: number }) {
  const { points, row, isLocked, kind, isClosed } = handle;
  const line = kind !== "line" ? [] : isClosed ? [...points, ...points.slice(0, 1)] : points;
  const gripped = points.length <= MOST_GRIPS ? points : [];
  return (
    <>
      <Draped terrain={terrain} points={line} />
      {gripped.length > 0 &&
        !isLocked &&
        line
          .slice(1)
          .map((to, i) => (
            <Grip
              key={i}
              terrain={terrain}
              at={between(points[i] ?? to, to, 0.5)}
              label="drag to add a point"
              shape="ghost"
              onMove={(at, drag) => change(number, withPoint(handle, i, at), drag)}
            />
          ))}
      {gripped.map((at, i) => (
        <Grip
          key={i}
          terrain={terrain}
          at={at}
          label={`${row.name} ${i + 1}`}
          isLocked={isLocked}
          onMove={(to, drag) =>
            change(number, { [row.name]: pointsText(points.map((each) => (each === at ? to : each))) }, drag)
          }
          onRemove={canLosePoint(handle) ? () => change(number, withPoint(handle, i)) : undefined}
        />
      ))}
      {handle.heights &&
        !isLocked &&
        gripped.map((_, i) => (
          <HeightGrip key={i} terrain={terrain} handle={handle} number={number} index={i} />
        ))}
    </>
  );
}

function OneHandle({ terrain, handle, number }: { terrain: Terrain; handle: Handle; number: number }) {
  const { row, isLocked } = handle;
  const common = { terrain, isLocked };
  if ("points" in handle) return <ListGrips terrain={terrain} handle={handle} number={number} />;
  if (handle.kind === "place")
    return (
      <Grip
        {...common}
        at={handle.at}
        label={`${row.name}, ${handle.yRow.name}`}
        onMove={(to, drag) => moveTo(number, to, drag)}
      />
    );
  const { center, value } = handle;
  if (handle.kind === "direction") {
    const tip = around(center, 110 * camera.metersAPixel(), value);
    const turn = ({ x, y }: Point, drag?: Drag) =>
      change(
        number,
        {
          [row.name]: String(
            Math.round((Math.atan2(x - center.x, center.y - y) * 180) / Math.PI + 360) % 360,
          ),
        },
        drag,
      );
    return (
      <>
        <Draped terrain={terrain} points={[center, tip]} />
        <Grip {...common} at={tip} shape="minor" label={row.name} onMove={turn} />
      </>
    );
  }
  const step = camera.metersAPixel();
  const resize = ({ x, y }: Point, drag?: Drag) =>
    change(
      number,
      { [row.name]: String(roundedTo(Math.max(Math.hypot(x - center.x, y - center.y), step), step)) },
      drag,
    );
  return (
    <>
      <Draped terrain={terrain} points={ringOf(center, value)} className={handle.isGuess ? "guess" : ""} />
      <Grip
        {...common}
        at={around(center, value, (camera.mode === "map" ? 0 : camera.heading) + 90)}
        shape="minor"
        label={row.name}
        onMove={resize}
      />
    </>
  );
}

export function Handles({ terrain }: { terrain: Terrain }) {
  useView((view) => view.moves);
  const state = useStore();
  return handlesNow(state, currentGraph(state)).map((handle, number) => (
    <OneHandle key={number} terrain={terrain} handle={handle} number={number} />
  ));
}
