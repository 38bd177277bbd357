// What of a node can be dragged on the land, as its table says.
import type { GraphNode, Point } from "./graph";
import { isExpression } from "./params";
import type { Values } from "./splice";
import { words, type Row } from "./tables";
import { valueOf, type Element } from "./xml";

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
  return { [row.name]: pointsText(changed(points, added)), ...Object.fromEntries(lists) };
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
      .flatMap((child) => handlesIn(child, row.attributes ?? [], around)),
  );
  return [
    ...others.filter((each) => each.kind !== "radius" || !each.isGuess || each === firstRadius),
    ...places,
    ...children,
  ];
}

export function handlesOf(node: GraphNode, around: Surroundings): Handle[] {
  return handlesIn(node.element, node.table?.attributes ?? [], around);
}
