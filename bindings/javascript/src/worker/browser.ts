import type { Call, Opening } from "../protocol.js";
import { receive, type Host } from "./engine.js";

/** Only workers have it. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const OK = 200;

function get(address: string): Uint8Array | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === OK ? new Uint8Array(request.response as ArrayBuffer) : undefined;
}

/** A page's security policy may refuse every blob, which must not be taken for a stop. */
const liveBlob = URL.createObjectURL(new Blob());

const host: Host = {
  post: (report, transfer) => postMessage(report, { transfer }),
  fetchNow(address) {
    const bytes = get(address);
    if (!bytes) throw new Error(`${address} cannot be fetched`);
    return bytes;
  },
  readNow: (blob) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob)),
  isSet: (flag) => (typeof flag === "string" ? !get(flag) && !!get(liveBlob) : Atomics.load(flag, 0) !== 0),
};

addEventListener("message", ({ data }: MessageEvent<Opening | Call>) => void receive(host, data));
