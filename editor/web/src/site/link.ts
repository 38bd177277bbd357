// A graph and its own sub-graphs within an address. Users keep links for ever, so every format that was ever written
// must still be read. docs/browser.md defines format 1:
//
//     #graph=1.BASE64URL(GZIP({"files":[{"name":"land.xml","bytes":312}, ...]} NEWLINE FILE FILE ...))
import { pack, unpack, type Bytes } from "../../../../bindings/javascript/src/protocol";

const START = "#graph=";
const FORMAT = 1;

/** Unpacked. It is the most that the editor opens. */
const MOST_BYTES = 16 << 20;

/** Of gzip: the checksum and the length. */
const TRAILER_BYTES = 8;

/** By their names within a folder. The first is the graph that is opened. */
export type LinkedFiles = Map<string, Bytes>;

export class BadLink extends Error {}

const DAMAGED =
  "This link is damaged; perhaps a part was cut off. Ask for it again, or for the graph's file.";
const TOO_LARGE = "A link holds at most 16 MiB of graphs.";

export function isLink(hash: string): boolean {
  return hash.startsWith(START) || hash.startsWith(START.replace("=", "%3D"));
}

/** Nothing but graphs, and none hidden or outside their folder. */
export function mayBeLinked(name: string): boolean {
  return (
    /\.xml$/i.test(name) && name.split("/").every((part) => /^[^.\\\p{Cc}][^\\\p{Cc}]{0,254}$/u.test(part))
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
  if (new Blob(parts).size > MOST_BYTES) throw new BadLink(TOO_LARGE);
  const packed = await through(new CompressionStream("gzip"), parts);
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return `${START}${FORMAT}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

function filesOf(contents: Bytes): LinkedFiles {
  const { files: listed, bytes } = unpack<{ files: { name: string; bytes: number }[] }>(contents);
  const files: LinkedFiles = new Map();
  let end = 0;
  for (const { name, bytes: length } of listed) {
    const clashes = (other: string) => `${other}/`.startsWith(`${name}/`) || name.startsWith(`${other}/`);
    if (!mayBeLinked(name) || !Number.isInteger(length) || length < 0 || [...files.keys()].some(clashes))
      throw new BadLink(DAMAGED);
    files.set(name, bytes.subarray(end, (end += length)));
  }
  if (!files.size || end !== bytes.length) throw new BadLink(DAMAGED);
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
