import type { Report } from "../protocol.js";
import type { System } from "./system.js";

/** A worker must come from the page's own host, but may import from another. Bundlers look for the first form. */
function newWorker(): Worker {
  const here = import.meta.url;
  if (new URL(here).origin === location.origin)
    return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const source = `import ${JSON.stringify(new URL("worker.js", here))}`;
  return new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });
}

export const system: System = {
  cores: navigator.hardwareConcurrency,
  hasDisk: false,
  startThread(receive) {
    const worker = newWorker();
    worker.onmessage = ({ data }: MessageEvent<Report>) => receive(data);
    worker.onerror = ({ message }) =>
      receive({ crash: { message: message || "worker.js cannot be started" } });
    return {
      post: (message) => worker.postMessage(message),
      setBusy: () => undefined,
      end: () => worker.terminate(),
    };
  },
  async read(file) {
    const response = await fetch(file).catch(() => undefined);
    if (!response?.ok) throw new Error(`${file} cannot be fetched`);
    return new Uint8Array(await response.arrayBuffer());
  },
  pathOnDisk(file) {
    throw new TypeError(
      `a browser has no disk on which to find ${file}; see "files" of loads(), and write()`,
    );
  },
};
