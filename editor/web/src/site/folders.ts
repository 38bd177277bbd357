// Which folder the page shows. Each link gets one of its own, so that its graph can read none of the user's files.
import type { Changes } from "../../../../bindings/javascript/src/protocol";
import { isLink, readLink } from "./link";
import { StoredFolder } from "./storage";

export const OWN_FOLDER = "/graphs";
const LINKS = "/links/";

/** The stamp of a file that is still as its link had it. */
const FROM_LINK = 0;

export function addressOf(folder: string, graph?: string): string {
  const search = folder === OWN_FOLDER ? "" : `?link=${folder.slice(LINKS.length)}`;
  return location.pathname + search + (graph ? `#${encodeURIComponent(graph)}` : "");
}

/** The folder that holds a stored file, such as "/links/1f3a/land.xml", and its name there. */
export function splitPath(path: string): { folder: string; name: string } {
  const [, folder = "", name = ""] = /^((?:\/links)?\/[^/]+)\/(.*)$/s.exec(path) ?? [];
  return { folder, name };
}

async function opened(path: string): Promise<StoredFolder> {
  const folder = new StoredFolder(path);
  await folder.refresh();
  return folder;
}

export function ownFolder(): Promise<StoredFolder> {
  history.replaceState(null, "", addressOf(OWN_FOLDER));
  return opened(OWN_FOLDER);
}

/** A link always shows what was sent. So a folder in which its graph has been changed is left as it is. */
async function folderOfLink(hash: string): Promise<StoredFolder> {
  const { files, id } = await readLink(hash);
  for (let number = 1; ; number++) {
    const folder = await opened(`${LINKS}${id}-${number}`);
    if ([...folder.files].some(([name, { stamp }]) => stamp !== FROM_LINK || !files.has(name))) continue;
    const changes: Changes = new Map();
    for (const [name, bytes] of files) changes.set(name, { blob: new Blob([bytes]), stamp: FROM_LINK });
    await folder.add(changes);
    history.replaceState(null, "", addressOf(folder.path, [...files.keys()][0]));
    return folder;
  }
}

/** Leaves at most a graph's name in the address's fragment. Throws BadLink. */
export function folderOfAddress(): Promise<StoredFolder> {
  if (isLink(location.hash)) return folderOfLink(location.hash);
  const [, id] = /[?&]link=([\w-]+)/.exec(location.search) ?? [];
  const path = id ? LINKS + id : OWN_FOLDER;
  const [name = ""] = /^#[^?]*\.xml$/i.exec(location.hash) ?? [];
  history.replaceState(null, "", addressOf(path) + name);
  return opened(path);
}
