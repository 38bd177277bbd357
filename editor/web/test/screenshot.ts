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
await session.button("Hold this view").click();
await session.page.locator(".react-flow__node", { hasText: /volcano(?!-)/ }).click();
await session.page.getByLabel("radius slider").focus();
await session.settle();
await session.page.mouse.move(...(await session.onLand(0.4, 0.55)));
await session.page.waitForTimeout(THUMBNAILS_MS);
await session.page.screenshot({ path: process.argv[2], quality: 88 });
await session.close();
await browser.close();
