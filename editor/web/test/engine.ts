// "orograph edit" on an empty folder, called as the page calls it, but with no browser.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Built, Checked, Start } from "../src/engine/api";
import { readGraph, referenceText, type Graph } from "../src/model/graph";
import type { FactsOf, Grid } from "../src/model/look";
import { expressionsIn, type Pieces } from "../src/model/params";
import { readTable, type SentTable, type Table } from "../src/model/tables";
import { parse } from "../src/model/xml";
import { OROGRAPH } from "./session";

export interface Inspected {
  graph: Graph;
  checked: Checked;
  factsOf: FactsOf;
  errors: string[];
}

const byName = (sent: SentTable[]) =>
  new Map<string, Table>(sent.map((each) => [each.name, readTable(each)]));

export async function startEngine(samples: string) {
  const folder = mkdtempSync(join(tmpdir(), "orograph-editor-"));
  writeFileSync(join(folder, "graph.xml"), "<graph/>");
  const server = spawn(OROGRAPH, ["edit", "graph.xml", "--no-browser", "-q", "--port", "0"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [address] = (await once(createInterface(server.stdout), "line")) as [string];
  const call = async <Reply>(name: string, fields: object, text = "") => {
    const url = new URL(name, address);
    const body = `${JSON.stringify(fields)}\n${text}`;
    const response = await fetch(url, { method: "POST", body, headers: { Origin: url.origin } });
    const all = Buffer.from(await response.arrayBuffer());
    const end = all.indexOf("\n");
    return {
      ...(JSON.parse(all.toString("utf8", 0, end)) as Reply & { error?: string }),
      bytes: all.subarray(end),
    };
  };
  const start = await call<Start>("start", {});
  const setup = { file: start.file, defines: {}, seed: null, samples, subGraphs: {}, off: [] };
  const check = (text: string, asked: object) =>
    call<Checked>("check", { lane: "check", setup, ...asked }, text);
  const library = await check('<graph version="2"/>', {
    subGraphs: start.sharedGraphs.map((name) => ({ name, folder: start.folder })),
  });
  const tables = {
    types: byName(start.types),
    keywords: byName(start.keywords),
    subGraphs: byName(
      start.sharedGraphs.flatMap((name, i) =>
        library.subGraphs[i] ? [{ ...library.subGraphs[i], name }] : [],
      ),
    ),
  };
  return {
    start,
    tables,
    card: async (name: string) => (await fetch(new URL(name, address))).text(),
    async inspect(text: string): Promise<Inspected> {
      const { root } = parse(text);
      if (!root) throw new Error(`not well-formed:\n${text}`);
      const graph = readGraph(text, root, tables);
      const ports = graph.nodes.flatMap(({ id, outputs }) =>
        id && outputs.length ? [id, ...outputs.map(({ name }) => `${id}.${name}`)] : [],
      );
      const checked = await check(text, { ports });
      const errors = checked.diagnostics
        .filter(({ severity }) => severity === "error")
        .map(({ message }) => message);
      return { graph, checked, errors, factsOf: (port) => checked.ports[referenceText(port)] };
    },
    read: async (text: string, port: string, grid: Grid) =>
      (await call("read", { lane: "trial", setup, port, grid }, text)).bytes,
    pieces: async (graph: Graph) =>
      (await call<{ pieces: Pieces }>("names", { texts: expressionsIn(graph) })).pieces,
    build: (text: string) => call<Built>("build", { lane: "build", setup }, text),
    async stop() {
      if (server.kill()) await once(server, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}
