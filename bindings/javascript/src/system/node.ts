import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import type { System } from "./system.js";

export const system: System = {
  cores: availableParallelism(),
  hasDisk: true,
  startThread(receive) {
    // Some of the program's own flags, such as --input-type, would keep a worker from starting.
    const worker = new Worker(new URL("./worker-node.js", import.meta.url), { execArgv: [] });
    worker.on("message", receive).on("error", ({ message }) => receive({ crash: { message } }));
    return {
      post: (message) => worker.postMessage(message),
      setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  },
  read: async (file) => new Uint8Array(await readFile(file)),
  pathOnDisk: (file) => decodeURIComponent((file instanceof URL ? file : pathToFileURL(file)).pathname),
};
