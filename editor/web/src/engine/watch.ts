// Notices files that change from outside, a server that has gone, and one that a plugin has crashed.
import type { Graph, GraphNode } from "../model/graph";
import { documentAt, get, notify, set, writtenText } from "../store";
import { call, connection, ignoreFailure, sleep } from "./api";
import { noticeOutsideChange } from "./documents";

const WATCH_MS = 700;

/** The outermost node of an id such as "isle/hills", or "write:12" for one without an id. */
function nodeOfId(graph: Graph, id: string): GraphNode | undefined {
  const [, name = "", line] = /^([^/:[]*)(?::(\d+))?/.exec(id) ?? [];
  if (!line) return graph.byKey.get(name);
  const lineOf = (node: GraphNode) => graph.text.slice(0, node.element.from).split("\n").length;
  return graph.nodes.findLast(
    (node) => !node.id && node.element.name === name && lineOf(node) <= Number(line),
  );
}

/** Gives whether the work can go on without crashing again. */
function quarantine({ node: id, message }: { node: string; message: string }): boolean {
  const graph = documentAt(get(), 0)?.graph;
  const node = graph && nodeOfId(graph, id);
  if (!graph || !node) notify(`The server ${message}, and has been started again`);
  else
    set({
      crashes: {
        ...get().crashes,
        [node.key]: { id, message: `"${id}" ${message}`, written: writtenText(graph, node.element) },
      },
    });
  return !!node;
}

export async function keepWatch(): Promise<never> {
  connection.onLost = () => set({ isOffline: true });
  const stamps = new Map<string, string | undefined>();
  let crashes: number | undefined;
  for (; ; await sleep(WATCH_MS)) {
    const { documents, checked, trail } = get();
    const paths = [...new Set([...Object.keys(documents), ...(checked?.inputs ?? [])])];
    const reply = await call("stamp", { paths }).catch(ignoreFailure);
    if (!reply) continue;
    let isStale = get().isOffline;
    if (reply.crash && crashes !== undefined && reply.crash.number > crashes)
      isStale = quarantine(reply.crash);
    crashes = reply.crash?.number ?? 0;
    for (const [i, path] of paths.entries()) {
      if (stamps.get(path) === reply.stamps[i]) continue;
      isStale ||= stamps.has(path) && path !== trail[0]?.path;
      stamps.set(path, reply.stamps[i]);
      if (documents[path]) await noticeOutsideChange(path).catch(ignoreFailure);
    }
    if (isStale || get().isOffline) set({ isOffline: false, epoch: get().epoch + Number(isStale) });
  }
}
