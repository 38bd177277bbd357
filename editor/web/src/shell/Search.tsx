// Adding a node by a few letters of its name or its help.
import { useState, type KeyboardEvent } from "react";
import { addChosen, offeredTables } from "../actions";
import { edgeClass } from "../canvas/NodeCard";
import { fits, inputFor, outputFor, type Site } from "../model/adding";
import { typesOf, type Graph } from "../model/graph";
import { Edge, isNeeded, summaryOf, words, type Table } from "../model/tables";
import { currentGraph, get, set } from "../store";
import { Dialog } from "./Dialog";

/** A node, or a node with one of its modes chosen. */
interface Offer {
  table: Table;
  choice?: { name: string; word: string };
}

/** Lower is better; nothing where a word is not found. */
function rankOf({ table, choice }: Offer, query: string): number | undefined {
  const name = choice?.word ?? table.name.toLowerCase();
  const help = choice ? "" : [table.family, table.doc, ...table.rows.map((row) => (row.isHosts ? "" : `${row.name} ${row.doc}`))].join(" ").toLowerCase();
  const ranks = words(query.toLowerCase()).map((word) =>
    [name === word, name.startsWith(word), name.includes(word), !choice && !!table.doc?.toLowerCase().includes(word), help.includes(word)].indexOf(true),
  );
  return ranks.includes(-1) || (choice && !ranks.length) ? undefined : ranks.reduce((sum, each) => sum + each, choice ? 0.5 : 0);
}

function offersFor(graph: Graph, site: Site, query: string): Offer[] {
  const given = site.from && typesOf(graph, site.from);
  // What shapes the land with the given port comes before what only takes it along.
  const distance = (table: Table) =>
    Number(!fits(graph, table, site)) * 8 + (given ? Number(!isNeeded(inputFor(table, given) ?? { name: "", role: "input", types: 0 })) + 2 * Number(!outputFor(table, Edge.heightmap)) : 0);
  const isStrict = site.into || !site.joinsChain || (given && given !== Edge.heightmap && !query);
  return offeredTables(get())
    .filter((table) => !isStrict || fits(graph, table, site))
    .flatMap((table): Offer[] => [{ table }, ...table.rows.flatMap(({ name, choices }) => words(choices).map((word) => ({ table, choice: { name, word } })))])
    .flatMap((offer) => {
      const rank = rankOf(offer, query);
      return rank === undefined ? [] : [{ offer, rank: rank + distance(offer.table) / 20 }];
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ offer }) => offer);
}

export function Search({ site, title }: { site: Site; title: string }) {
  const [query, setQuery] = useState("");
  const [index, setIndex] = useState(0);
  const graph = currentGraph(get());
  const offers = graph ? offersFor(graph, site, query) : [];
  const close = () => set({ search: undefined });
  const choose = (offer: Offer | undefined) => {
    if (!offer) return;
    close();
    addChosen(offer.table, { ...site, values: offer.choice && { [offer.choice.name]: offer.choice.word } });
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
      <input type="text" role="combobox" aria-expanded aria-controls="offers" aria-activedescendant={`offer-${index}`} aria-label="Search" placeholder="Search by name or by what it does" spellCheck={false} value={query}
        onChange={({ target }) => (setQuery(target.value), setIndex(0))} onKeyDown={onKeyDown} />
      <div id="offers" role="listbox">
        {offers.map((offer, i) => (
          <div key={i} id={`offer-${i}`} role="option" className={`offer ${edgeClass(outputFor(offer.table, Edge.any)?.types ?? Edge.any)}`} aria-selected={i === index}
            ref={(shown) => void (i === index && shown?.scrollIntoView({ block: "nearest" }))} onClick={() => choose(offer)}>
            <b>{offer.table.name}{offer.choice && <em> {offer.choice.name}: {offer.choice.word}</em>}</b>
            <small>{offer.table.family}</small>
            <span>{summaryOf(offer.table.doc).replaceAll("`", "")}</span>
          </div>
        ))}
        {!offers.length && <p className="about">Nothing of that name fits here.</p>}
      </div>
    </Dialog>
  );
}
