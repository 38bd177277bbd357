/** Picks from lists by a stream of its own. SEED chooses other streams. */
export function picker(stream: number): <T>(list: readonly T[]) => T {
  let state = Number(process.env.SEED ?? 1) * 1000 + stream;
  return <T>(list: readonly T[]) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 1013904223;
    return list[(state >>> 8) % list.length] as T;
  };
}
