// run.sh screenshot.ts FILE.jpg: the editor as the manual shows it. docs/figures/editor.py runs it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { launch, ROOT, Session } from "./session";

const THUMBNAILS_MS = 8000;

const browser = await launch(true);
const session = await Session.in(browser, 1440, 860);
await session.page.emulateMedia({ colorScheme: "dark" });
session.write("volcanic-island.xml", readFileSync(join(ROOT, "graphs/volcanic-island.xml")));
await session.start("volcanic-island.xml");
await session.settle();
await session.button("Paint").click();
for (const key of "[[") await session.page.keyboard.press(key);
for (const down of [0.64, 0.65]) await session.stroke([0.66, down - 0.03], [0.7, down + 0.01]);
await session.settle();
await session.page.mouse.move(...(await session.onLand(0.41, 0.58)));
await session.page.waitForTimeout(THUMBNAILS_MS);
await session.page.screenshot({ path: process.argv[2], quality: 88 });
await session.close();
await browser.close();
