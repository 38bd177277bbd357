// Which unsaved text a tab takes up when it opens a file.

export interface Draft {
  tab: string;
  text: string;
  /** Of the file that it was made from. */
  version: string;
  /** Greater for a later one. */
  time: number;
}

/** That of the tab before its reload, or else the latest that no open tab is working on. */
export function chooseDraft(
  drafts: readonly Draft[],
  formerTab: string | null,
  openTabs: ReadonlySet<string>,
): Draft | undefined {
  const latestFirst = [...drafts].sort((a, b) => b.time - a.time);
  return (
    latestFirst.find(({ tab }) => tab === formerTab) ?? latestFirst.find(({ tab }) => !openTabs.has(tab))
  );
}
