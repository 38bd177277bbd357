// A file's bytes as text, and back to the very same bytes.
import { decoderFor } from "../../../../bindings/javascript/src/decoders";

export interface Format {
  /** As the library finds it, or null for bytes that are not Unicode. */
  encoding: "UTF-8" | "UTF-16LE" | "UTF-16BE" | null;
  /** For those, the encoding that they declare, if that gives them back. Without one, each is a character. */
  declared?: string;
  hasMark: boolean;
  /** Where a file mixes line ends this is LF, and its CRs stay in the text. */
  lineEnd: string;
}

const MARK = "\ufeff";
const UNKNOWN = "\ufffd";

const HIGH_BYTES = Array.from({ length: 128 }, (_, i) => 128 + i);
const TRAILING_BYTES = Array.from({ length: 192 }, (_, i) => 64 + i);
const codesByEncoding = new Map<string, Map<string, string>>();

function byteText(bytes: Iterable<number>): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

/** The one or two bytes of each character beyond ASCII. A browser has no encoders, so its decoder is asked. */
function codesOf(encoding: string): Map<string, string> {
  const codes = codesByEncoding.get(encoding) ?? new Map<string, string>();
  if (codes.size) return codes;
  const decoder = new TextDecoder(encoding);
  const pairs = HIGH_BYTES.flatMap((first) => TRAILING_BYTES.map((second) => [first, second]));
  for (const code of [...HIGH_BYTES.map((byte) => [byte]), ...pairs]) {
    const [character = UNKNOWN, more] = decoder.decode(Uint8Array.from(code));
    if (character !== UNKNOWN && !more && !codes.has(character)) codes.set(character, byteText(code));
  }
  codesByEncoding.set(encoding, codes);
  return codes;
}

/** A character for each byte. What the encoding lacks becomes a reference. */
function narrowed(text: string, declared?: string): string {
  const codeOf = (each: string) =>
    declared ? codesOf(declared).get(each) : each <= "\xff" ? each : undefined;
  return text.replace(/\P{ASCII}/gu, (each) => codeOf(each) ?? `&#${each.codePointAt(0)};`);
}

function decodeAsDeclared(bytes: Uint8Array): { text: string; declared?: string } {
  const raw = byteText(bytes);
  const [, label = ""] = /^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.-]+)/.exec(raw) ?? [];
  const decoder = decoderFor(label);
  // A browser takes Latin-1 for Windows-1252, which has other characters in some places.
  if (!decoder || decoder.encoding === "windows-1252") return { text: raw };
  const [text, declared] = [decoder.decode(bytes), decoder.encoding];
  return narrowed(text, declared) === raw ? { text, declared } : { text: raw };
}

export function decode(bytes: Uint8Array, encoding: Format["encoding"]): { text: string; format: Format } {
  const { text, declared } = encoding
    ? { text: new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes), declared: undefined }
    : decodeAsDeclared(bytes);
  const hasMark = text.startsWith(MARK);
  const [lineEnd = "\n", other] = new Set(text.match(/\r\n?|\n/g));
  const format = { encoding, declared, hasMark, lineEnd: other ? "\n" : lineEnd };
  return { text: text.slice(Number(hasMark)).replaceAll(format.lineEnd, "\n"), format };
}

export function encode(
  text: string,
  { encoding, declared, hasMark, lineEnd }: Format,
): Uint8Array<ArrayBuffer> {
  const whole = (hasMark ? MARK : "") + text.replaceAll("\n", lineEnd);
  if (encoding === "UTF-8") return new TextEncoder().encode(whole);
  if (!encoding) return Uint8Array.from(narrowed(whole, declared), (each) => each.charCodeAt(0));
  const units = new DataView(new ArrayBuffer(2 * whole.length));
  for (let i = 0; i < whole.length; i++) units.setUint16(2 * i, whole.charCodeAt(i), encoding === "UTF-16LE");
  return new Uint8Array(units.buffer);
}
