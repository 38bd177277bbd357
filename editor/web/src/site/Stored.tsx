// All that the browser keeps, to open, download or delete.
import { Download, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import type { StoredFile } from "../../../../bindings/javascript/src/protocol";
import { sizeText } from "../shell/Build";
import { Dialog } from "../shell/Dialog";
import { Tool } from "../shell/Tool";
import { nameOf } from "../store";
import { download } from "./download";
import { addressOf, OWN_FOLDER, splitPath } from "./folders";
import { filesWithin, storeChanges, type StoredFolder } from "./storage";

type Listed = StoredFile & { folder: string; name: string };

async function listAll(shown: StoredFolder): Promise<Listed[]> {
  const stored = await filesWithin("").catch(() => new Map<string, StoredFile>());
  for (const [name, file] of shown.unstored) stored.set(`${shown.path.slice(1)}/${name}`, file);
  return [...stored].map(([path, file]) => ({ ...file, ...splitPath(`/${path}`) }));
}

/** Its drafts go with it. */
async function remove({ folder, name }: Listed, all: Listed[], shown: StoredFolder): Promise<void> {
  const start = name.replace(/[^/]*$/, ".$&.");
  const going = all.filter(
    (each) => each.folder === folder && (each.name === name || each.name.startsWith(start)),
  );
  if (folder === shown.path) shown.unstored.delete(name);
  await storeChanges(folder, new Map(going.map((each) => [each.name, null]))).catch(() => undefined);
  await shown.storeAgain();
}

function open(address: string): void {
  history.pushState(null, "", address);
  location.reload();
}

export function Stored({ shown, onClose }: { shown: StoredFolder; onClose: () => void }) {
  const [all, setAll] = useState<Listed[]>();
  useEffect(() => void listAll(shown).then(setAll), [shown]);
  const files = all?.filter(({ name }) => !nameOf(name).startsWith("."));
  const askToRemove = async (file: Listed) => {
    if (!confirm(`Delete ${file.name} from this browser?`)) return;
    await remove(file, all ?? [], shown);
    setAll(await listAll(shown));
  };
  return (
    <Dialog label="Kept in this browser" className="stored" onClose={onClose}>
      <h2>Kept in this browser</h2>
      <p className="muted">Clearing the site&apos;s data deletes these, so download what matters.</p>
      <ul>
        {files?.length === 0 && <li className="muted">Nothing yet</li>}
        {files?.map((file) => (
          <li key={`${file.folder}/${file.name}`}>
            {/\.xml$/i.test(file.name) ? (
              <button className="name" onClick={() => open(addressOf(file.folder, file.name))}>
                {file.name}
              </button>
            ) : (
              <span className="name">{file.name}</span>
            )}
            <small className="muted">
              {file.folder !== OWN_FOLDER && "from a link, "}
              {sizeText(file.blob.size)}
            </small>
            <Tool
              icon={Download}
              label={`Download ${file.name}`}
              onClick={() => download(nameOf(file.name), file.blob)}
            />
            <Tool icon={Trash2} label={`Delete ${file.name}`} onClick={() => void askToRemove(file)} />
          </li>
        ))}
      </ul>
      {shown.path !== OWN_FOLDER && (
        <button className="framed" onClick={() => open(addressOf(OWN_FOLDER))}>
          Leave this link, and start a graph of your own
        </button>
      )}
    </Dialog>
  );
}
