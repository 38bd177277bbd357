/**
 * Loads orograph's terrain graphs, reads any window of what they make, and writes their files. All computing is done
 * in workers.
 *
 *     const graph = await loads(text, { params: { relief: 900 } });
 *     const heights = await graph.read("land", { window: [0, 0, 257, 257], level: 2 });
 */
import { system } from "#system";
import { Graph, type Settings } from "./graph.js";

export { Context, type ContextOptions } from "./context.js";
export { OrographError, Stopped, type Diagnostic, type Place } from "./diagnostics.js";
export type { Cells, Fields, Geometry, Mesh, Part, Paths, Points } from "./geometry.js";
export * from "./graph.js";
export { version } from "./installation.js";
export type { Progress } from "./protocol.js";

async function checked(graph: Graph): Promise<Graph> {
  await graph.check();
  return graph;
}

/** Reads and checks a graph file. In a browser it is fetched, and what it reads must be among `files`. */
export async function load(file: string | URL, settings: Settings = {}): Promise<Graph> {
  const text = await system.read(file);
  const [, folder, name = ""] =
    /^(.*\/)?(.*)$/s.exec(system.hasDisk ? system.pathOnDisk(file) : String(file)) ?? [];
  return checked(new Graph(name, text, system.hasDisk ? folder : undefined, settings));
}

/** The same for a graph's text. In Node its file names are sought in `folder`, by default the current one. */
export async function loads(
  text: string,
  settings: Settings & { folder?: string | URL } = {},
): Promise<Graph> {
  const folder = system.hasDisk || settings.folder ? system.pathOnDisk(settings.folder ?? ".") : undefined;
  return checked(new Graph("<string>", new TextEncoder().encode(text), folder, settings));
}
