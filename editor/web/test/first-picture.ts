// run.sh first-picture.ts GRAPH...: opens a link to each on the site, and prints as JSON what was fetched before its
// first picture, and the seconds that took. tests/bench/browser.py runs it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Request } from "playwright-core";
import { writeLink } from "../src/site/link";
import { host } from "./host";
import { launch, ROOT, Session } from "./session";

const server = await host(join(ROOT, "dist/site"));
const browser = await launch(false);
const found = [];
for (const graph of process.argv.slice(2)) {
  const session = await Session.in(browser);
  const requests: Request[] = [];
  session.page.on("request", (request) => request.url().startsWith(server.address) && requests.push(request));
  await session.page.goto(
    server.address + (await writeLink(new Map([["graph.xml", new Uint8Array(readFileSync(graph))]]))),
  );
  const first = await session.page.waitForFunction(
    () =>
      performance.getEntriesByType("mark").find(({ name }) => ["coarse", "heights"].includes(name))
        ?.startTime,
    null,
    { polling: 20 },
  );
  const milliseconds = (await first.jsonValue()) ?? NaN;
  const shownAt = milliseconds + (await session.page.evaluate(() => performance.timeOrigin));
  const files = new Set<string>();
  for (const request of [...requests]) {
    // A request has no times until it is answered.
    await request.response();
    if (request.timing().startTime < shownAt)
      files.add(new URL(request.url()).pathname.slice(1) || "index.html");
  }
  found.push({ files: [...files], seconds: milliseconds / 1000 });
  await session.close();
}
console.log(JSON.stringify(found));
await browser.close();
server.close();
