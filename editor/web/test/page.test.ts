// The main paths in a browser, judged by the saved file and by pixels.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { compile, GRAPH, inPage, run } from "./harness";
import { OROGRAPH, ROOT, type Session } from "./session";

/** Red, green and blue of one pixel of the screen. */
async function colorAt({ page }: Session, [x, y]: [number, number]): Promise<number[]> {
  const png = await page.screenshot({ clip: { x, y, width: 1, height: 1 } });
  return page.evaluate(
    async (bytes) => {
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      pen?.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      return [...(pen?.getImageData(0, 0, 1, 1).data ?? [])];
    },
    [...png],
  );
}

inPage(
  "the land shows sea, ground and a draped mask, and follows a dragged handle",
  async (session) => {
    const { page } = session;
    await session.open(GRAPH.replace("<write", '<select id="high" in="steps" height="100"/><write'));
    await session.button("Map").click();
    const [middle, east] = [await session.onLand(0.5, 0.45), await session.onLand(0.68, 0.85)];
    const isSea = ([red = 0, green = 0, blue = 0]: number[]) => blue > green && blue > 1.5 * red;
    assert.deepEqual(
      [isSea(await colorAt(session, middle)), isSea(await colorAt(session, east))],
      [false, true],
    );
    await page.mouse.move(...middle);
    assert.match(await page.locator(".land-readout").innerText(), /x\s+20\d\d\s+y\s+18\d\d\s+height\s+\d{3}/);
    await session.card("high").click();
    await session.settle();
    const [red = 0, , blue = 0] = await colorAt(session, middle);
    assert.ok(red > 1.8 * blue);
    await session.card("peak").click();
    await session.drag(session.button("x, y"), await session.onLand(0.66, 0.8));
    await session.settle();
    assert.equal(isSea(await colorAt(session, east)), false);
    assert.equal(
      (await session.save()).replace(/x='3\d{3}' y="3\d{3}"/, `x='2000' y="2000"`).replace(/<select.*?>/, ""),
      GRAPH,
    );
  },
  true,
);

inPage("a slider changes one value, and one undo takes its drag back", async (session) => {
  const { page } = session;
  const crlf = `\ufeff${GRAPH.replaceAll("\n", "\r\n")}`;
  await session.open(crlf);
  await session.card("peak").click();
  await page.getByText("= 600").waitFor();
  assert.equal(await page.getByLabel("height slider").count(), 0);
  await session.drag(page.getByLabel("radius slider"), [1100, 100]);
  const saved = await session.save();
  assert.ok(saved !== crlf && saved.replace(/radius="\d+"/, 'radius="1500"') === crlf);
  await page.keyboard.press("Control+z");
  assert.equal(await session.save(), crlf);
});

inPage("a newcomer gets from the gallery to an exported level without the text", async (session) => {
  const { page } = session;
  await session.start("graph.xml", "--samples", "129");
  await page.getByText("plain hills").click();
  for (const [down, use] of [
    [0.45, /sculpt ridge/],
    [0.6, /^route/],
  ] as const) {
    await session.settle();
    if (down < 0.5) {
      await session.button("Add a node").click();
      await page.getByLabel("Search").fill("sculpt");
      await page.keyboard.press("Enter");
    } else await session.button("Line").click();
    for (const across of [0.4, 0.5, 0.6]) await page.mouse.click(...(await session.onLand(across, down)));
    await page.keyboard.press("Enter");
    await page.getByRole("option", { name: use }).click();
  }
  await session.settle();
  await page.getByRole("tab", { name: "build" }).click();
  await page.getByRole("button", { name: /^export/ }).click();
  await page.getByLabel("engine").selectOption("godot");
  await session.button("Build").click();
  await page.getByText(/\d files in/).waitFor();
  assert.match(
    await session.save(),
    /<path id="path".* z=".*<sculpt id="ridge" in="hills" paths="path".*<route id="route" in="ridge" from=.*<carve id="road" in="ridge" paths="route".*<export id="export" in="road" paths="road.paths" bridges="road.bridges"/s,
  );
  execFileSync(OROGRAPH, ["run", "graph.xml", "-q", "--samples", "129", "-o", "ran"], {
    cwd: session.folder,
  });
  execFileSync("diff", ["-r", "out", "ran"], { cwd: session.folder });
});

inPage("the canvas wires, refuses, bypasses, renames and makes a sub-graph", async (session) => {
  const { page } = session;
  await session.open(
    GRAPH.replace("radius=", 'roughness="0" radius=').replace("step=", 'variation="0" step='),
  );
  const before = run(session, "height.r32", "before");
  const source = (key: string) => session.card(key).locator(".source").first();
  await session.drag(source("steps"), session.card("peak"));
  await page.getByText("That would make a cycle").waitFor();
  await session.drag(source("hills"), session.card("steps"));
  await session.card("steps").click();
  await page.keyboard.press("b");
  await session.card("hills").click();
  await session.type("id", "floor");
  assert.match(
    await session.save(),
    /in="floor" x=.*<terrace id="steps" in="floor" variation="0" step="50" if="false"\/>/s,
  );
  for (let i = 0; i < 3; i++) await session.button("Undo").click();

  await session.card("peak").click();
  await session.card("steps").click({ modifiers: ["Shift"] });
  await page.keyboard.press("Control+g");
  await session.button("OK").click();
  await session.card("peak").waitFor({ state: "detached" });
  await session.save();
  assert.ok(before.equals(run(session, "height.r32", "after")));

  // An unsaved change inside it counts at once.
  await session.card("steps").click();
  await session.button("Go into it").click();
  await session.card("peak").click();
  await page.getByText("= 600").waitFor();
  await session.type("radius", "900");
  await session.button("Build").click();
  await page.getByText("1 file in").waitFor();
  assert.match(await session.save("steps.xml"), /radius="900"/);
  const built = readFileSync(join(session.folder, "out/height.r32"));
  assert.ok(!built.equals(before) && built.equals(run(session, "height.r32", "ran")));
});

inPage("nodes are added from wires, moved, copied, and entered in the library", async (session) => {
  const { page } = session;
  await session.open(GRAPH);
  const choose = async (name: string) => {
    await page.getByLabel("Search").fill(name);
    await page.keyboard.press("Enter");
    await session.settle();
  };
  const { x = 0, y = 0 } = (await session.card("hills").boundingBox()) ?? {};
  await session.drag(session.card("hills").locator(".source"), [x + 190, y + 75]);
  await choose("blur");
  await session.drag(session.card("blur"), page.locator('.react-flow__edge[data-id="write:1 in"]'));
  await page.locator('.react-flow__edge[data-id="peak in"]').click({ force: true });
  await session.button("Insert a node").click();
  await choose("island-mask");
  await page.getByLabel("raggedness slider").focus();
  await session.button("Make a parameter").click();
  await session.drag(session.card("island-mask"), [x + 190, y + 75]);
  await page.keyboard.press("Control+d");
  const saved = await session.save();
  assert.match(saved, /<blur id="blur" in="steps"\/>.*<write in="blur"/s);
  assert.match(
    saved,
    /xmlns:edit=.*<use id="island-mask" graph="island-mask.xml" in="hills" raggedness="\{island_mask_raggedness\}" edit:at=".*"island-mask2".*<volcano id="peak" in="island-mask.height"/s,
  );
  run(session, "height.r32", "ran");

  await page.locator(".flow").press("Enter");
  await session.button("Copy it here to change it").click();
  await page.getByText("lies outside your folder").waitFor({ state: "detached" });
  assert.equal(
    session.read("island-mask.xml"),
    readFileSync(join(ROOT, "graphs/lib/island-mask.xml"), "utf8"),
  );
});

inPage("a mask's wire asks where it goes, and a table's rows stay as they were", async (session) => {
  const { page } = session;
  const layers = ["a", "b", "c"].map((name) => `<layer name="${name}"/>`).join("");
  const nodes = `<select id="high" in="steps" height="100"/><weights id="cover" in="steps">${layers}</weights>`;
  await session.open(GRAPH.replace("<write", `${nodes}<write`));
  await session.button("See all nodes").click();
  await session.drag(session.card("high").locator(".source"), session.card("cover"));
  await page.getByRole("button", { name: /^b mask/ }).click();
  await session.card("cover").click();
  await page.locator(".child summary span").nth(1).click();
  await session.button("Add layer").click();
  await session.button("Move up").first().click();
  const open = await page
    .locator(".child")
    .evaluateAll((rows) => rows.map((row) => row.hasAttribute("open")));
  assert.deepEqual(open, [true, false, false, true]);
  assert.match(await session.save(), /<layer name="b" mask="high"\/><layer name="a"\/>.*name="c2"/s);
});

inPage("each graph of the gallery opens, is drawn, and is saved unchanged", async (session) => {
  const names = readdirSync(join(ROOT, "graphs")).filter((name) => name.endsWith(".xml"));
  for (const name of names) session.write(name, readFileSync(join(ROOT, "graphs", name)));
  await session.start("--samples", "253");
  for (const name of names) {
    await session.button(name).click();
    await session.page.locator(".bar [aria-current=true]", { hasText: name }).waitFor();
    await session.settle();
    assert.equal(await session.page.locator(".land.empty").count(), 0, name);
    assert.equal(await session.save(name), readFileSync(join(ROOT, "graphs", name), "utf8"));
    await session.button("orograph").click();
  }
});

inPage("a broken file opens in the text, which completes and is followed by the canvas", async (session) => {
  const { page } = session;
  await session.open(GRAPH.replace("</graph>\n", ""));
  await page.locator(".land-message.error").waitFor();
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText('<nosuch id="&lt;b>x"/><read id="r" file="gone.png"/></graph>');
  await session.card("<b>x").waitFor();
  await page.keyboard.press("Home");
  await page.keyboard.type('<blur in="ste');
  await page.getByRole("option", { name: /^steps/ }).waitFor();
  await page.keyboard.type('ps"/>');
  await page.getByRole("tab", { name: "problems" }).click();
  await page.locator(".problem", { hasText: 'no node type "nosuch"' }).waitFor();
  await page.locator(".problem", { hasText: "gone.png" }).waitFor();
  await session.card("hills").click();
  await session.settle();
  await session.card("r").click();
  await page.getByText("old picture").waitFor();
});

inPage("changes from outside reload or ask, and unsaved text outlives a killed server", async (session) => {
  const { page } = session;
  await session.open(GRAPH);
  session.write("graph.xml", GRAPH.replaceAll("steps", "stairs"));
  await session.card("stairs").waitFor();
  await session.type("tall", "111");
  await session.drafts(1);
  await session.stop("SIGKILL");
  await page.getByText("The server does not answer").waitFor();
  await session.start("graph.xml");
  await page.getByText("unsaved changes to graph.xml are back").waitFor();
  session.write("graph.xml", GRAPH);
  await page.keyboard.press("Control+s");
  await session.button("Save mine over it").waitFor();
  assert.equal(session.read(), GRAPH);
  await session.button("Save mine over it").click();
  await session.button("Saved").waitFor();
  assert.equal(session.read(), GRAPH.replaceAll("steps", "stairs").replace("300", "111"));
  assert.deepEqual(readdirSync(session.folder), ["graph.xml"]);
});

inPage(
  "each tab gets its own edits back, within sub-graphs too, and a conflict outlives reloads",
  async (session) => {
    const { page } = session;
    session.write(
      "inner.xml",
      '<graph version="2"><perlin id="deep" amplitude="5"/><output name="height" from="deep"/></graph>',
    );
    const text = GRAPH.replace("<write", '<use id="part" graph="inner.xml"/><write');
    await session.open(text);
    await session.type("tall", "111");
    await session.card("part").click();
    await session.button("Go into it").click();
    await session.card("deep").click();
    await session.type("amplitude", "77");
    await session.drafts(2);

    const other = await page.context().newPage();
    await other.goto(session.address);
    const field = other.getByLabel("tall", { exact: true });
    assert.equal(await field.inputValue(), "300");
    await field.fill("222");
    await field.press("Control+s");
    while (!session.read().includes("222")) await page.waitForTimeout(100);
    await other.close();

    for (let i = 0; i < 2; i++) {
      await page.reload();
      await session.button("Save mine over it").waitFor();
      await session.settle();
      await page.waitForTimeout(600);
    }
    await session.button("Save mine over it").click();
    await session.button("Saved").waitFor();
    assert.equal(session.read(), text.replace("300", "111"));
    assert.match(session.read("inner.xml"), /amplitude="77"/);
    await session.drafts(0);
  },
);

inPage("a parameter is renamed in its expressions, and a typed value counts in a build", async (session) => {
  const { page } = session;
  await session.open(GRAPH.replace("<write", `<perlin id='x"y'/><write`));
  await page.getByLabel("More of tall").click();
  await session.type("Name of tall", "high");
  await page.getByLabel("high", { exact: true }).fill("10");
  await page.keyboard.press("Control+b");
  await page.getByText("1 file in").waitFor();
  assert.match(await session.save(), /name="high" default="10".*"\{high \* 2\}"/s);
  assert.ok(readFileSync(join(session.folder, "out/height.r32")).equals(run(session, "height.r32", "ran")));
});

inPage(
  "a copy from the gallery works, only what is shown is saved, and a removed file's text stays",
  async (session) => {
    const { page } = session;
    await session.open(GRAPH, "--samples", "65");
    await session.type("tall", "111");
    await session.button("orograph").click();
    await page.getByText("lunar surface").click();
    await session.button("OK").click();
    await session.card("pitted").waitFor();
    await session.settle();
    assert.equal(await page.locator(".land-message.error").count(), 0);
    assert.ok(await session.button("Undo").isDisabled());
    await session.type("impacts", "9");
    assert.match(await session.save("my-lunar-surface.xml"), /default="9"/);
    assert.equal(session.read(), GRAPH);
    rmSync(join(session.folder, "my-lunar-surface.xml"));
    await page.getByText("has been removed").waitFor();
    assert.ok(await session.button("Back to the saved file").isDisabled());
    assert.match(await session.save("my-lunar-surface.xml"), /default="9"/);
  },
);

inPage("a save that fails is told, and the edit outlives a reload", async (session) => {
  const { page, folder } = session;
  mkdirSync(join(folder, "sub"));
  session.write("sub/graph.xml", GRAPH);
  await session.start("sub/graph.xml");
  await session.settle();
  rmSync(join(folder, "sub"), { recursive: true });
  await session.type("tall", "222");
  await page.keyboard.press("Control+s");
  await page.getByText(/Not saved/).waitFor();
  mkdirSync(join(folder, "sub"));
  session.write("sub/graph.xml", GRAPH);
  await page.reload();
  await session.settle();
  assert.equal(await session.save("sub/graph.xml"), GRAPH.replace("300", "222"));
});

inPage("a third party's node gets a form, and its crash is a problem on that node", async (session) => {
  const { page } = session;
  compile(session, "tests/faulty/faulty.c");
  await session.open(
    GRAPH.replace("<write", '<faulty.crashing id="bomb" in="hills"/><write'),
    "--plugin-path",
    ".",
  );
  await session.card("bomb").click();
  await page.locator(".problem", { hasText: /"bomb" crashed in .*plugin.so/ }).waitFor();
  await page.getByLabel("in", { exact: true }).waitFor();
  await page.keyboard.press("Delete");
  await session.button("Build").click();
  await page.getByText("1 file in").waitFor();
  assert.equal(await session.save(), GRAPH);
});
