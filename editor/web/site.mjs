// node site.mjs PACKAGE FOLDER: writes the editor as static files, with the engine of the npm package's folder.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";
import { TextDecoder, TextEncoder } from "node:util";

const here = fileURLToPath(new URL(".", import.meta.url));
const [engine, folder] = process.argv.slice(2).map((path) => resolve(path));

/** The host need send no header. Blobs are how workers hear of a stop. */
const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "connect-src 'self' blob:",
  "img-src 'self' data:",
  "style-src 'self' 'unsafe-inline'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const WAITING = `<p style="margin: 32px">orograph is loading. It needs JavaScript, leave to store data, and a web host: it does not run from a file.</p>`;

function writePage() {
  cpSync(join(here, "static"), folder, { recursive: true });
  const page = readFileSync(join(folder, "index.html"), "utf8");
  const head = `$&\n<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n<title>orograph</title>`;
  writeFileSync(
    join(folder, "index.html"),
    page.replace(/<meta charset.*/, head).replace('<div id="root">', `$&${WAITING}`),
  );
  execFileSync(process.execPath, [join(here, "bundle.mjs"), folder, "src/site/main.tsx"], {
    stdio: "inherit",
  });
}

/** Gives the names of the graphs. */
function writeGallery() {
  const pictureOf = (name) => name.replace(/\.xml$/, ".jpg");
  const [graphs, images] = [join(here, "../../graphs"), join(here, "../../docs/images")];
  const names = readdirSync(graphs).filter(
    (name) => name.endsWith(".xml") && existsSync(join(images, pictureOf(name))),
  );
  for (const name of names) {
    cpSync(join(graphs, name), join(folder, name));
    cpSync(join(images, pictureOf(name)), join(folder, pictureOf(name)));
  }
  return names;
}

async function tablesOfNodes() {
  const { Context } = await import(pathToFileURL(join(engine, "node.js")));
  const { reply } = await new Context().pool.run({
    name: "start",
    request: new TextEncoder().encode("{}\n"),
  });
  return JSON.parse(new TextDecoder().decode(reply)).types;
}

writePage();
for (const name of [
  "engine.wasm",
  "worker.js",
  "installation.js",
  "plugins",
  "graphs",
  "licenses",
  "LICENSE",
])
  cpSync(join(engine, name), join(folder, name), { recursive: true });
writeFileSync(
  join(folder, "catalog.json"),
  JSON.stringify({ examples: writeGallery(), types: await tablesOfNodes() }),
);
