// What the tests in a browser share. ONLY chooses those whose names hold one of some words, between bars.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import type { Browser } from "playwright-core";
import { launch, OROGRAPH, ROOT, Session } from "./session";

export const GRAPH = `<graph version="2">
  <param name="tall" default="300"/>
  <world size="4096" samples="65"/>
  <!-- An island. -->
  <perlin id="hills" wavelength="900" amplitude="20" offset="-60"/>
  <volcano id="peak" in="hills" x='2000' y="2000" radius="1500" height="{tall * 2}"/>
  <terrace id="steps" in="peak" step="50"/>
  <write in="steps" file="height.r32"/>
</graph>
`;

const browsers = new Map<boolean, Browser>();
let unfinished = 0;

export function inPage(name: string, body: (session: Session) => Promise<void>, hasGraphics = false): void {
  if (!new RegExp(process.env.ONLY ?? "").test(name)) return;
  unfinished++;
  test(name, async () => {
    const browser = browsers.get(hasGraphics) ?? (await launch(hasGraphics));
    browsers.set(hasGraphics, browser);
    const session = await Session.in(browser, 1200, 640);
    try {
      await body(session);
      assert.deepEqual(
        session.faults.filter((each) => !each.includes("WebGL")),
        [],
      );
    } finally {
      await session.close();
      if (!--unfinished) for (const each of browsers.values()) await each.close();
    }
  });
}

/** The bytes of one file of a run of the saved graph. */
export function run(session: Session, file: string, output: string): Buffer {
  execFileSync(OROGRAPH, ["run", "graph.xml", "-q", "-o", output], { cwd: session.folder });
  return readFileSync(join(session.folder, output, file));
}

/** A plugin, into the session's folder. */
export function compile(session: Session, source: string): void {
  execFileSync("cc", [
    "-shared",
    "-fPIC",
    `-I${ROOT}/core/include`,
    resolve(ROOT, source),
    "-o",
    join(session.folder, "plugin.so"),
  ]);
}
