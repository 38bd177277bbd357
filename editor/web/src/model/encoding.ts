// A file's bytes as text, and back to the very same bytes.

export interface Format {
  /** As the library finds it. Bytes that are not Unicode are kept as they are, a character each. */
  encoding: "UTF-8" | "UTF-16LE" | "UTF-16BE" | null;
  hasMark: boolean;
  /** Where a file mixes line ends this is LF, and its CRs stay in the text. */
  lineEnd: string;
}

const MARK = "\ufeff";

export function decode(bytes: Uint8Array, encoding: Format["encoding"]): { text: string; format: Format } {
  const text = encoding
    ? new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes)
    : Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  const hasMark = text.startsWith(MARK);
  const [lineEnd = "\n", other] = new Set(text.match(/\r\n?|\n/g));
  const format = { encoding, hasMark, lineEnd: other ? "\n" : lineEnd };
  return { text: text.slice(Number(hasMark)).replaceAll(format.lineEnd, "\n"), format };
}

export function encode(text: string, { encoding, hasMark, lineEnd }: Format): Uint8Array<ArrayBuffer> {
  const whole = (hasMark ? MARK : "") + text.replaceAll("\n", lineEnd);
  if (encoding === "UTF-8") return new TextEncoder().encode(whole);
  if (!encoding) {
    const narrow = whole.replace(/[\u0100-\u{10ffff}]/gu, (each) => `&#${each.codePointAt(0)};`);
    return Uint8Array.from(narrow, (each) => each.charCodeAt(0));
  }
  const units = new DataView(new ArrayBuffer(2 * whole.length));
  for (let i = 0; i < whole.length; i++) units.setUint16(2 * i, whole.charCodeAt(i), encoding === "UTF-16LE");
  return new Uint8Array(units.buffer);
}
