/**
 * The editor's viewer, for three.js.
 *
 *     const viewer = new Viewer(canvas);
 *     viewer.show(await sourceOf(graph, "w.height", ["w.color", "w.plants"]));
 */
import { pieceOf, type SentPiece } from "../../../editor/web/src/engine/pieces.js";
import type { Color, Overlay, Source, Style } from "../../../editor/web/src/viewer/source.js";
import type { Graph, Outline, Port } from "./graph.js";

export * from "../../../editor/web/src/viewer/index.js";

/** A port, or a port and how it looks. */
export type OverlayChoice = string | Pick<Overlay, "port" | "color" | "kind">;

const SHAPES = {
  heightmap: "samples",
  layers: "colors",
  mesh: "mesh",
  paths: "paths",
  points: "points",
  cells: "paths",
} as const;

/**
 * The graph as it is now. After a change, show a new source: what has stayed the same is not read again.
 *
 * @param ground The port of the heights.
 * @param overlays What lies or stands on them: colors or weights, masks, water and other meshes, paths and points.
 */
export async function sourceOf(
  graph: Graph,
  ground: string,
  overlays: OverlayChoice[] = [],
  style: Partial<Style> = {},
): Promise<Source> {
  const call = graph.frozen();
  const keys = new Map<string, string>();
  const describe = async (name: string) => {
    const { port, key } = await call<{ port: Port; key: string }>("port", { port: name });
    keys.set(name, key);
    return port;
  };
  const { grid, type } = await describe(ground);
  if (type !== "heightmap")
    throw new TypeError(`the ground must be a heightmap, but "${ground}" gives ${type}`);
  const shown: Overlay[] = [];
  for (const choice of overlays) {
    const overlay = typeof choice === "string" ? { port: choice } : choice;
    const port = await describe(overlay.port);
    shown.push({ ...overlay, shape: SHAPES[port.type], spacing: port.grid.spacing });
  }
  const { outline } = await call<{ outline: Outline }>("inspect");
  const { palettes } = await call<{ palettes: Record<string, Color[]> }>("start", { hasTypes: true });
  return {
    grid,
    isEndless: grid.isEndless,
    ground,
    overlays: shown,
    style: { seaLevel: outline.seaLevel ?? undefined, stops: palettes[style.palette ?? "natural"], ...style },
    readsAtOnce: graph.workers + 1,
    keyOf: (port) => keys.get(port) ?? "",
    read: async (port, window, signal) =>
      pieceOf(
        await call<SentPiece>("read", { port, grid: window }, { signal, topic: JSON.stringify(window) }),
      ),
  };
}
