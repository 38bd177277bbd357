// A plain static server on loopback, which sends no header of ours.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export async function host(folder: string): Promise<{ address: string; close(): void }> {
  const server = spawn("python3", ["-um", "http.server", "0", "--bind", "127.0.0.1", "--directory", folder], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [line] = (await once(createInterface(server.stdout), "line")) as [string];
  return { address: `http://127.0.0.1:${/port (\d+)/.exec(line)?.[1]}/`, close: () => server.kill() };
}
