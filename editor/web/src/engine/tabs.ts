// This tab's name among others, and the drafts that wait in the browser's storage.
import type { Draft } from "../model/drafts";

export const TAB = crypto.randomUUID().slice(0, 8);

/** Its name before a reload, or that of the tab of which it is a copy. */
export const FORMER_TAB = sessionStorage.getItem("tab");

sessionStorage.setItem("tab", TAB);
void navigator.locks.request(TAB, () => new Promise(() => undefined));

export async function openTabs(): Promise<Set<string>> {
  const { held = [] } = await navigator.locks.query();
  return new Set(held.flatMap(({ name }) => name ?? []));
}

function keyOf(path: string, tab: string): string {
  return tab ? `draft ${path}\n${tab}` : `draft ${path}`;
}

/** The storage may be full or switched off; the server's draft remains. */
export function keepLocally(path: string, tab: string, draft?: Pick<Draft, "text" | "version">): void {
  try {
    if (draft) localStorage.setItem(keyOf(path, tab), JSON.stringify({ ...draft, time: Date.now() }));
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
