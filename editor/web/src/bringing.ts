// Bringing things in: a file is copied beside the graph, each node that reads files is tried on it, and the user is asked for the rest.
import { editableGraph, freeFileName, newFileName, openGraph, select, tell } from "./actions";
import { add, askForUse, resultSite } from "./additions";
import { createFile, noticeOutsideChange } from "./engine/documents";
import { problemsOf } from "./engine/problems";
import { seenFromHere, storeFiles, subjectWith, tryNode } from "./engine/trials";
import { outputFor } from "./model/adding";
import { readGraph, type Graph } from "./model/graph";
import {
  addReader,
  firstGenerator,
  givesRaster,
  partRowOf,
  readersOf,
  replaceByReader,
  rowsNamedIn,
  type Reading,
} from "./model/importing";
import type { PortFacts } from "./model/look";
import { applied, type Values } from "./model/splice";
import { BLANK } from "./model/starting";
import { Edge, KIND_NAMES, summaryOf, type Row } from "./model/tables";
import { Refusal } from "./model/wiring";
import { parse } from "./model/xml";
import { get, nameOf, prefixAt, set, until, type Choice } from "./store";

/** What a picture is offered as its heights, as a share of its width. */
const USUAL_RELIEF = 1 / 8;
/** That of the blank graph, whose world a file without a scale spans. */
const USUAL_SIZE = 8192;

interface Tried extends Reading {
  facts?: PortFacts;
  error?: string;
}

async function createGraph(name: string, text: string): Promise<void> {
  const { start } = get();
  if (!start) return;
  await createFile(`${start.folder}/${name}`, new TextEncoder().encode(text));
  await noticeOutsideChange(`${start.folder}/${name}`);
  set({ start: { ...start, ownGraphs: [...start.ownGraphs, name] } });
  await openGraph(name, start.folder);
}

/** It takes the name of the new file that was asked for, if there is one. */
export function startGraph(stem: string, text: string): void {
  const { start, documents } = get();
  if (start?.file && !documents[start.file]?.saved.version && !documents[start.file]?.text)
    return void createGraph(nameOf(start.file), text).catch(tell);
  const answer = (name: string) => createGraph(newFileName(name), text);
  set({
    question: {
      title: "Name your graph",
      hint: `It is saved in ${start?.folder}`,
      value: freeFileName(stem),
      answer,
    },
  });
}

function blankGraph(): Graph {
  const { root } = parse(BLANK);
  if (!root) throw new Error("the blank graph is not well-formed");
  return readGraph(BLANK, root, get().tables);
}

function forHere(reading: Reading): Reading {
  return { ...reading, files: reading.files.map(seenFromHere) };
}

/** Shapes are tried on the ground that they are to lie on, and rasters by themselves. */
async function attempt(reading: Reading): Promise<Tried> {
  const open = get().showsGallery || givesRaster(reading.table) ? undefined : editableGraph();
  const graph = open?.graph ?? blankGraph();
  const { splices, id } = open
    ? addReader(graph, forHere(reading), resultSite())
    : addReader(graph, reading, {});
  const { table, files, values } = reading;
  set({ notice: { text: `Reading ${files[0]}`, lasts: true } });
  const outcome = await tryNode(
    subjectWith(applied(graph.text, splices), open?.path),
    (open ? prefixAt(get()) : "") + id,
  ).finally(() => set({ notice: undefined }));
  return { table, files, values, ...outcome };
}

function titleOf({ files }: Reading): string {
  return `Bring in ${nameOf(files[0] ?? "")}${files.length > 1 ? ` and ${files.length - 1} more` : ""}`;
}

/** These two never answer after Cancel, which so ends the import. */
function inquire(reading: Reading, message: string, rows: Row[], offered: Values = {}): Promise<Reading> {
  return new Promise((resolve) => {
    const answer = async (values: Values) => resolve({ ...reading, values });
    set({
      inquiry: { title: titleOf(reading), message, rows, values: { ...offered, ...reading.values }, answer },
    });
  });
}

function choose<T>(
  title: string,
  options: (Omit<Choice["options"][number], "choose"> & { value: T })[],
): Promise<T> {
  const [only, other] = options;
  if (only && !other) return Promise.resolve(only.value);
  return new Promise((resolve) => {
    set({
      choice: { title, options: options.map((each) => ({ ...each, choose: () => resolve(each.value) })) },
    });
  });
}

function middleOfWorld(): string {
  const { x = 0, y = 0, width = 1, height = 1, spacing = 0 } = get().checked?.world ?? {};
  return `${Math.round(x + ((width - 1) * spacing) / 2)} ${Math.round(y + ((height - 1) * spacing) / 2)}`;
}

/** Asks until it can be read. What was given before can be put right too. */
async function settled(tried: Tried): Promise<Tried> {
  if (!tried.error) return tried;
  const named = rowsNamedIn(tried.error, tried.table);
  const given = tried.table.attributes.filter((row) => tried.values[row.name] && !named.includes(row));
  if (!named.length && !given.length) throw new Refusal(tried.error);
  const offered = Object.fromEntries(
    named.filter(({ handle }) => handle === "places").map(({ name }) => [name, middleOfWorld()]),
  );
  return settled(await attempt(await inquire(tried, tried.error, [...named, ...given], offered)));
}

/** A picture says neither how high it is nor how wide, and bare floats only the first. */
async function inMeters(tried: Tried): Promise<Tried> {
  const { grid, kind = 0 } = tried.facts ?? {};
  const lacksSize =
    !!grid && Math.abs((grid.width - 1) * grid.spacing - USUAL_SIZE) < 1e-6 && !tried.values.spacing;
  const lacked = [KIND_NAMES[kind] === "mask" && "range", lacksSize && "size"];
  const rows = tried.table.attributes.filter(({ name }) => lacked.includes(name));
  if (!rows.length) return tried;
  const { width = 0, spacing = 0 } = get().checked?.world ?? {};
  const size = Math.round((width - 1) * spacing) || USUAL_SIZE;
  const usual: Values = { size: String(size), range: `0 ${Math.round(size * USUAL_RELIEF)}` };
  const offered = Object.fromEntries(rows.map(({ name }) => [name, usual[name]]));
  const message = `The file does not say how ${rows.map(({ name }) => (name === "size" ? "wide" : "high")).join(" or how ")} its land is.`;
  return settled(await attempt(await inquire(tried, message, rows, offered)));
}

async function startFrom(tried: Tried): Promise<void> {
  const blank = blankGraph();
  const { splices, id } = replaceByReader(blank, blank.nodes[0]?.key ?? "", await inMeters(tried));
  startGraph(id, applied(blank.text, splices));
}

async function placeRaster(tried: Tried): Promise<void> {
  if (get().showsGallery) return startFrom(tried);
  const old = firstGenerator(editableGraph().graph, resultSite())?.key;
  const replace = async (key: string) => {
    const reading = await inMeters(tried);
    if (add((graph) => replaceByReader(graph, key, forHere(reading)))) select([]);
  };
  const addBeside = async () => void add((graph) => addReader(graph, forHere(tried), {}));
  const asGround = [
    ...(old
      ? [
          {
            label: `In place of ${old}`,
            help: "All that follows acts on it, and the world takes its size and place.",
            value: () => replace(old),
          },
        ]
      : []),
    {
      label: "As a new graph",
      help: "The file is the land, and this graph stays as it is.",
      value: () => startFrom(tried),
    },
  ];
  const isMask = KIND_NAMES[tried.facts?.kind ?? 0] === "mask";
  const beside = {
    label: isMask ? "As a mask" : "As a node",
    help: "It stands beside the others, for you to connect.",
    value: addBeside,
  };
  await (
    await choose(titleOf(tried), [...(tried.facts?.type === Edge.heightmap ? asGround : []), beside])
  )();
}

function placeShapes(tried: Tried): void {
  const id = add((graph) => addReader(graph, forHere(tried), resultSite()));
  askForUse(id, tried.facts?.type === Edge.points ? "places" : "line");
}

async function attemptAll(files: readonly string[]): Promise<Tried[]> {
  const tried: Tried[] = [];
  for (const table of readersOf(get().tables))
    if (files.length === 1 || partRowOf(table)) tried.push(await attempt({ table, files, values: {} }));
  return tried;
}

function isHopeful({ error, table }: Tried): boolean {
  return !error || rowsNamedIn(error, table).length > 0;
}

/** A file that no node reads is taken for another's companion, such as a .prj. Rasters that fit together are tiles. */
async function readingsOf(names: readonly string[]): Promise<Tried[][]> {
  const all: Tried[][] = [];
  for (const name of names) all.push(await attemptAll([name]));
  const readable = all.map((ways) => ways.filter(isHopeful)).filter((ways) => ways.length);
  const errors = all.flat().flatMap(({ error }) => error ?? []);
  const isOfOtherEnding = (error: string) => error.includes("; use .");
  if (!readable.length) throw new Refusal(errors.find((error) => !isOfOtherEnding(error)) ?? errors[0]);
  const rasters = readable.filter((ways) => ways.every(({ table }) => givesRaster(table)));
  const joined = rasters.length > 1 ? await attemptAll(rasters.flatMap((ways) => ways[0]?.files ?? [])) : [];
  const isJoined = joined.some(({ error }) => !error);
  return [...(isJoined ? [joined] : rasters), ...readable.filter((ways) => !rasters.includes(ways))];
}

export async function bringIn(files: readonly File[]): Promise<void> {
  const problems = problemsOf(get());
  const names = await storeFiles(files);
  // What the graph lacked needs no new node.
  if (names.some((name) => problems.some(({ message }) => message.includes(name))))
    return set({ epoch: get().epoch + 1 });
  const graph = names.find((name) => /(?<!\.(aux|shp))\.xml$/i.test(name));
  if (graph) return openGraph(graph, get().start?.folder ?? "");
  for (const ways of await readingsOf(names)) {
    const options = ways.map((value) => ({
      label: `As ${outputFor(value.table, Edge.any)?.name}`,
      help: summaryOf(value.table.doc),
      value,
    }));
    const chosen = await choose(ways[0] ? titleOf(ways[0]) : "", options);
    if (givesRaster(chosen.table)) await placeRaster(await settled(chosen));
    else if (get().showsGallery) throw new Refusal("Choose a landscape first, and drop it on that");
    else placeShapes(await settled(await attempt(chosen)));
    await until(({ search, question, isChecking }) => !search && !question && !isChecking);
  }
}

export function pickFiles(take: (files: File[]) => Promise<void>): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => input.files?.length && void take([...input.files]).catch(tell));
  input.click();
}

export function takeDrops(): void {
  const show = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover");
  };
  for (const type of ["dragover", "dragleave", "drop"] as const)
    addEventListener(type, show, { capture: true });
  addEventListener(
    "drop",
    ({ dataTransfer }) => dataTransfer?.files.length && void bringIn([...dataTransfer.files]).catch(tell),
  );
}
