// everything.mjs PACKAGE JOBS.json prints each job's milliseconds of processor time, or null where the package refuses it.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, list] = process.argv.slice(2);
const entry = JSON.parse(readFileSync(`${folder}/package.json`, "utf8")).exports["."].node;
const { Context, loads, OrographError } = await import(pathToFileURL(`${folder}/${entry}`));
const context = new Context({ workers: 1, memoryCache: -1 });

async function work({ text, port }) {
  const graph = await loads(text, { context });
  if (!port) await graph.write("out");
  else if (["heightmap", "layers"].includes((await graph.port(port)).type)) await graph.read(port);
  else await graph.geometry(port);
}

async function milliseconds(job) {
  const start = process.cpuUsage();
  try {
    await work(job);
  } catch (error) {
    if (error instanceof OrographError) return null;
    throw error;
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e3;
}

const jobs = JSON.parse(readFileSync(list, "utf8"));
const times = [];
await milliseconds(jobs[0]);
for (const job of jobs) times.push(await milliseconds(job));
context.close();
console.log(JSON.stringify(times));
