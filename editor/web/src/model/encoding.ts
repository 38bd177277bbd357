// A file's bytes as text, and back to the very same bytes.

export interface Format {
  encoding: "utf-8" | "utf-16le" | "utf-16be" | "bytes";
  hasMark: boolean;
  /** Where a file mixes line ends this is LF, and its CRs stay in the text. */
  lineEnd: string;
}

const MARK = "\ufeff";

function encodingOf(bytes: Uint8Array): Format["encoding"] {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

function characters(bytes: Uint8Array): { text: string; encoding: Format["encoding"] } {
  const encoding = encodingOf(bytes);
  try {
    return { text: new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes), encoding };
  } catch {
    return { text: Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""), encoding: "bytes" };
  }
}

export function decode(bytes: Uint8Array): { text: string; format: Format } {
  const { text, encoding } = characters(bytes);
  const hasMark = text.startsWith(MARK);
  const [lineEnd = "\n", other] = new Set(text.match(/\r\n?|\n/g));
  const format = { encoding, hasMark, lineEnd: other ? "\n" : lineEnd };
  return { text: text.slice(Number(hasMark)).replaceAll(format.lineEnd, "\n"), format };
}

export function encode(text: string, { encoding, hasMark, lineEnd }: Format): Uint8Array<ArrayBuffer> {
  const whole = (hasMark ? MARK : "") + text.replaceAll("\n", lineEnd);
  if (encoding === "utf-8") return new TextEncoder().encode(whole);
  if (encoding === "bytes") {
    const narrow = whole.replace(/[\u0100-\u{10ffff}]/gu, (each) => `&#${each.codePointAt(0)};`);
    return Uint8Array.from(narrow, (each) => each.charCodeAt(0));
  }
  const units = new DataView(new ArrayBuffer(2 * whole.length));
  for (let i = 0; i < whole.length; i++) units.setUint16(2 * i, whole.charCodeAt(i), encoding === "utf-16le");
  return new Uint8Array(units.buffer);
}
