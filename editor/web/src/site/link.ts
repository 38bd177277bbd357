// A graph and its own sub-graphs within an address. Users keep links for ever, so every format that was ever written
// must still be read. docs/browser.md defines format 1:
//
//     #graph=1.BASE64URL(GZIP({"files":[{"name":"land.xml","bytes":312}, ...]} NEWLINE FILE FILE ...))
import { pack, unpack, type Bytes } from "../../../../bindings/javascript/src/protocol";

const START = "#graph=";
const FORMAT = 1;

/** Unpacked. It is the most that the editor opens. */
const MOST_BYTES = 16 << 20;
const MOST_FILES = 1000;
const LONGEST_NAME = 1000;

/** Firefox opens no address of more than 1 MiB. */
const LONGEST_FRAGMENT = 1_000_000;

/** Of gzip: the checksum and the length. */
const TRAILER_BYTES = 8;

/** By their names within a folder. The first is the graph that is opened. */
export type LinkedFiles = Map<string, Bytes>;

export class BadLink extends Error {}

const DAMAGED =
  "This link is damaged; perhaps a part was cut off. Ask for it again, or for the graph's file.";
const TOO_LARGE = "A link holds at most 16 MiB of graphs, in 1,000 files.";
const TOO_LONG = "The link would be too long for browsers. Download the graph, and send that.";

export function isLink(hash: string): boolean {
  return hash.startsWith(START) || hash.startsWith(START.replace("=", "%3D"));
}

/** Nothing but graphs, and none hidden or outside their folder. */
export function mayBeLinked(name: string): boolean {
  const isPlain = (part: string) => /^(?!\.)[^\\\p{Cc}\p{Cs}]{1,255}$/u.test(part);
  return name.length <= LONGEST_NAME && /\.xml$/i.test(name) && name.split("/").every(isPlain);
}

/** No two are alike, and none is another's folder. */
function fitIntoFolder(names: string[]): boolean {
  // Sorted, each stands right before those that start with it.
  const paths = names.map((name) => `${name}/`).sort();
  return (
    names.length > 0 && names.every(mayBeLinked) && !paths.some((path, i) => paths[i + 1]?.startsWith(path))
  );
}

async function through(stream: GenericTransformStream, parts: Bytes[]): Promise<Bytes> {
  let length = 0;
  const limit = new TransformStream<Bytes, Bytes>({
    transform(piece, out) {
      if ((length += piece.length) > MOST_BYTES) throw new BadLink(TOO_LARGE);
      out.enqueue(piece);
    },
  });
  try {
    const limited = new Blob(parts).stream().pipeThrough<Bytes>(stream).pipeThrough(limit);
    return new Uint8Array(await new Response(limited).arrayBuffer());
  } catch {
    throw new BadLink(length > MOST_BYTES ? TOO_LARGE : DAMAGED);
  }
}

/** Gives the address's fragment. */
export async function writeLink(files: LinkedFiles): Promise<string> {
  const line = pack({ files: [...files].map(([name, { length }]) => ({ name, bytes: length })) });
  const parts = [line, ...files.values()];
  if (files.size > MOST_FILES || new Blob(parts).size > MOST_BYTES) throw new BadLink(TOO_LARGE);
  if (!fitIntoFolder([...files.keys()])) throw new BadLink("A link cannot hold a graph of this name.");
  const packed = await through(new CompressionStream("gzip"), parts);
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > LONGEST_FRAGMENT) throw new BadLink(TOO_LONG);
  return `${START}${FORMAT}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** It may throw anything at fields of other types. */
function filesOf(contents: Bytes): LinkedFiles {
  const { files: listed, bytes } = unpack<{ files: { name: string; bytes: number }[] }>(contents);
  if (listed.length > MOST_FILES) throw new BadLink(TOO_LARGE);
  if (!fitIntoFolder(listed.map(({ name }) => name))) throw new BadLink(DAMAGED);
  const files: LinkedFiles = new Map();
  let end = 0;
  for (const { name, bytes: length } of listed) {
    if (!Number.isInteger(length) || length < 0) throw new BadLink(DAMAGED);
    files.set(name, bytes.subarray(end, (end += length)));
  }
  if (end !== bytes.length) throw new BadLink(DAMAGED);
  return files;
}

/** Mail may have broken the link into lines, or taken a sentence's end for a part of it. `id` is the same for the same graphs. */
export async function readLink(hash: string): Promise<{ files: LinkedFiles; id: string }> {
  try {
    const [, format, text = ""] =
      /^#graph=(\d+)\.([\w-]*)/.exec(decodeURIComponent(hash).replace(/\s/g, "")) ?? [];
    if (Number(format) > FORMAT)
      throw new BadLink("This link was made by a later release of orograph than this page's.");
    if (Number(format) !== FORMAT) throw new BadLink(DAMAGED);
    const packed = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (each) =>
      each.charCodeAt(0),
    );
    const files = filesOf(await through(new DecompressionStream("gzip"), [packed]));
    const [checksum = 0] = new Uint32Array(packed.slice(-TRAILER_BYTES).buffer);
    return { files, id: checksum.toString(16) };
  } catch (error) {
    throw error instanceof BadLink ? error : new BadLink(DAMAGED);
  }
}
