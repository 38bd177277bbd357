// Runs the writers on the text as it stands.
import { Refusal } from "../model/wiring";
import { documentAt, get, onChange, set, textsOf, type State } from "../store";
import { call, callOn, causeOf, connection, Failure, ignoreFailure, sleep } from "./api";
import { currentSubject } from "./check";

const PROGRESS_MS = 200;

async function followProgress(): Promise<void> {
  for (await sleep(PROGRESS_MS); get().build?.progress; await sleep(PROGRESS_MS)) {
    const progress = await call("progress", { lane: "build" }).catch(ignoreFailure);
    if (get().build?.progress && progress?.node) set({ build: { ...get().build, progress } });
  }
}

export async function build(): Promise<void> {
  if (get().build?.progress) return;
  set({ panel: "build", build: { progress: { node: "", fraction: 0 } } });
  const subject = currentSubject(get());
  if (!subject) return set({ build: undefined });
  const began = performance.now();
  const texts = textsOf(get());
  const finish = (change: Partial<State>) => documentAt(get(), 0)?.path === subject.setup.file && set(change);
  void followProgress();
  try {
    const built = await callOn("build", "build", subject);
    await connection.backend?.deliver?.(built);
    const isOld = textsOf(get()) !== texts;
    finish({
      build: { built, isOld, seconds: (performance.now() - began) / 1000 },
      times: { ...get().times, ...built.times },
    });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { isStopped, diagnostics } = error.why;
    const cause = isStopped ? "Cancelled" : diagnostics ? "The build failed" : error.message;
    finish({ build: { error: `${cause}. No file was changed.`, failures: diagnostics } });
  }
}

/** Saves a node's outputs beside the graph, and gives the file's name. It takes a build's place meanwhile. */
export async function savePin(id: string): Promise<string | undefined> {
  const subject = currentSubject(get());
  if (get().build?.progress) throw new Refusal("Wait for the build, or cancel it");
  if (!subject) return undefined;
  const earlier = get().build;
  set({ build: { progress: { node: id, fraction: 0 }, pinning: id } });
  void followProgress();
  try {
    const { file } = await callOn("pin", "build", subject, { id });
    return file;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (!error.why.isStopped) throw new Refusal(`Nothing was pinned: ${causeOf(error)}`);
    return undefined;
  } finally {
    set({ build: earlier });
  }
}

/** Shows a build of this graph that began before the page was loaded, or in another tab. */
export async function joinBuild(path: string): Promise<void> {
  let isJoined = false;
  for (; documentAt(get(), 0)?.path === path; await sleep(PROGRESS_MS)) {
    const progress = await call("progress", { lane: "build" }).catch(ignoreFailure);
    if (!progress?.node || progress.file !== path) return isJoined ? set({ build: undefined }) : undefined;
    set(isJoined ? { build: { progress } } : { build: { progress }, panel: "build" });
    isJoined = true;
  }
}

export function cancelBuild(): void {
  void call("stop", { lane: "build" }).catch(ignoreFailure);
}

/** A build's failures and files are of the text that it had. */
export function outdateBuildOnEdit(): void {
  onChange(
    (state) => [state.checked],
    () => get().build?.failures && set({ build: undefined }),
  );
  onChange(
    (state) => [textsOf(state)],
    () => get().build?.built && set({ build: { ...get().build, isOld: true } }),
  );
}
