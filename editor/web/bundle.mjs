// node bundle.mjs FOLDER [ENTRY]: writes editor.js, editor.css and the licenses of all that is in them.
import { build } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
const folder = resolve(process.argv[2]);
const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: { editor: process.argv[3] ?? "src/main.tsx" },
  outdir: folder,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".glsl": "text" },
  external: ["./installation.js"],
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
);
const licenses = [...packages].sort().map((path) => {
  const { name, version, license } = JSON.parse(readFileSync(join(here, path, "package.json"), "utf8"));
  const file = readdirSync(join(here, path)).find((each) => /^licen[sc]e/i.test(each));
  return `==== ${name} ${version} ====\n\n${file ? readFileSync(join(here, path, file), "utf8") : license}\n`;
});
writeFileSync(join(folder, "licenses.txt"), licenses.join("\n"));
