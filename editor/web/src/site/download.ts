// Hands files to the user.
import { zipSync } from "fflate";
import { Failure, type Bytes } from "../engine/api";

/** Of a zip without the extension for 64 bits. */
const MOST_ENTRIES = 0xffff;

/** The browser has begun to copy by then. */
const RELEASE_MS = 60_000;

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), RELEASE_MS);
}

/** The files are not compressed, which would hold up the page and gain little on heights. */
export function downloadZip(name: string, files: ReadonlyMap<string, Bytes>): void {
  if (files.size > MOST_ENTRIES)
    throw new Failure({ error: `A zip holds at most ${MOST_ENTRIES} files; make the tiles larger` });
  download(name, zipSync(Object.fromEntries(files), { level: 0 }) as Bytes);
}
