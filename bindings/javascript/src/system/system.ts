// What Node and browsers do each in their own way, on the thread that uses the package.
import type { Bytes, Call, Opening, Report } from "../protocol.js";

export interface Thread {
  post(message: Opening | Call): void;
  /** A thread that rests does not keep the program alive. */
  setBusy(isBusy: boolean): void;
  end(): void;
}

export interface System {
  cores: number;
  hasDisk: boolean;
  startThread(receive: (report: Report) => void): Thread;
  /** A string is a path in Node, and an address in a browser. */
  read(file: string | URL): Promise<Bytes>;
  /** The engine's absolute name for something on the disk. Throws in a browser. */
  pathOnDisk(file: string | URL): string;
}
