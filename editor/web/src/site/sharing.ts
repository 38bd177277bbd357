// The open graph as a file, a zip or a link, with its unsaved changes.
import type { Bytes } from "../engine/api";
import { encode } from "../model/encoding";
import { documentAt, get, nameOf } from "../store";
import { download, downloadZip } from "./download";
import { mayBeLinked, writeLink } from "./link";
import type { StoredFolder } from "./storage";

/** The graph first, then those of the folder's files that it reads. */
async function filesInUse(folder: StoredFolder): Promise<Map<string, Bytes>> {
  const { documents, checked } = get();
  const root = documentAt(get(), 0)?.path ?? "";
  const files = new Map<string, Bytes>();
  for (const path of new Set([root, ...(checked?.inputs ?? [])])) {
    const isWithin = path.startsWith(`${folder.path}/`);
    const name = isWithin ? path.slice(folder.path.length + 1) : nameOf(path);
    const [open, stored] = [documents[path], isWithin && folder.files.get(name)];
    if (open && (stored || path === root)) files.set(name, encode(open.text, open.saved.format));
    else if (stored) files.set(name, new Uint8Array(await stored.blob.arrayBuffer()));
  }
  return files;
}

export async function downloadGraph(folder: StoredFolder): Promise<void> {
  const files = await filesInUse(folder);
  const [[name, bytes] = ["", ""]] = files;
  if (files.size === 1) download(nameOf(name), bytes);
  else downloadZip(nameOf(name).replace(/(\.xml)?$/i, "-graph.zip"), files);
}

export interface Link {
  address: string;
  /** The files that the graph reads, and no link carries. */
  left: string[];
}

export async function linkToGraph(folder: StoredFolder): Promise<Link> {
  const files = [...(await filesInUse(folder))];
  // No sub-graph may take the graph's own place.
  const fragment = await writeLink(new Map(files.filter(([name], i) => i === 0 || mayBeLinked(name))));
  const left = files.map(([name]) => name).filter((name) => !mayBeLinked(name));
  return { address: location.origin + location.pathname + fragment, left };
}
