// The editor's calls, answered by the server's own code in workers. What the server does with threads and a disk is
// done here with pools of workers and the browser's storage.
import { Crash, Pool, type Job } from "../../../../bindings/javascript/src/pool";
import { pack, unpack, type Answer, type Progress } from "../../../../bindings/javascript/src/protocol";
import { Failure, takingTurns, type Backend, type Bytes, type CallName, type Start } from "../engine/api";
import { locks } from "../engine/tabs";
import { documentAt, get, nameOf, notify } from "../store";
import { downloadZip } from "./download";
import { useSite } from "./Extras";
import { isPlugin, pluginsIn, readPlugins } from "./plugins";
import type { StoredFolder } from "./storage";

/** With fewer, a build would hold up the view. */
const FEWEST_WORKERS = 2;
const MOST_WORKERS = 8;

interface Asked {
  lane?: string;
  /** Calls of one turn do not stop each other. */
  turn?: string;
  setup?: { file: string };
  grid?: object;
  version?: string;
  name?: string;
}

interface Lane {
  turn?: string;
  calls: Set<AbortController>;
  progress?: Progress & { file: string };
}

function amended(all: Bytes, more: object): Bytes {
  const { bytes, ...fields } = unpack(all);
  return pack({ ...fields, ...more }, bytes);
}

function refuseToStart(error: unknown): never {
  const alert = `orograph cannot start: ${error instanceof Error ? error.message : error}`;
  useSite.setState({ alert });
  throw new Failure({ error: alert });
}

export class SiteBackend implements Backend {
  readonly readsAtOnce: number;
  private readonly keeper: Pool;
  private readonly checker: Pool;
  private readonly computers: Pool;
  private readonly lanes = new Map<string, Lane>();
  private readonly afterOwnCalls = takingTurns();
  private crash?: { number: number; node: string; message: string };
  private built = new Map<string, Bytes>();

  /** Files have a worker of their own, so that no graph can keep an edit from being saved. */
  constructor(private readonly folder: StoredFolder) {
    const settings = { folder: folder.path };
    const plugins = () => readPlugins(pluginsIn(folder));
    const workers = Math.min(Math.max(navigator.hardwareConcurrency - 1, FEWEST_WORKERS), MOST_WORKERS);
    // A window may have to wait for the worker that had it before.
    this.readsAtOnce = 2 * workers;
    this.keeper = new Pool({ workers: 1, settings });
    this.checker = new Pool({ workers: 1, settings, plugins });
    this.computers = new Pool({ workers, settings, plugins });
  }

  async exchange(name: CallName, request: Bytes): Promise<Bytes> {
    const asked = unpack<Asked>(request);
    try {
      if (name === "start") return await this.start().catch(refuseToStart);
      if (name === "store" && isPlugin(asked.name ?? ""))
        return pack({ error: "To add a plugin, drop it on the page" });
      if (!asked.lane) return await this.inTurn(() => this.onFiles(name, request, asked));
      const lane = this.lanes.get(asked.lane) ?? { calls: new Set() };
      this.lanes.set(asked.lane, lane);
      if (name === "progress") return pack(lane.progress ?? { node: "", file: "", fraction: 0 });
      if (!asked.turn || asked.turn !== lane.turn) for (const call of lane.calls) call.abort();
      lane.turn = asked.turn;
      return name === "stop" ? pack({}) : await this.onLane(lane, name, request, asked);
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      const { node } = error.culprit;
      const message = node ? `"${node}" ${error.message}` : `The engine had to stop: ${error.message}`;
      if (node) this.crash = { number: (this.crash?.number ?? 0) + 1, node, message: error.message };
      else if (name === "check") notify(message);
      throw new Failure({ error: message });
    }
  }

  async deliver(): Promise<void> {
    const stem = nameOf(documentAt(get(), 0)?.path ?? "").replace(/\.xml$/i, "");
    const { built } = this;
    this.built = new Map();
    if (built.size) downloadZip(`${stem}.zip`, built);
  }

  private run(pool: Pool, job: Job): Promise<Answer> {
    const { path, files } = this.folder;
    return pool.run({ ...job, folder: { path, files } });
  }

  /** The tables of orograph's own nodes come ready made, so that no plugin is fetched for them. */
  private async start(): Promise<Bytes> {
    const hasTypes = !pluginsIn(this.folder).size;
    const [{ types, examples }, { reply }] = await Promise.all([
      fetch("catalog.json").then((response) => response.json() as Promise<Pick<Start, "types" | "examples">>),
      this.run(this.checker, { name: "start", request: pack({ hasTypes }) }),
    ]);
    const settings = { file: null, defines: {}, seed: null, samples: null, output: "a zip file" };
    return amended(reply, { ...settings, examples, ...(hasTypes && { types }) });
  }

  /** Comparing a version and storing the file are one step, also among tabs. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.afterOwnCalls(async () => await (locks?.request(this.folder.path, work) ?? work()));
  }

  private async onFiles(name: CallName, request: Bytes, { version }: Asked): Promise<Bytes> {
    await this.folder.refresh();
    const { reply, changes } = await this.run(this.keeper, { name, request, wantsChanges: true });
    if (name === "stamp") return amended(reply, { crash: this.crash });
    if (!changes?.size) return reply;
    if (name === "store" || (name === "save" && !version && changes.size === 1)) {
      await this.folder.add(changes);
      return reply;
    }
    // The page then keeps the edit as unsaved.
    const error = await this.folder.change(changes);
    if (!error && name === "save") {
      await this.folder.storeAgain();
      // Otherwise the browser may drop a site's data when the disk fills.
      if (isSecureContext) void navigator.storage.persist();
    }
    return error ? pack({ error }) : reply;
  }

  private async onLane(lane: Lane, name: CallName, request: Bytes, asked: Asked): Promise<Bytes> {
    const call = new AbortController();
    lane.calls.add(call);
    try {
      const { reply, outputs, changes } = await this.run(name === "check" ? this.checker : this.computers, {
        name,
        request,
        lane: asked.lane,
        signal: call.signal,
        topic: asked.grid && JSON.stringify(asked.grid),
        wantsChanges: name === "pin",
        onProgress: (progress) => (lane.progress = { ...progress, file: asked.setup?.file ?? "" }),
      });
      if (changes?.size) await this.inTurn(() => this.folder.add(changes));
      if (name === "build") this.built = outputs;
      return reply;
    } finally {
      lane.calls.delete(call);
      if (!lane.calls.size) lane.progress = undefined;
    }
  }
}
