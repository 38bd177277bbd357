// Each key goes where it is meant to, and each control does something.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GRAPH, inPage, run } from "./harness";

const withNodes = (nodes: string) => GRAPH.replace("<write", `${nodes}<write`);

inPage("keys that are meant for a field or a drawing leave the graph alone", async (session) => {
  const { page } = session;
  const text = withNodes(
    '<path id="way" points="1000 1000 3000 3000"/><weights id="cover" in="steps"><layer name="a"/></weights>',
  );
  await session.open(text);
  await session.button("See all nodes").click();
  await session.card("steps").click();
  await page.getByLabel("id", { exact: true }).fill("stairs");
  await page.getByLabel(/^step(m)?$/).click();
  for (const key of ["End", "Backspace", "Control+e", "Control+e"]) await page.keyboard.press(key);
  const renamed = text.replaceAll("steps", "stairs").replace('step="50"', 'step="5"');
  assert.equal(await session.save(), renamed);

  await session.card("cover").click();
  await page.locator(".child summary").press("Delete");
  await page.locator('.react-flow__edge[data-id="peak in"]').dispatchEvent("click");
  await session.card("way").click();
  await session.button("points 1").press("Delete");
  assert.equal(await session.save(), renamed);
  await page.locator(".flow").press("Delete");
  assert.equal(await session.save(), renamed.replace(/<path.*?>/, ""));
  await page.keyboard.press("Control+z");

  await page.keyboard.press("l");
  for (const across of [0.4, 0.5, 0.6]) await page.mouse.click(...(await session.onLand(across, 0.6)));
  await page.keyboard.press("Control+z");
  assert.equal(await page.locator(".sketched").count(), 2);
  await page.getByRole("button", { name: /^Cancel/ }).press("Enter");
  await session.card("peak").click();
  await session.button("x, y").hover();
  await page.mouse.down();
  await page.mouse.move(...(await session.onLand(0.6, 0.6)), { steps: 3 });
  await session.button("Save").waitFor();
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await page.keyboard.press("3");
  await page.locator(".flow").press("a");
  assert.equal(await page.locator("dialog").count(), 0);
  assert.equal(await session.save(), renamed);

  const isPinchKept = await page
    .locator(".over-land")
    .evaluate(
      (land) =>
        !land.dispatchEvent(new WheelEvent("wheel", { ctrlKey: true, bubbles: true, cancelable: true })),
    );
  assert.ok(isPinchKept);
  await page
    .locator(".form")
    .getByLabel(/^radius(m)?$/)
    .fill("777");
  await page.reload();
  await session.settle();
  await page.keyboard.press("Control+e");
  await page.locator(".cm-content").press("Control+End");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.type('<blur in="sta');
  await page.getByRole("option", { name: /^stairs/ }).waitFor();
  await page.waitForTimeout(200);
  await page.keyboard.press("Tab");
  assert.match(await session.save(), /radius="777".*<blur in="stairs/s);
});

inPage("sliders, tables, grips and the search do what they show", async (session) => {
  const { page } = session;
  const layers = '<layer name="a"/><layer name="b" slope="x"/><layer name="c"/>';
  await session.open(
    withNodes(
      `<weights id="cover" in="steps">${layers}</weights><volcano id="own" size="1000" origin="3000 0"/><read id="picture"/>`,
    ),
  );
  await session.button("See all nodes").click();
  await session.card("cover").click();
  assert.match(await page.locator(".child[open]").innerText(), /^b .*slope/s);

  await session.card("steps").click();
  await session.type("step", "5000");
  await page.getByLabel("step slider").press("ArrowRight");
  assert.match(await session.save(), /step="5[1-9]\d\d"/);

  await page.keyboard.press("h");
  await session.card("own").click();
  assert.equal(await page.getByLabel("radius slider").getAttribute("aria-valuetext"), "automatic");
  await session.button("x, y").press("ArrowRight");
  assert.match(await session.save(), /origin="3000 0" x="3[456]\d\d" y="[456]\d\d"/);

  // In Orbit a grip lands on the ground under the cursor.
  await session.card("peak").click();
  const target = await session.onLand(0.62, 0.7);
  await page.mouse.move(...target);
  const [x = NaN, y = NaN] = (await page.locator(".land-readout b").allInnerTexts()).map(Number);
  await session.drag(session.button("x, y"), target);
  const [, placedX, placedY] = /x='(\S+)' y="(\S+)"/.exec(await session.save()) ?? [];
  assert.ok(Math.hypot(Number(placedX) - x, Number(placedY) - y) < 30);

  await session.card("steps").click();
  await page.keyboard.press("Delete");
  await page.locator('[aria-label="Hold this view"][aria-pressed=false]').waitFor();

  session.write("heights.png", "");
  await page.keyboard.press("a");
  for (const [query, found] of [
    ["splat map", "weights"],
    ["save", "write"],
    ["trees", "scatter"],
    ["import", "read"],
  ] as const) {
    await page.getByLabel("Search").fill(query);
    assert.ok((await page.locator("[role=option] b").allInnerTexts()).slice(0, 4).includes(found), query);
  }
  await page.keyboard.press("Escape");
  await session.card("picture").click();
  await page.getByLabel("file", { exact: true }).click();
  await page.locator('datalist option[value="heights.png"]').waitFor({ state: "attached" });
});

inPage("a survey's grid is the world's default, and a drawn shape that lowers is sunk", async (session) => {
  const { page } = session;
  session.write("flat.r32", new Uint8Array(new Float32Array(33 * 33).fill(100).buffer));
  await session.open(
    '<graph version="2"><world like="dem"/><read id="dem" file="flat.r32" range="0 1" spacing="30"/><write in="dem" file="h.r32"/></graph>',
  );
  assert.equal(await page.getByLabel(/^size(m)?$/).getAttribute("placeholder"), "960");
  await session.button("Map").click();
  await session.button("Places").click();
  await page.mouse.click(...(await session.onLand(0.5, 0.5)));
  await page.keyboard.press("Enter");
  await page.getByRole("option", { name: /sculpt lower/ }).click();
  await session.save();
  assert.ok(Math.min(...new Float32Array(new Uint8Array(run(session, "h.r32", "ran")).buffer)) < 95);
});

inPage(
  "sub-graphs count at any depth, follow renames, and are put back without a change",
  async (session) => {
    const { page } = session;
    const sub = (nodes: string) =>
      `<graph version="2">\n  ${nodes}\n  <output name="height" from="it"/>\n</graph>\n`;
    session.write(
      "inner.xml",
      sub('<param name="rise" default="5"/><perlin id="it" amplitude="{rise}" octaves="2"/>'),
    );
    session.write("middle.xml", sub('<use id="it" graph="inner.xml" rise="7"/>'));
    session.write("aside.xml", sub('<use id="it" graph="inner.xml" rise="8"/>'));
    await session.open(
      withNodes(
        '<use id="part" graph="middle.xml"/><use id="other" graph="aside.xml"/><write in="part" file="part.r32"/>',
      ),
    );
    const before = run(session, "part.r32", "before");
    await session.button("See all nodes").click();
    await session.card("part").dblclick();
    await session.card("it").dblclick();
    await page.locator(".bar [aria-current=true]", { hasText: "inner.xml" }).waitFor();
    assert.ok(await page.getByLabel("rise", { exact: true }).isDisabled());
    await page.getByLabel("More of rise").click();
    await session.type("Name of rise", "lift");
    await session.drafts(3);
    await session.card("it").click();
    await session.type("octaves", "3");
    await session.button("Build").click();
    await page.getByText("2 files in").waitFor();
    const built = readFileSync(join(session.folder, "out/part.r32"));
    assert.ok(!built.equals(before));
    assert.match(await session.save("aside.xml"), /lift="8"/);

    await page.getByRole("button", { name: "graph.xml" }).click();
    await session.button("Ungroup").click();
    await page.getByText("That would change the land").waitFor();
    await page.getByRole("tab", { name: "form" }).click();
    await session.type("seed", "inherit");
    await session.save();
    const inherited = run(session, "part.r32", "before");
    await page.locator(".flow").press("Control+Shift+g");
    await session.card("it").waitFor();
    assert.match(await session.save(), /<use id="it" graph="inner.xml" lift="7"\/>.*<write in="it"/);
    assert.ok(inherited.equals(run(session, "part.r32", "after")));

    await page.locator(".flow").press("Control+g");
    await page.getByLabel("Name").fill("island-mask");
    await session.button("OK").click();
    await page.getByText("The library has a graph island-mask.xml").waitFor();
  },
);

inPage(
  "a build shows its progress after a reload, in its own graph's tab alone, and can be cancelled",
  async (session) => {
    const { page } = session;
    session.write("other.xml", GRAPH);
    await session.open(
      withNodes('<perlin id="vast" samples="400001"/><stats in="vast" file="slow.json"/>'),
      "-j",
      "1",
    );
    await session.button("Build").click();
    await page.locator(".running .muted", { hasText: /\w/ }).waitFor();
    const other = await page.context().newPage();
    await other.goto(`${session.address}#other.xml`);
    await other.getByRole("tab", { name: "build" }).click();
    await other.getByText("Build now").waitFor();
    await other.close();
    await page.reload();
    await session.button("Cancel").click();
    await session.button("Build now").waitFor();
    assert.ok(!existsSync(join(session.folder, "out/height.r32")));
  },
);
