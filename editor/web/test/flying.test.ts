// Large and endless worlds in the page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compile, inPage } from "./harness";
import { ROOT, type Session } from "./session";

/** Its ridges are 40 m apart, so only the finest levels have them. */
const RIDGES = '<expr id="land" formula="200 + 3 * sin(x * 9)"/><write in="land" file="h.r32"/>';
const ENDLESS = '<world size="256" samples="129" margin="auto"/>';

/** The cursor's x and height, once they are of the built samples. */
async function readout(session: Session, down: number): Promise<[number, number]> {
  await session.settle();
  await session.page.mouse.move(...(await session.onLand(0.5, down)), { steps: 2 });
  const text = await session.page.locator(".land-readout").innerText();
  const [, x = NaN, height = NaN] = (/x\s+(\S+).*height\s+([\d.]+) m/s.exec(text) ?? []).map(Number);
  return [x, height];
}

for (const [name, world] of [
  ["an endless world", ENDLESS],
  ["a world of a million samples a side", '<world size="2097152" samples="1048577"/>'],
] as const)
  inPage(`a walker far out in ${name} stands on the built ground`, async (session) => {
    const { page } = session;
    await session.open(`<graph version="2">${world}${RIDGES}</graph>`);
    assert.match(await page.locator(".land-scale").innerText(), /^[125]0* km/);
    await session.button("Walk").click();
    const [start] = await readout(session, 0.85);
    await page.mouse.wheel(0, -2e6);
    await page.locator(".land-status[aria-busy=true]").waitFor();
    const [x, height] = await readout(session, 0.9);
    assert.ok(x > start + 100_000, `${start} ${x}`);
    assert.ok(Math.abs(height - 200 - 3 * Math.sin((x * Math.PI) / 20)) < 0.35, `${x} ${height}`);
    await session.button("Face north").click();
    assert.match((await page.locator(".compass").getAttribute("style")) ?? "", /rotate: -?0deg/);
  });

inPage("an endless world with a node that knows no levels shows its first chunk", async (session) => {
  session.write(
    "gain.c",
    readFileSync(join(ROOT, "examples/plugins/gain.c"), "utf8").replace("ORO_LOCAL", "0"),
  );
  compile(session, join(session.folder, "gain.c"));
  const nodes = '<perlin id="n"/><acme.gain id="g" in="n"/>';
  await session.open(`<graph version="2">${ENDLESS}${nodes}</graph>`, "--plugin-path", ".");
  await session.page.getByText("Only the first chunk is shown").waitFor();
  assert.match(await session.page.locator(".land-scale").innerText(), / m/);
});
