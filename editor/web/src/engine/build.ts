// Runs the writers on the text as it stands.
import { get, onChange, set } from "../store";
import { call, callOn, Failure, ignoreFailure, sleep } from "./api";
import { currentSubject } from "./check";

const PROGRESS_MS = 200;

async function followProgress(): Promise<void> {
  for (await sleep(PROGRESS_MS); get().build?.progress; await sleep(PROGRESS_MS)) {
    const progress = await call("progress", { lane: "build" }).catch(ignoreFailure);
    if (get().build?.progress && progress?.node) set({ build: { progress } });
  }
}

export async function build(): Promise<void> {
  if (get().build?.progress) return;
  set({ panel: "build", build: { progress: { node: "", fraction: 0 } } });
  const subject = await currentSubject();
  if (!subject) return set({ build: undefined });
  const began = performance.now();
  void followProgress();
  try {
    const built = await callOn("build", "build", subject);
    set({
      build: { built, seconds: (performance.now() - began) / 1000 },
      times: { ...get().times, ...built.times },
    });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { isStopped, diagnostics } = error.why;
    const cause = isStopped ? "Cancelled" : diagnostics ? "The build failed" : error.message;
    set({ build: { error: `${cause}. No file was changed.`, failures: diagnostics } });
  }
}

export function cancelBuild(): void {
  void call("stop", { lane: "build" }).catch(ignoreFailure);
}

/** A build's failures are of the text that it had. */
export function forgetFailuresOnEdit(): void {
  onChange(
    (state) => [state.checked],
    () => get().build?.failures && set({ build: undefined }),
  );
}
