// The editor as static files: the same page, on engines in WebAssembly.
import { createRoot } from "react-dom/client";
import { tell } from "../actions";
import { openPage } from "../page";
import { get, isUnsaved, notify } from "../store";
import { SiteBackend } from "./backend";
import { Overlays, Tools, useSite } from "./Extras";
import { folderOfAddress, ownFolder } from "./folders";
import { BadLink, isLink } from "./link";
import { addPlugins, isPlugin } from "./plugins";
import "./site.css";
import { useStorageTrouble } from "./storage";

const folder = await folderOfAddress().catch((error: unknown) => {
  if (!(error instanceof BadLink)) throw error;
  useSite.setState({ alert: error.message });
  return ownFolder();
});

function takePlugins(event: DragEvent): void {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!files.some(({ name }) => isPlugin(name))) return;
  event.stopPropagation();
  if (!files.every(({ name }) => isPlugin(name))) return notify("Drop plugins first, and by themselves");
  addPlugins(folder, files).then(() => location.reload(), tell);
}

addEventListener("drop", takePlugins, { capture: true });
addEventListener("hashchange", () => isLink(location.hash) && location.reload());
addEventListener("beforeunload", (event) => {
  const isAtRisk = folder.unstored.size > 0 || Object.values(get().documents).some(isUnsaved);
  if (useStorageTrouble.getState().cause && isAtRisk) event.preventDefault();
});

const backend = new SiteBackend(folder);
openPage(backend, () => <Tools folder={folder} />);
createRoot(document.body.appendChild(document.createElement("div"))).render(<Overlays folder={folder} />);
