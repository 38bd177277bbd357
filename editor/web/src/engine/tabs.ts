// This tab's name among others, and the drafts that wait in the browser's storage.
import type { Draft } from "../model/drafts";

export const TAB = Math.floor(Math.random() * 2 ** 32).toString(16);

/** A page that came by plain HTTP from another host has none. */
export const locks = navigator.locks as LockManager | undefined;

/** Its name before a reload, or that of the tab of which it is a copy. */
export const FORMER_TAB = sessionStorage.getItem("tab");

sessionStorage.setItem("tab", TAB);
void locks?.request(TAB, () => new Promise(() => undefined));

export async function openTabs(): Promise<Set<string>> {
  const { held = [] } = (await locks?.query()) ?? {};
  return new Set(held.flatMap(({ name }) => name ?? []));
}

function keyOf(path: string, tab: string): string {
  return tab ? `draft ${path}\n${tab}` : `draft ${path}`;
}

/** The storage may be full or switched off; the server's draft remains. */
export function keepLocally(path: string, tab: string, draft?: Pick<Draft, "text" | "version">): void {
  try {
    if (draft) localStorage.setItem(keyOf(path, tab), JSON.stringify({ time: Date.now(), ...draft }));
    else localStorage.removeItem(keyOf(path, tab));
  } catch (error) {
    console.warn(error);
  }
}

export function localDrafts(path: string): Draft[] {
  return Object.entries<string>(localStorage).flatMap(([key, stored]) => {
    const tab = key.slice(keyOf(path, "").length + 1);
    const isOfPath = key === keyOf(path, tab);
    return isOfPath
      ? [{ time: Date.now(), ...(JSON.parse(stored) as Pick<Draft, "text" | "version">), tab }]
      : [];
  });
}

const CARRIED = "?drafts=";

/** A server on another port is another origin, whose storage lacks the drafts. So the address carries them. */
export function addressWithDrafts(address: string, paths: readonly string[]): string {
  const ownLatest = (draft: Draft) => (draft.tab === TAB ? { ...draft, time: Date.now() } : draft);
  const drafts = paths.flatMap((path) => localDrafts(path).map((draft) => [path, ownLatest(draft)]));
  return `${address.replace(/#.*/, "")}${location.hash || "#"}${CARRIED}${encodeURIComponent(JSON.stringify(drafts))}`;
}

export function takeCarriedDrafts(): void {
  const [hash = "", carried] = location.hash.split(CARRIED);
  if (!carried) return;
  for (const [path, draft] of JSON.parse(decodeURIComponent(carried)) as [string, Draft][])
    keepLocally(path, draft.tab, draft);
  history.replaceState(null, "", hash);
}
