// Where a new graph starts.
import { FileText, Plus } from "lucide-react";
import { openGraph, tell } from "../actions";
import { startGraph } from "../bringing";
import { BLANK, copyOfCard } from "../model/starting";
import { notify, set, useStore } from "../store";
import { Tool } from "./Tool";

async function startFromCard(example: string): Promise<void> {
  const response = await fetch(example).catch(() => undefined);
  if (!response?.ok) return notify(`${example} cannot be fetched`);
  startGraph(`my-${example.replace(".xml", "")}`, copyOfCard(await response.text()));
}

export function Gallery() {
  const { start, trail } = useStore();
  return (
    start && (
      <main className="gallery">
        <header>
          <img src="icon.svg" alt="" />
          <div>
            <h1>Start from a landscape</h1>
            <p className="muted">
              You get a copy of its graph, to make your own. Or drop a heightmap or a survey here.
            </p>
          </div>
          {trail.length > 0 && (
            <button className="framed" onClick={() => set({ showsGallery: false })}>
              Back
            </button>
          )}
        </header>
        {start.ownGraphs.length > 0 && (
          <nav aria-label="In this folder">
            <span className="muted">In this folder</span>
            {[...start.ownGraphs].sort().map((name) => (
              <Tool
                key={name}
                className="framed"
                icon={FileText}
                label={name}
                hasText
                onClick={() => void openGraph(name, start.folder).catch(tell)}
              />
            ))}
          </nav>
        )}
        <div className="examples">
          {[...start.examples].sort().map((name) => (
            <button key={name} onClick={() => void startFromCard(name)}>
              <img src={name.replace(".xml", ".jpg")} alt="" />
              <span>{name.replace(".xml", "").replaceAll("-", " ")}</span>
            </button>
          ))}
          <button onClick={() => startGraph("my-land", BLANK)}>
            <Plus />
            <span>plain hills</span>
          </button>
        </div>
      </main>
    )
  );
}
