// A folder, "orograph edit" on it, and a page in headless Chromium; or in the Firefox that FIREFOX names.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import playwright, { chromium, type Browser, type Page } from "playwright-core";

export const ROOT = resolve(process.env.OROGRAPH_SOURCE ?? "../..");
export const OROGRAPH = process.env.OROGRAPH ?? join(ROOT, "build/orograph");
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

/** Without graphics the page does all but draw the land, which saves most of the time. */
export function launch(hasGraphics: boolean): Promise<Browser> {
  if (process.env.FIREFOX)
    return playwright._bidiFirefox.launch({
      executablePath: process.env.FIREFOX,
      firefoxUserPrefs: { "webgl.disabled": !hasGraphics },
    });
  const args = hasGraphics
    ? ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
    : ["--disable-gpu", "--disable-3d-apis"];
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args });
}

export class Session {
  readonly folder = mkdtempSync(join(tmpdir(), "orograph-editor-"));
  /** Uncaught errors, and requests that left the server. */
  readonly faults: string[] = [];
  address = "";
  server?: ChildProcess;

  constructor(readonly page: Page) {
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.faults.push(error.stack ?? error.message));
    page.on("dialog", (dialog) => void dialog.accept());
    page.on(
      "request",
      (request) =>
        /^(data:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || this.faults.push(request.url()),
    );
  }

  static async in(browser: Browser, width = 1366, height = 768): Promise<Session> {
    return new Session(await (await browser.newContext({ viewport: { width, height } })).newPage());
  }

  write(name: string, contents: string | Uint8Array): void {
    writeFileSync(join(this.folder, name), contents);
  }

  read(name = "graph.xml"): string {
    return readFileSync(join(this.folder, name), "utf8");
  }

  async serve(...words: string[]): Promise<void> {
    const server = spawn(OROGRAPH, ["edit", "--no-browser", "-q", "--port", "0", ...words], {
      cwd: this.folder,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.server = server;
    [this.address] = (await once(createInterface(server.stdout), "line")) as [string];
  }

  async start(...words: string[]): Promise<void> {
    await this.serve(...words);
    await this.page.goto(this.address);
  }

  async open(text: string | Uint8Array, ...flags: string[]): Promise<void> {
    this.write("graph.xml", text);
    await this.start("graph.xml", ...flags);
    await this.settle();
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.server?.kill(signal)) await once(this.server, "exit");
  }

  async close(): Promise<void> {
    await this.page.context().close();
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  /** Until the land shows the text as it now stands. */
  async settle(): Promise<void> {
    await this.page.locator(".land-status[aria-busy=false]").waitFor();
  }

  /** Until the folder has so many. */
  async drafts(count: number): Promise<void> {
    const found = () => readdirSync(this.folder).filter((name) => name.endsWith(".unsaved"));
    for (let waited = 0; found().length !== count; waited += 100) {
      if (waited > PATIENCE_MS) throw new Error(`the drafts are ${found().join()}`);
      await this.page.waitForTimeout(100);
    }
  }

  async save(name?: string): Promise<string> {
    await this.page.keyboard.press("Control+s");
    await this.button("Saved").waitFor();
    return this.read(name);
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  card(key: string) {
    return this.page.locator(`.react-flow__node[data-id="${key}"]`);
  }

  async type(label: string, value: string): Promise<void> {
    const field = this.page.getByLabel(new RegExp(`^${label}(m|°)?$`)).and(this.page.locator(".form input"));
    await field.fill(value);
    await field.press("Enter");
  }

  /** A pixel of the land, by shares of its width and height. */
  async onLand(across: number, down: number): Promise<[number, number]> {
    const { x = 0, y = 0, width = 0, height = 0 } = (await this.page.locator(".land").boundingBox()) ?? {};
    return [x + across * width, y + down * height];
  }

  /** Through shares of the land's width and height. */
  async stroke(...shares: [number, number][]): Promise<void> {
    for (const [i, at] of shares.entries()) {
      await this.page.mouse.move(...(await this.onLand(...at)), { steps: i ? 5 : 1 });
      if (!i) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  async drop(files: Record<string, string | Uint8Array>): Promise<void> {
    const encoded = Object.entries(files).map(([name, bytes]) => [
      name,
      Buffer.from(bytes).toString("base64"),
    ]);
    await this.page.evaluate((all) => {
      const dataTransfer = new DataTransfer();
      for (const [name = "", bytes = ""] of all)
        dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (each) => each.charCodeAt(0))], name));
      const event = new Event("drop", { bubbles: true, cancelable: true });
      document.body.dispatchEvent(Object.assign(event, { dataTransfer }));
    }, encoded);
  }

  async drag(
    from: ReturnType<Page["locator"]>,
    to: [number, number] | ReturnType<Page["locator"]>,
  ): Promise<void> {
    const middle = async (of: typeof from): Promise<[number, number]> => {
      const { x = 0, y = 0, width = 0, height = 0 } = (await of.boundingBox()) ?? {};
      return [x + width / 2, y + height / 2];
    };
    await this.page.mouse.move(...(await middle(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(Array.isArray(to) ? to : await middle(to)), { steps: 4 });
    await this.page.mouse.up();
  }
}
