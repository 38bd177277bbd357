// Gestures without a page, on a running engine.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { addNode, type Site } from "../src/model/adding";
import { resultPorts } from "../src/model/ground";
import { pointsText, stopsOf } from "../src/model/handles";
import { recipeFor } from "../src/model/recipe";
import { applied, type Splice } from "../src/model/splice";
import { Edge, isNeeded, tableOfUse, type Table } from "../src/model/tables";
import { startEngine, type Inspected } from "./engine";

export const engine = await startEngine("129");
after(() => engine.stop());

export function must<T>(value: T | undefined): T {
  assert.ok(value);
  return value;
}

export const tableNamed = (name: string) => engine.tables.types.get(name) ?? tableOfUse(engine.tables, name);
export const changed = ({ graph }: Inspected, splices: Splice[]) =>
  engine.inspect(applied(graph.text, splices));

export async function add(
  now: Inspected,
  name: string,
  site: Site = {},
): Promise<Inspected & { id: string }> {
  const { graph, factsOf } = now;
  const result = resultPorts(graph, factsOf);
  const { splices, id } = addNode(graph, tableNamed(name), { joinsChain: true, factsOf, result, ...site });
  return { ...(await changed(now, splices)), id };
}

/** Across the middle of the map. */
export function lineOn({ graph, factsOf }: Inspected) {
  const world = must(factsOf(must(resultPorts(graph, factsOf)[0]))).grid;
  const along = (share: number) =>
    Math.round(share * (Math.min(world.width, world.height) - 1) * world.spacing);
  return [0.3, 0.45, 0.6].map((share) => ({ x: world.x + along(share), y: world.y + along(0.4) }));
}

export async function drawRidge(before: Inspected, drawn = "path"): Promise<Inspected> {
  const line = await add(before, drawn, { values: { points: pointsText(lineOn(before)) } });
  const recipe = must(recipeFor(tableNamed("sculpt"), must(line.graph.byKey.get(line.id)), 4096, () => 400));
  return add(line, "sculpt", {
    from: { id: line.id },
    values: recipe.values,
    sourceValues: recipe.shapeValues,
  });
}

export async function built({ graph }: Inspected): Promise<Map<string, Buffer>> {
  const { files, error, diagnostics } = await engine.build(graph.text);
  assert.equal(error, undefined, `${JSON.stringify(diagnostics)}\n${graph.text}`);
  return new Map(files.map(({ name }) => [name, readFileSync(join(engine.start.output, name))]));
}

/** Those that can do nothing until they are given a file, a shape or a formula. */
export function needsMore(table: Table): boolean {
  const main = table.attributes.find(({ role }) => role === "input");
  const needed = table.attributes.filter((row) => isNeeded(row) || row === main);
  return (
    !!stopsOf(table) ||
    table.attributes.some(({ role, common }) => role === "file" && !common) ||
    needed.some(({ role, types, handle }) => handle || (role === "input" && !(types & Edge.heightmap)))
  );
}
