import { readFileSync } from "node:fs";
import { platform, umask } from "node:process";
import { parentPort } from "node:worker_threads";
import type { Call, Opening } from "../protocol.js";
import { receive, type Host } from "./engine.js";

const host: Host = {
  post: (report, transfer) => parentPort?.postMessage(report, transfer),
  fetchNow: (address) => new Uint8Array(readFileSync(new URL(address))),
  isSet: (flag) => typeof flag !== "string" && Atomics.load(flag, 0) !== 0,
  // There the engine's /C:/maps is C:/maps.
  disk: { root: platform === "win32" ? "" : "/", umask: umask() },
};

parentPort?.on("message", (message: Opening | Call) => void receive(host, message));
