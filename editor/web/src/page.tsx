// Starts the editor on a backend.
import "@xyflow/react/dist/base.css";
import type { ComponentType } from "react";
import { createRoot } from "react-dom/client";
import { openGraph, tell } from "./actions";
import { takeDrops } from "./bringing";
import { keepThumbnails } from "./canvas/thumbnails";
import { call, connection, type Backend } from "./engine/api";
import { outdateBuildOnEdit } from "./engine/build";
import { keepChecked } from "./engine/check";
import { keepDrafts } from "./engine/documents";
import { keepPainted } from "./engine/painter";
import { keepWatch } from "./engine/watch";
import { readTable, type SentTable, type Table } from "./model/tables";
import { App } from "./shell/App";
import { enterTyped, onKey } from "./shell/keys";
import { nameOf, set } from "./store";
import "./style/window.css";
import "./style/overlays.css";
import "./style/land.css";
import "./style/canvas.css";
import "./style/form.css";
import "./style/painting.css";
import { keepTextShown } from "./text/editor";

function byName(tables: SentTable[]): Map<string, Table> {
  return new Map(tables.map((table) => [table.name, readTable(table)]));
}

async function begin(): Promise<void> {
  const start = await call("start");
  set({
    start,
    tables: { types: byName(start.types), keywords: byName(start.keywords), subGraphs: new Map() },
  });
  for (const keep of [
    keepTextShown,
    keepChecked,
    keepPainted,
    keepDrafts,
    keepThumbnails,
    outdateBuildOnEdit,
    takeDrops,
  ])
    keep();
  void keepWatch();
  // The address remembers a graph that was chosen in the gallery.
  const name = decodeURIComponent(location.hash.slice(1)) || (start.file && nameOf(start.file));
  if (name) await openGraph(name, start.folder);
  else set({ showsGallery: true });
}

/** `Extras` are further tools for the top bar. */
export function openPage(backend: Backend, Extras?: ComponentType): void {
  connection.backend = backend;
  document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
  addEventListener("keydown", onKey);
  // Leaving a field enters what was typed there, so that it is kept as a draft.
  addEventListener("beforeunload", enterTyped);
  // A pinch is the land's or the canvas's to zoom.
  addEventListener(
    "wheel",
    (event) => event.ctrlKey && (event.target as Element).closest(".land, .flow") && event.preventDefault(),
    { passive: false },
  );
  createRoot(document.getElementById("root") ?? document.body).render(<App Extras={Extras} />);
  begin().catch((error: unknown) => {
    set({ showsGallery: true });
    tell(error);
  });
}
