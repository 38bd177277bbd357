// Where a new graph starts.
import { FileText, Plus } from "lucide-react";
import { freeFileName, newFileName, openGraph, tell } from "../actions";
import { createFile, noticeOutsideChange } from "../engine/documents";
import { copyOfCard } from "../model/starting";
import { get, nameOf, set, useStore } from "../store";
import { Tool } from "./Tool";

const BLANK = `<graph version="2">
  <world size="8192" samples="1025" seed="1"/>

  <perlin id="hills" wavelength="3000" amplitude="300" offset="300"/>

  <preview in="hills" view="oblique" file="preview.png"/>
</graph>
`;

async function create(name: string, example: string | undefined): Promise<void> {
  const { start } = get();
  if (!start) return;
  const text = example ? await (await fetch(example)).text() : BLANK;
  const bytes = new TextEncoder().encode(copyOfCard(text));
  await createFile(`${start.folder}/${name}`, bytes);
  await noticeOutsideChange(`${start.folder}/${name}`);
  set({ start: { ...start, ownGraphs: [...start.ownGraphs, name] } });
  await openGraph(name, start.folder);
}

/** It takes the name of the new file that was asked for, if there is one. */
function startFrom(example?: string): void {
  const { start, documents } = get();
  if (start?.file && !documents[start.file]?.saved.version)
    return void create(nameOf(start.file), example).catch(tell);
  const answer = (name: string) => create(newFileName(name), example);
  set({
    question: {
      title: "Name your graph",
      hint: `It is saved in ${start?.folder}`,
      value: freeFileName(`my-${example?.replace(".xml", "") ?? "land"}`),
      answer,
    },
  });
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
            <p className="muted">You get a copy of its graph, to make your own.</p>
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
            <button key={name} onClick={() => startFrom(name)}>
              <img src={name.replace(".xml", ".jpg")} alt="" />
              <span>{name.replace(".xml", "").replaceAll("-", " ")}</span>
            </button>
          ))}
          <button onClick={() => startFrom()}>
            <Plus />
            <span>plain hills</span>
          </button>
        </div>
      </main>
    )
  );
}
