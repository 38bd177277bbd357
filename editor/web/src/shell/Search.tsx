// Adding a node by a few letters of its name or its help.
import { useState, type KeyboardEvent } from "react";
import { addChosen, offeredTables } from "../additions";
import { bringIn, pickFiles } from "../bringing";
import { edgeClass } from "../canvas/NodeCard";
import { fits, inputFor, outputFor, type Site } from "../model/adding";
import { typesOf, wiresOf, type Graph } from "../model/graph";
import { valuesOfStops } from "../model/handles";
import { isReader } from "../model/importing";
import { useView } from "../land/viewer";
import { drawnPoints, recipeFor } from "../model/recipe";
import { Edge, ignoresHeights, isNeeded, sentenceOn, summaryOf, words, type Table } from "../model/tables";
import { currentGraph, get, set, type State } from "../store";
import { Dialog } from "./Dialog";

/** A node: plain, with one of its modes chosen, or as its example has it. */
interface Offer {
  table: Table;
  /** The word that sets it apart from the plain node. */
  variant?: string;
  help: string;
  site: Partial<Site>;
}

function variantsOf(graph: Graph, table: Table, { from }: Site): Offer[] {
  const shape = graph.byKey.get(from?.id ?? "");
  const { terrain } = useView.getState();
  const recipe = shape && terrain && recipeFor(table, shape, terrain.size, (at) => terrain.surfaceAt(at));
  const help = summaryOf(table.doc);
  const modes = table.attributes
    .filter(({ choices }) => choices)
    .flatMap((row, i) =>
      (row.choices ?? []).map((word) => {
        // The first choice says what a node does, and later ones only how.
        const sentence = i ? undefined : sentenceOn(row, word);
        // A shape that lies on the ground would leave it as it is.
        const heights = word === "lower" ? recipe?.sunkValues : recipe?.shapeValues;
        const sourceValues = ignoresHeights(row, word) ? undefined : heights;
        return {
          table,
          variant: word,
          help: sentence ?? "",
          site: { values: { [row.name]: word }, sourceValues },
        };
      }),
    );
  const followed = recipe
    ? [
        {
          table,
          variant: recipe.name,
          help,
          site: {
            name: recipe.name,
            values: recipe.values,
            sourceValues: recipe.shapeValues,
            shownBy: undefined,
          },
        },
      ]
    : [];
  return [...followed, { table, help, site: { sourceValues: recipe?.shapeValues } }, ...modes];
}

/** For a line that nothing reads yet: the nodes that find their own way through its points, in its place. */
function routersFor(graph: Graph, { from }: Site): Offer[] {
  const shape = graph.byKey.get(from?.id ?? "");
  if (!shape || shape.outputs[0]?.types !== Edge.paths) return [];
  const points = drawnPoints(shape);
  if (points.length < 2 || wiresOf(graph).some((wire) => wire.from.id === shape.key)) return [];
  return offeredTables(get()).flatMap((table) => {
    const values = valuesOfStops(table, points);
    const site = { values, from: undefined, shownBy: undefined, replaces: shape.key };
    return values ? [{ table, help: summaryOf(table.doc), site }] : [];
  });
}

/** Lower is better; nothing where a word is not found. */
function rankOf({ table, variant, help }: Offer, query: string): number | undefined {
  const name = variant ?? table.name.toLowerCase();
  const all = variant
    ? help && table.name
    : [
        table.family,
        table.doc,
        ...table.attributes.map((row) => (row.common ? "" : `${row.name} ${row.doc}`)),
      ]
        .join(" ")
        .toLowerCase();
  const ranks = words(query.toLowerCase()).map((word) =>
    [
      name === word,
      name.startsWith(word),
      name.includes(word),
      help.toLowerCase().includes(word),
      all.includes(word),
    ].indexOf(true),
  );
  return ranks.includes(-1)
    ? undefined
    : ranks.reduce((sum, each) => sum + each, variant && query ? (help ? -0.5 : 0.5) : 0);
}

function offersFor(graph: Graph, site: Site, query: string): Offer[] {
  const given = site.from && typesOf(graph, site.from);
  const isShape = !!given && !(given & (Edge.heightmap | Edge.layers));
  // What shapes the land with the given port comes before what only takes it along.
  const distance = ({ table, site: { sourceValues, replaces } }: Offer) => {
    if (replaces) return 0;
    const entry = given ? inputFor(table, given) : undefined;
    const output = outputFor(table, Edge.any);
    const isFilter =
      !!output &&
      output.types === Edge.heightmap &&
      (output.kind ?? "ground") === "ground" &&
      !!inputFor(table, Edge.heightmap);
    return !given ? 0 : !entry ? 8 : Number(!sourceValues) + Number(!isNeeded(entry)) + 2 * Number(!isFilter);
  };
  const isStrict = site.into || !site.joinsChain || isShape;
  const routers = routersFor(graph, site);
  return offeredTables(get())
    .filter((table) => !isStrict || fits(graph, table, site))
    .filter((table) => !routers.some((each) => each.table === table))
    .flatMap((table) => variantsOf(graph, table, site))
    .concat(routers)
    .filter(({ variant, help }) => query || !variant || (isShape && help))
    .flatMap((offer) => {
      const rank = rankOf(offer, query);
      return rank === undefined ? [] : [{ offer, rank: rank + distance(offer) / 20 }];
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ offer }) => offer);
}

export function Search({ site, title, query: first = "" }: NonNullable<State["search"]>) {
  const [query, setQuery] = useState(first);
  const [index, setIndex] = useState(0);
  const graph = currentGraph(get());
  const offers = graph ? offersFor(graph, site, query) : [];
  const close = () => set({ search: undefined });
  const choose = (offer: Offer | undefined) => {
    if (!offer) return;
    close();
    if (isReader(offer.table) && !site.into && !offer.variant) pickFiles(bringIn);
    else addChosen(offer.table, { ...site, ...offer.site });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setIndex((index + step + offers.length) % offers.length);
    else if (event.key === "Enter") choose(offers[index]);
    else return;
    event.preventDefault();
  };
  return (
    <Dialog label={title} className="search" onClose={close}>
      <h2>{title}</h2>
      <input
        type="text"
        role="combobox"
        aria-expanded
        aria-controls="offers"
        aria-activedescendant={`offer-${index}`}
        aria-label="Search"
        placeholder="Search by name or by what it does"
        spellCheck={false}
        value={query}
        onChange={({ target }) => (setQuery(target.value), setIndex(0))}
        onKeyDown={onKeyDown}
      />
      <div id="offers" role="listbox">
        {offers.map((offer, i) => (
          <div
            key={i}
            id={`offer-${i}`}
            role="option"
            className={`offer ${edgeClass(outputFor(offer.table, Edge.any)?.types ?? Edge.any)}`}
            aria-selected={i === index}
            ref={(shown) => void (i === index && shown?.scrollIntoView({ block: "nearest" }))}
            onClick={() => choose(offer)}
          >
            <b>
              {offer.table.name}
              {offer.variant && <em> {offer.variant}</em>}
            </b>
            <small>{offer.table.family}</small>
            <span>{(offer.help || summaryOf(offer.table.doc)).replaceAll("`", "")}</span>
          </div>
        ))}
        {!offers.length && <p className="about">Nothing of that name fits here.</p>}
      </div>
    </Dialog>
  );
}
