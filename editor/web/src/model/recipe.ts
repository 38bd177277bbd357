// Giving a drawn shape a use as a node's example does, so that it shows on the land at once.
import { referenceIn, type GraphNode, type Point } from "./graph";
import { pointsIn, roundedTo } from "./handles";
import type { Values } from "./splice";
import { exampleOf } from "./starting";
import type { Table } from "./tables";
import { valueOf, type Element } from "./xml";

/** Examples run in a world of the default size. */
const EXAMPLE_SIZE = 8192;
/** How high a drawn crest stands at its middle, as a share of the world's size. */
const CREST_SHARE = 0.045;

/** An example fills its map, but what is drawn joins a landscape. */
const MODESTY = 0.4;

export interface Recipe {
  /** The id that the example gives the node, such as "ridge". */
  name: string;
  values: Values;
  /** For the drawn shape. */
  shapeValues: Values;
  /** The same, for a use that lowers the land. */
  sunkValues: Values;
}

function plainValues(element: Element, table: Table | undefined, scale: number): Values {
  const rows = table?.attributes.filter(
    ({ role, common, handle }) => !common && !handle && ["number", "integer", "choice"].includes(role),
  );
  return Object.fromEntries(
    (rows ?? []).flatMap(({ name, unit }) => {
      const value = valueOf(element, name);
      if (value === undefined || value.includes("{")) return [];
      return [[name, unit === "m" ? String(Number((Number(value) * scale).toPrecision(2))) : value]];
    }),
  );
}

/** Of a node that is nothing without them. */
export function drawnPoints({ element, table }: GraphNode): Point[] {
  const row = table?.attributes.find(({ handle, required }) => required && handle);
  return pointsIn(row && valueOf(element, row.name));
}

/** Only where the example gives the node a shape with heights of its own, and the drawn one could have them. */
export function recipeFor(
  table: Table,
  shape: GraphNode,
  worldSize: number,
  groundAt: (at: Point) => number,
): Recipe | undefined {
  const { element, others } = exampleOf(table);
  const read = element?.attributes.map(({ value }) => referenceIn(value)?.id);
  const model = others.find((each) => valueOf(each, "z") && read?.includes(valueOf(each, "id")));
  const name = valueOf(element, "id");
  const points = drawnPoints(shape);
  const lacksHeights =
    shape.table?.attributes.some((row) => row.name === "z") && !valueOf(shape.element, "z");
  if (!element || !name || !model || !lacksHeights || !points.length) return undefined;
  const lift = (i: number) => CREST_SHARE * worldSize * Math.sin((Math.PI * (i + 1)) / (points.length + 1));
  const scale = worldSize / EXAMPLE_SIZE;
  const lifted = (share: number) => ({
    ...plainValues(model, shape.table, scale),
    z: points.map((at, i) => roundedTo(groundAt(at) + share * lift(i), scale)).join(" "),
  });
  return {
    name,
    values: plainValues(element, table, scale * MODESTY),
    shapeValues: lifted(1),
    sunkValues: lifted(-MODESTY),
  };
}
