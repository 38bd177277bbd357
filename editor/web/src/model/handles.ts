// What of a node can be dragged on the land, as its table says.
import { wiresOf, type Graph, type GraphNode, type Point } from "./graph";
import { isExpression } from "./params";
import { setAttributes, type Splice, type Values } from "./splice";
import { Edge, ignoresHeights, words, type Row, type Table } from "./tables";
import { valueOf, type Element } from "./xml";

/** Of more children, as of a brush's strokes, only the latest have handles. */
const MOST_CHILDREN = 8;

interface Common {
  element: Element;
  row: Row;
  /** An expression decides it, so it is shown but cannot be dragged. */
  isLocked: boolean;
}

export type Handle = Common &
  (
    | { kind: "place"; at: Point; yRow: Row }
    | {
        kind: "places" | "line";
        points: Point[];
        isClosed: boolean;
        /** The lists that have a number for each point, such as "z". */
        beside: Record<string, number[]>;
        /** Where the table has a list "z" that may be dragged: what it holds now. */
        heights?: number[];
      }
    | { kind: "radius"; center: Point; value: number; isGuess: boolean }
    | { kind: "direction"; center: Point; value: number }
  );

export interface Surroundings {
  center: Point;
  size: number;
  /** What each expression comes to. */
  values: ReadonlyMap<string, string>;
}

export function pointsIn(value: string | undefined): Point[] {
  const numbers = words(value).map(Number);
  const points = numbers.flatMap((x, i) => (i % 2 ? [] : [{ x, y: numbers[i + 1] ?? NaN }]));
  return points.filter(({ x, y }) => Number.isFinite(x + y));
}

export function pointsText(points: readonly Point[]): string {
  return points.map(({ x, y }) => `${x} ${y}`).join(" ");
}

/** The rows of a node that finds its own way from a place, by others, to a last one. */
export function stopsOf(table: Table): Row[] | undefined {
  const rows = table.attributes.filter(({ handle }) => handle === "places");
  return rows.map(({ max_count }) => max_count === 2).join() === "true,false,true" ? rows : undefined;
}

export function valuesOfStops(table: Table, points: readonly Point[]): Values | undefined {
  const parts = [points.slice(0, 1), points.slice(1, -1), points.slice(-1)];
  const values = stopsOf(table)?.map(
    ({ name }, i) => [name, pointsText(parts[i] ?? []) || undefined] as const,
  );
  return values && Object.fromEntries(values);
}

export type ListHandle = Extract<Handle, { points: Point[] }>;

/** Adds a point after another, or removes one, and keeps the lists beside the points in step. */
export function withPoint({ row, points, beside }: ListHandle, index: number, added?: Point): Values {
  const changed = <T>(list: T[], item: T | undefined) => [
    ...list.slice(0, index + Number(item !== undefined)),
    ...(item === undefined ? [] : [item]),
    ...list.slice(index + 1),
  ];
  const middle = (list: number[]) => ((list[index] ?? 0) + (list[(index + 1) % list.length] ?? 0)) / 2;
  const lists = Object.entries(beside).map(
    ([name, list]) => [name, changed(list, added && middle(list)).join(" ")] as const,
  );
  return { [row.name]: pointsText(changed(points, added)) || undefined, ...Object.fromEntries(lists) };
}

/** A list that need not be given may lose its last point, unless it is one place. */
export function canLosePoint({ row, points, isClosed }: ListHandle): boolean {
  if (points.length === 1) return !row.required && row.max_count !== 2;
  return 2 * (points.length - 1) >= Math.max(row.min_count ?? 0, isClosed ? 6 : 2);
}

/** To a power of ten that is no more than `step`, so that a drag leaves short numbers. */
export function roundedTo(value: number, step: number): number {
  const digits = -Math.floor(Math.log10(step));
  return digits > 0
    ? Number(value.toFixed(Math.min(digits, 20)))
    : Math.round(value / 10 ** -digits) * 10 ** -digits;
}

function handlesIn(element: Element, rows: readonly Row[], around: Surroundings): Handle[] {
  const written = (row: Row) => valueOf(element, row.name) ?? row.default;
  const worked = (row: Row) => around.values.get(written(row) ?? "") ?? written(row);
  const numberOf = (row: Row, otherwise: number) =>
    Number.isFinite(parseFloat(worked(row) ?? "")) ? Number(worked(row)) : otherwise;
  const common = (row: Row) => ({ element, row, isLocked: isExpression(written(row)) });

  const places = rows.flatMap((row, i): Handle[] => {
    const yRow = rows.slice(i).find((each) => each.handle === "y");
    if (row.handle === "x" && yRow) {
      const at = { x: numberOf(row, around.center.x), y: numberOf(yRow, around.center.y) };
      return [
        { ...common(row), isLocked: common(row).isLocked || common(yRow).isLocked, kind: "place", at, yRow },
      ];
    }
    if (row.handle !== "places" && row.handle !== "line") return [];
    const points = pointsIn(worked(row));
    const lists = rows.filter(
      (each) =>
        each.role === "numbers" &&
        !each.handle &&
        !each.max_count &&
        !each.common &&
        !isExpression(written(each)),
    );
    const numbers = lists.map((each) => [each.name, words(written(each)).map(Number)] as const);
    const beside = Object.fromEntries(
      numbers.filter(([, list]) => list.length > 1 && list.length === points.length),
    );
    const isClosed = /^(true|1)$/i.test(valueOf(element, "closed") ?? "");
    return [
      {
        ...common(row),
        kind: row.handle,
        points,
        isClosed,
        beside,
        heights: numbers.find(([name]) => name === "z")?.[1],
      },
    ];
  });
  const center =
    places.flatMap((each) => (each.kind === "place" ? [each.at] : "points" in each ? each.points : []))[0] ??
    around.center;
  const others = rows.flatMap((row): Handle[] => {
    if (row.handle === "direction")
      return [{ ...common(row), kind: "direction", center, value: numberOf(row, 0) }];
    if (row.handle !== "radius") return [];
    const isGuess = Number.isNaN(numberOf(row, NaN));
    return [{ ...common(row), kind: "radius", center, value: numberOf(row, around.size / 4), isGuess }];
  });
  // Of radii that only their node can work out, one is enough to offer.
  const firstRadius = others.find((each) => each.kind === "radius");
  const children = rows.flatMap((row) =>
    element.children
      .filter((child) => child.name === row.name)
      .slice(-MOST_CHILDREN)
      .flatMap((child) => handlesIn(child, row.attributes ?? [], around)),
  );
  return [
    ...others.filter((each) => each.kind !== "radius" || !each.isGuess || each === firstRadius),
    ...places,
    ...children,
  ];
}

/** Whether all who shape the land with a line say that they ignore its heights. */
function hasIdleHeights(graph: Graph, node: GraphNode): boolean {
  const shapers = wiresOf(graph).filter(
    (wire) => wire.from.id === node.key && wire.node.outputs[0] && wire.node.inputs[0] !== wire.input,
  );
  const ignores = ({ table, element }: GraphNode) =>
    table?.attributes.some((row) => ignoresHeights(row, valueOf(element, row.name) ?? row.default));
  return shapers.length > 0 && shapers.every((wire) => ignores(wire.node));
}

function ownHandles(graph: Graph, node: GraphNode, around: Surroundings): Handle[] {
  return handlesIn(node.element, node.table?.attributes ?? [], around).map((each) =>
    "points" in each && hasIdleHeights(graph, node) ? { ...each, heights: undefined } : each,
  );
}

/** A node that follows a drawn shape lets that be dragged too. Points that it reads stand for its own place. */
export function handlesOf(graph: Graph, node: GraphNode, around: Surroundings): Handle[] {
  const followed = (node.outputs.length ? node.inputs : [])
    .filter(({ row }) => !(row.types & Edge.heightmap))
    .flatMap(({ from }) => graph.byKey.get(from?.id ?? "") ?? [])
    .flatMap((each) => ownHandles(graph, each, around))
    .filter((each) => "points" in each);
  if (!node.inputs.some(({ from, row }) => from && row.types === Edge.points))
    return [...ownHandles(graph, node, around), ...followed];
  const center = followed.find(({ kind }) => kind === "places")?.points[0] ?? around.center;
  const rows = node.table?.attributes.filter(({ handle }) => handle !== "x") ?? [];
  return [...handlesIn(node.element, rows, { ...around, center }), ...followed];
}

/** Nodes that are written to stand at the same place move together, as a peak and the mask of its top do. */
export function movePlace(graph: Graph, moved: Handle, to: Point, around: Surroundings): Splice[] {
  const written = (handle: Handle) =>
    handle.kind === "place" &&
    [handle.row, handle.yRow].map(({ name }) => valueOf(handle.element, name) ?? "").join("");
  const isAlong = (each: Handle) =>
    each.element === moved.element ||
    (!!written(each) &&
      "at" in each &&
      "at" in moved &&
      each.at.x === moved.at.x &&
      each.at.y === moved.at.y);
  return graph.nodes
    .flatMap((node) => handlesIn(node.element, node.table?.attributes ?? [], around))
    .flatMap((each) =>
      each.kind === "place" && each.row.name === moved.row.name && !each.isLocked && isAlong(each)
        ? setAttributes(graph.text, each.element, {
            [each.row.name]: String(to.x),
            [each.yRow.name]: String(to.y),
          })
        : [],
    );
}
