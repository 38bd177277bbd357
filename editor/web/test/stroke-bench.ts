// run.sh stroke-bench.ts GRAPH REPEATS: prints as JSON the seconds from the end of each stroke until its ground is sharp in the page.
// tests/bench/stroke.py runs it.
import { readFileSync } from "node:fs";
import { launch, Session } from "./session";

const REST_MS = 1500;

const [graph = "", repeats = "1"] = process.argv.slice(2);
const browser = await launch(false);
const session = await Session.in(browser);
const { page } = session;
await session.open(readFileSync(graph, "utf8"), "-j", "2");
await session.button("Paint").click();
const seconds: number[] = [];
for (let round = 0; round < Number(repeats); round++) {
  await session.settle();
  await page.waitForTimeout(REST_MS);
  const down = 0.5 + 0.05 * (round % 5);
  await session.stroke([0.46, down], [0.5, down + 0.03], [0.54, down]);
  await page.waitForTimeout(REST_MS);
  await session.settle();
  seconds.push(
    await page.evaluate(() => {
      const times = (mark: string) => performance.getEntriesByName(mark).map(({ startTime }) => startTime);
      const edited = Math.max(...times("edit"));
      return (Math.max(...times("ground")) - edited) / 1000;
    }),
  );
}
console.log(JSON.stringify(seconds));
await session.close();
await browser.close();
