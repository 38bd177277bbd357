// node command.mjs PACKAGE ARGUMENTS: as much of the command as tests/same_bits.py and tests/bench use, on the package.
import { resolve } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { parseArgs, TextDecoder, TextEncoder } from "node:util";

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    output: { type: "string", short: "o", default: "." },
    include: { type: "string", short: "I", multiple: true },
    samples: { type: "string" },
    quiet: { type: "boolean", short: "q" },
    json: { type: "boolean" },
  },
});
const [folder, command, file] = positionals;
const { Context, load } = await import(pathToFileURL(resolve(folder, "node.js")));
const context = new Context({ includeFolders: values.include, memoryCache: -1 });

if (command === "nodes") {
  const { reply } = await context.pool.run({ name: "start", request: new TextEncoder().encode("{}\n") });
  process.stdout.write(JSON.stringify(JSON.parse(new TextDecoder().decode(reply)).types));
} else {
  const graph = await load(file, { context, samples: values.samples });
  await graph.write(values.output);
}
