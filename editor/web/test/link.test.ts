// Links, which users keep for ever.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { constants, deflateRawSync, gunzipSync, gzipSync } from "node:zlib";
import { BadLink, readLink, writeLink } from "../src/site/link";

const bytesOf = (text: string) => new TextEncoder().encode(text);
const FILES = new Map([
  ["île.xml", bytesOf('<graph version="2">\r\n<use id="p" graph="parts/peak.xml"/></graph>')],
  ["parts/peak.xml", Uint8Array.of(0xff, 0xfe, 60, 0, 10, 0)],
]);

/** Of FILES. It must never be changed. */
const FORMAT_1 =
  "#graph=1.H4sIAAAAAAAAA6tWSsvMSS1WsoquVspLzE1VslI6vC4nVa8iN0dJRympsgQkZ2ZaqwOXLkgsKinWL0hNzEZTVBtby2WTXpRYkKFQllpUnJmfZ6tkpGTHy2VTWpyqkJliq1SgpACWt0U3RN_ORh8sY_f_nw0DFwMAld4mL5YAAAA";

function linkOf(files: object[], contents: string): string {
  return `#graph=1.${gzipSync(`${JSON.stringify({ files })}\n${contents}`).toString("base64url")}`;
}

test("a link of format 1 opens, also after mail has mangled it", async () => {
  const broken = FORMAT_1.replace(/.{40}/g, "$&%0D%0A%20");
  for (const link of [FORMAT_1, `${FORMAT_1}).`, broken, FORMAT_1.replace("=", "%3D")])
    assert.deepEqual((await readLink(link)).files, FILES);
});

test("a link is what the manual says, and is read back whole", async () => {
  const link = await writeLink(FILES);
  const plain = (each: string) => gunzipSync(Buffer.from(each.slice("#graph=1.".length), "base64url"));
  assert.match(link, /^#graph=1\.[\w-]+$/);
  assert.deepEqual(plain(link), plain(FORMAT_1));
  assert.deepEqual(await readLink(link), await readLink(FORMAT_1));
});

test("a link that is cut or changed anywhere is refused, or gives the same files", async () => {
  for (let at = "#graph=".length; at < FORMAT_1.length; at++) {
    await assert.rejects(readLink(FORMAT_1.slice(0, at)), BadLink);
    const changed = FORMAT_1.slice(0, at) + (FORMAT_1[at] === "A" ? "g" : "A") + FORMAT_1.slice(at + 1);
    const read = await readLink(changed).catch((error: unknown) => assert.ok(error instanceof BadLink));
    if (read) assert.deepEqual(read.files, FILES);
  }
  await assert.rejects(readLink(FORMAT_1.replace("=1.", "=2.")), /later release/);
});

test("a link holds only graphs, within their folder and the limit", async () => {
  assert.equal((await readLink(linkOf([{ name: "a.xml", bytes: 1, later: true }], "x"))).files.size, 1);
  for (const name of ["../a.xml", "/graphs/a.xml", ".a.xml", "a.wasm", "a\\b.xml", "a//b.xml", "a\0.xml"])
    await assert.rejects(readLink(linkOf([{ name, bytes: 1 }], "x")), /damaged/, name);
  for (const second of ["a.xml", "a.xml/b.xml"])
    await assert.rejects(
      readLink(
        linkOf(
          ["a.xml", second].map((name) => ({ name, bytes: 1 })),
          "xy",
        ),
      ),
      /damaged/,
    );
  await assert.rejects(readLink(linkOf([{ name: "a.xml", bytes: 2 }], "x")), /damaged/);
  await assert.rejects(
    readLink(linkOf([{ name: "a.xml", bytes: 17 << 20 }], " ".repeat(17 << 20))),
    /16 MiB/,
  );
});

test("a link has at most 1,000 files, whose names have at most 1,000 characters", async () => {
  const many = (count: number) => Array.from({ length: count }, (_, i) => ({ name: `${i}.xml`, bytes: 0 }));
  const deep = (length: number) => [{ name: `${"d/".repeat(490)}${"a".repeat(length - 984)}.xml`, bytes: 0 }];
  assert.equal((await readLink(linkOf(many(1000), ""))).files.size, 1000);
  assert.equal((await readLink(linkOf(deep(1000), ""))).files.size, 1);
  await assert.rejects(readLink(linkOf(many(20_000), "")), /1,000 files/);
  await assert.rejects(readLink(linkOf(deep(1001), "")), /damaged/);
  await assert.rejects(writeLink(new Map(many(1001).map(({ name }) => [name, bytesOf("")]))), /1,000 files/);
});

test("a link that would unpack to gigabytes is refused without being unpacked", async () => {
  const zeros = deflateRawSync(Buffer.alloc(1 << 20), { finishFlush: constants.Z_FULL_FLUSH });
  const packed = Buffer.concat([gzipSync("").subarray(0, 10), ...Array<Buffer>(4096).fill(zeros)]);
  await assert.rejects(readLink(`#graph=1.${packed.toString("base64url")}`), /16 MiB/);
  assert.ok(process.resourceUsage().maxRSS < 1 << 20, "a GiB was taken");
});

test("no link is made that would not open", async () => {
  await assert.rejects(writeLink(new Map([["a.xml", new Uint8Array(randomBytes(800_000))]])), /too long/);
  await assert.rejects(writeLink(new Map([["a.txt", bytesOf("")]])), BadLink);
  await assert.rejects(writeLink(new Map()), BadLink);
});
