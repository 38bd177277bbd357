// The encodings that browsers and Node know.

/** What files call Windows' code pages, and the web does not. */
const LABELS: Record<string, string> = { cp932: "shift_jis", cp936: "gbk", cp949: "euc-kr", cp950: "big5" };

export function decoderFor(label: string, options?: TextDecoderOptions): TextDecoder | undefined {
  try {
    return new TextDecoder(LABELS[label.toLowerCase()] ?? label, options);
  } catch {
    return undefined;
  }
}

/** The host's side of engine/decoding.c. Addresses come as signed numbers. */
export class Decoders {
  private readonly all = new Map<number, TextDecoder>();

  constructor(private readonly memory: () => Uint8Array) {}

  open(key: number, name: number, length: number): boolean {
    const decoder = decoderFor(new TextDecoder().decode(this.bytesAt(name, length)), { fatal: true });
    if (decoder) this.all.set(key, decoder);
    return !!decoder;
  }

  /** Gives how many bytes of UTF-8 it wrote, or -1 if the bytes are not in the encoding. */
  run(key: number, from: number, length: number, to: number): number {
    try {
      const text = this.all.get(key)?.decode(this.bytesAt(from, length), { stream: true });
      const bytes = new TextEncoder().encode(text);
      this.bytesAt(to, bytes.length).set(bytes);
      return bytes.length;
    } catch {
      return -1;
    }
  }

  close(key: number): void {
    this.all.delete(key);
  }

  private bytesAt(address: number, length: number): Uint8Array {
    return this.memory().subarray(address >>> 0, (address >>> 0) + length);
  }
}
