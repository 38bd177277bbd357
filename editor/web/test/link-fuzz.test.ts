// Random links, whole and damaged. STEPS says how many of each, and SEED chooses others.
import assert from "node:assert/strict";
import { posix } from "node:path";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { BadLink, readLink, writeLink, type LinkedFiles } from "../src/site/link";
import { picker } from "./chance";

const STEPS = Number(process.env.STEPS ?? 120);
const START = "#graph=1.";

const pick = picker(1);
const BYTES = Array.from({ length: 256 }, (_, i) => i);
const below = (count: number) => (256 * pick(BYTES) + pick(BYTES)) % count;
const some = <T>(most: number, make: (i: number) => T) =>
  Array.from({ length: below(most + 1) }, (_, i) => make(i));

const LETTERS = [...'abZ9 -_#%"{}é山🌋'];
/** Of JSON, of names and of addresses. */
const WORDS = [
  ...'{}[],:"\n\0/\\.-%=#',
  ...String.raw`../ .xml .xml/ .wasm \u0000 \ud800 \\ 0 -1 0.5 1e999 9007199254740993 null true [] {} %0A %E0 %3D`.split(
    " ",
  ),
  ...['"name":', '"bytes":', '"files":', '"__proto__":', '"length":', '{"name":"a0.xml","bytes":0},'],
].map((word) => Buffer.from(word));

function randomFiles(): LinkedFiles {
  const part = () => `a${some(2, () => pick(LETTERS)).join("")}`;
  const file = (i: number) =>
    [
      `${[...some(2, part), part()].join("/")}${i}.xml`,
      Uint8Array.from(some(12, () => pick(BYTES))),
    ] as const;
  return new Map([file(0), ...some(3, (i) => file(i + 1))]);
}

function changed(bytes: Buffer): Buffer {
  const [at, other] = [below(bytes.length + 1), below(bytes.length + 1)];
  const put = pick([
    pick(WORDS),
    pick(WORDS),
    Buffer.of(pick(BYTES)),
    bytes.subarray(other, other + below(40)),
  ]);
  const once = Buffer.concat([
    bytes.subarray(0, at),
    put,
    bytes.subarray(at + pick([0, 0, 1, put.length, below(30)])),
  ]);
  return below(3) ? once : changed(once);
}

/** Any other failure fails the test. */
async function filesOrNone(link: string): Promise<LinkedFiles | undefined> {
  const read = await readLink(link).catch((error: unknown) => assert.ok(error instanceof BadLink, link));
  return read?.files;
}

const payloadOf = (link: string) => Buffer.from(link.slice(START.length), "base64url");
const linkOf = (payload: Buffer) => START + payload.toString("base64url");

test("any files come back from their link, and a change of its text or its gzip never gives others", async () => {
  for (let step = 0; step < STEPS; step++) {
    const files = randomFiles();
    const link = await writeLink(files);
    assert.deepEqual([...(await readLink(link)).files], [...files]);
    for (const damaged of [changed(Buffer.from(link)).toString(), linkOf(changed(payloadOf(link)))])
      assert.deepEqual([...((await filesOrNone(damaged)) ?? files)], [...files], damaged);
  }
});

test("whatever a sound gzip holds, it is refused or gives just its bytes, as graphs within one folder", async () => {
  let opened = 0;
  for (let step = 0; step < STEPS; step++) {
    const plain = gunzipSync(payloadOf(await writeLink(randomFiles())));
    for (const contents of [changed(plain), changed(plain), changed(plain)]) {
      const link = linkOf(gzipSync(contents));
      const files = await filesOrNone(link);
      if (!files) continue;
      opened++;
      const names = [...files.keys()];
      assert.deepEqual(
        Buffer.concat([...files.values()]),
        contents.subarray(contents.indexOf("\n") + 1),
        link,
      );
      for (const name of names) {
        assert.equal(posix.resolve("/folder", name), `/folder/${name}`, link);
        assert.doesNotMatch(name, /(^|\/)\.|[\\\0\n]|(?<!\.xml)$/i, link);
        assert.equal(Buffer.from(name).toString(), name, link);
        assert.ok(!names.some((other) => other.startsWith(`${name}/`)), link);
      }
      assert.deepEqual([...(await readLink(await writeLink(files))).files], [...files], link);
    }
  }
  assert.ok(opened > 0 && opened < 3 * STEPS, `${opened} opened`);
});
