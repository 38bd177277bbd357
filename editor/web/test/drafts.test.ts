// Random edits, reloads, second tabs, outside changes and restarts lose no version unasked. SEED chooses others, and STEPS more.
// Each version of the graph is told by the value of its one parameter.
import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { picker } from "./chance";
import { inPage } from "./harness";
import { PATIENCE_MS, type Session } from "./session";

const STEPS = Number(process.env.STEPS ?? 30);
const MOST_TABS = 3;

const textOf = (version: string) => `<graph version="2"><param name="tall" default="${version}"/></graph>\n`;
const fieldOf = (tab: Page) => tab.getByLabel("tall", { exact: true });
const buttonOf = (tab: Page, name: string) => tab.getByRole("button", { name, exact: true });

class Desk {
  tabs: Page[] = [];
  /** Edits that have been neither saved, nor changed further, nor given up. */
  readonly owed = new Set<string>();
  /** For each edit, the version on disk that it comes from. */
  private readonly bases = new Map<string, string>();
  private versions = 0;
  onDisk = "";

  constructor(private readonly session: Session) {}

  private nowOnDisk(version: string): void {
    this.onDisk = version;
    this.owed.delete(version);
  }

  private async adopt(tab: Page): Promise<string> {
    tab.setDefaultTimeout(PATIENCE_MS);
    tab.on("dialog", (dialog) => void dialog.accept());
    tab.on("pageerror", (error) => this.session.faults.push(error.message));
    this.tabs.push(tab);
    return fieldOf(tab).inputValue();
  }

  /** Gives the version that it shows. */
  async open(): Promise<string> {
    const tab = await this.session.page.context().newPage();
    await tab.goto(this.session.address);
    return this.adopt(tab);
  }

  async close(tab: Page): Promise<void> {
    this.tabs = this.tabs.filter((each) => each !== tab);
    await tab.close();
  }

  /** A tab with nothing unsaved first catches up with the file. */
  private async shownIn(tab: Page): Promise<string> {
    for (let waited = 0; ; waited += 50) {
      const shown = await fieldOf(tab).inputValue();
      const isUnsaved = await buttonOf(tab, "Save").count();
      if (shown === this.onDisk || (isUnsaved && shown === (await fieldOf(tab).inputValue()))) return shown;
      assert.ok(waited < PATIENCE_MS, `a tab stays at ${shown}`);
      await tab.waitForTimeout(50);
    }
  }

  async edit(tab: Page, old?: string): Promise<void> {
    old ??= await this.shownIn(tab);
    const version = String(++this.versions);
    await fieldOf(tab).fill(version);
    await fieldOf(tab).press("Enter");
    this.bases.set(version, old === this.onDisk ? old : (this.bases.get(old) ?? old));
    this.owed.delete(old);
    this.owed.add(version);
  }

  async reload(tab: Page): Promise<void> {
    const shown = await this.shownIn(tab);
    await tab.reload();
    const back = await fieldOf(tab).inputValue();
    if (this.owed.has(shown)) assert.equal(back, shown);
  }

  async save(tab: Page, answer: string | undefined): Promise<void> {
    const shown = await this.shownIn(tab);
    const isConflict = shown !== this.onDisk && this.bases.get(shown) !== this.onDisk;
    await tab.keyboard.press("Control+s");
    if (isConflict) {
      await buttonOf(tab, "Load theirs").waitFor();
      assert.equal(this.session.read(), textOf(this.onDisk));
      if (!answer) return;
      await buttonOf(tab, answer).click();
    }
    await buttonOf(tab, "Saved").waitFor();
    this.owed.delete(shown);
    if (!isConflict || answer !== "Load theirs") this.nowOnDisk(shown);
  }

  /** The file may seem older than any draft, as one does that was moved into place. */
  changeOutside(seemsOld: boolean): void {
    this.nowOnDisk(String(++this.versions));
    this.session.write("graph.xml", textOf(this.onDisk));
    if (seemsOld) utimesSync(join(this.session.folder, "graph.xml"), 1, 1);
  }

  /** It comes back on another port, and each tab is told the new address. */
  async restart(edited?: Page): Promise<void> {
    const shown = edited && (await this.shownIn(edited));
    await this.session.stop("SIGKILL");
    if (edited) {
      await edited.getByLabel("New address").waitFor();
      await this.edit(edited, shown);
    }
    await this.session.serve("graph.xml");
    for (const tab of [...this.tabs]) {
      const opened = this.session.page.context().waitForEvent("page");
      await tab.getByLabel("New address").fill(this.session.address);
      await tab.keyboard.press("Enter");
      await this.adopt(await opened);
      await this.close(tab);
    }
  }
}

inPage("no version is lost to edits, reloads, tabs, outside changes and restarts", async (session) => {
  const [pick, desk, story] = [picker(0), new Desk(session), [] as string[]];
  desk.changeOutside(false);
  await session.serve("graph.xml");
  await desk.open();
  const acts: Record<string, (tab: Page) => unknown> = {
    edit: (tab) => desk.edit(tab),
    "edit, reload": (tab) => desk.edit(tab).then(() => desk.reload(tab)),
    reload: (tab) => desk.reload(tab),
    save: (tab) => desk.save(tab, pick([undefined, "Load theirs", "Save mine over it"])),
    "edit, save": (tab) => desk.edit(tab).then(() => desk.save(tab, undefined)),
    open: (tab) => (desk.tabs.length < MOST_TABS ? desk.open() : desk.close(tab)),
    "edit, close": (tab) => desk.tabs.length > 1 && desk.edit(tab).then(() => desk.close(tab)),
    outside: () => desk.changeOutside(pick([false, true])),
    restart: (tab) => desk.restart(pick([tab, undefined])),
  };
  for (let step = 0; step < STEPS; step++) {
    const [[name, act], tab] = [pick(Object.entries(acts)), pick(desk.tabs)];
    story.push(`${name} ${desk.tabs.indexOf(tab)}`);
    await Promise.resolve(act(tab)).catch((error: unknown) =>
      assert.fail(`${String(error)}\n${story.join("; ")}`),
    );
    assert.equal(session.read(), textOf(desk.onDisk), story.join("; "));
  }
  // Each new tab takes up one draft that is nobody's.
  const offered = await Promise.all(desk.tabs.map((tab) => fieldOf(tab).inputValue()));
  for (let spare = STEPS; spare > 0 && [...desk.owed].some((each) => !offered.includes(each)); spare--)
    offered.push(await desk.open());
  assert.deepEqual(
    [...desk.owed].filter((each) => !offered.includes(each)),
    [],
    story.join("; "),
  );
});
