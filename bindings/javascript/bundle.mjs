// node bundle.mjs BUILD FOLDER VERSION: makes the package's folder from the engine that is in BUILD.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";
import { TextDecoder, TextEncoder } from "node:util";

const here = fileURLToPath(new URL(".", import.meta.url));
const top = resolve(here, "../..");
const tools = createRequire(join(top, "editor/web/package.json"));
const [built, folder] = process.argv.slice(2, 4).map((path) => resolve(path));
const version = process.argv[4];

async function bundle(platform, entryPoints) {
  await tools("esbuild").build({
    absWorkingDir: here,
    entryPoints,
    outdir: folder,
    platform,
    bundle: true,
    minify: platform === "browser",
    format: "esm",
    target: "es2022",
    loader: { ".glsl": "text" },
    tsconfigRaw: {},
    external: ["./installation.js", "three"],
    // Emscripten imports "module" only in Node, but a user's bundler would look for it.
    alias: {
      "emscripten:engine": join(built, "engine.js"),
      ...(platform === "browser" && { module: "./src/protocol.ts" }),
    },
    logLevel: "warning",
  });
}

const addresses = [];
const texts = {};

function install(file, path) {
  if (path.endsWith(".xml")) return void (texts[path] = readFileSync(file, "utf8"));
  cpSync(file, join(folder, path));
  addresses.push(`  "${path}": new URL("./${path}", import.meta.url),\n`);
}

function writeInstallation() {
  writeFileSync(
    join(folder, "installation.js"),
    `export const version = "${version}";
export const engine = new URL("./engine.wasm", import.meta.url);
export const addresses = {\n${addresses.join("")}};
export const texts = ${JSON.stringify(texts)};\n`,
  );
}

/** Without one, the engine would fetch every plugin as it starts. */
async function indexOfPlugins() {
  const { Context } = await import(pathToFileURL(join(folder, "node.js")));
  const { reply } = await new Context().pool.run({
    name: "index",
    request: new TextEncoder().encode("{}\n"),
  });
  const [, fields, index] = /^(.*?)\n(.*)$/s.exec(new TextDecoder().decode(reply));
  if (!index) throw new Error(fields);
  return index;
}

function writeManifest() {
  const manifest = { ...JSON.parse(readFileSync(join(here, "package.json"), "utf8")), version };
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ ...manifest, imports: undefined, prettier: undefined }, null, 2),
  );
}

function writeTypes() {
  const types = join(folder, "types");
  execFileSync(
    process.execPath,
    [tools.resolve("typescript/bin/tsc"), "-p", join(here, "tsconfig.types.json"), "--outDir", types],
    { stdio: "inherit" },
  );
  cpSync(join(here, "src/installation.d.ts"), join(types, "bindings/javascript/src/installation.d.ts"));
}

await bundle("node", { node: "src/index.ts", "worker-node": "src/worker/node.ts" });
await bundle("browser", { index: "src/index.ts", worker: "src/worker/browser.ts", three: "src/three.ts" });
writeManifest();
writeTypes();
cpSync(join(built, "engine.wasm"), join(folder, "engine.wasm"));
cpSync(join(built, "plugins/.libs/liborograph-kit.a"), join(folder, "liborograph-kit.a"));
for (const path of readFileSync(join(built, "modules"), "utf8").trim().split(" "))
  install(join(built, path), `plugins/${basename(path)}`);
for (const name of readdirSync(join(top, "graphs/lib")))
  install(join(top, "graphs/lib", name), `graphs/lib/${name}`);
writeInstallation();
texts["plugins/index"] = await indexOfPlugins();
writeInstallation();
