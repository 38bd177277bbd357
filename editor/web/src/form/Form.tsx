// The selected node's attributes; or else the world and the parameters.
import { LogIn, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { edit, enter, select, tell } from "../actions";
import { edgeClass } from "../canvas/NodeCard";
import { titleOf, type Graph, type GraphNode } from "../model/graph";
import type { Grid } from "../model/look";
import { addParam, paramsUsedBy, rowOfParam } from "../model/params";
import { insertChild, removeElement } from "../model/splice";
import { summaryOf, type Row } from "../model/tables";
import { valueOf, type Element } from "../model/xml";
import { renameNode, renameParameter } from "../regrouping";
import { ProblemList } from "../shell/Problems";
import { Tool } from "../shell/Tool";
import { currentGraph, documentAt, usePicked, useStore, type State } from "../store";
import { Children } from "./Children";
import { TextInput } from "./controls";
import { Field } from "./Field";
import { PinButton, PinNote } from "./Pin";

const MOST_FOUND = 40;

function isValue({ role, name }: Row): boolean {
  return role !== "output" && role !== "elements" && name !== "id";
}

/** The value that a parameter is given from outside, if any, and by what. */
function outerValueOf(state: State, name: string): [value: string | undefined, why: string] {
  if (state.trail.length === 1) return [state.start?.defines[name], "Set by -D on the command line."];
  const use = documentAt(state, -2)?.graph?.byKey.get(state.trail.at(-1)?.use ?? "");
  return [
    valueOf(use?.element, name),
    `Set by "${use?.key}", which uses this graph; go back out to change it.`,
  ];
}

function Param({ graph, param, isDeclared }: { graph: Graph; param: Element; isDeclared?: boolean }) {
  const name = valueOf(param, "name") ?? "";
  const rows = graph.tables.keywords.get("param")?.attributes;
  const [value, why] = usePicked((state) => outerValueOf(state, name));
  const [isOpen, setOpen] = useState(false);
  const fixed = value === undefined ? undefined : { value, why };
  return (
    <>
      <Field graph={graph} element={param} row={rowOfParam(param)} label={name} fixed={fixed} />
      {isDeclared && (
        <details className="declaration" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary aria-label={`More of ${name}`} />
          <div className="field given">
            <label>name</label>
            <div className="control">
              <TextInput
                aria-label={`Name of ${name}`}
                value={name}
                onCommit={(typed) => void renameParameter(name, typed.trim()).catch(tell)}
              />
              <Tool
                icon={Trash2}
                label={`Delete ${name}`}
                onClick={() => edit(({ text }) => [removeElement(text, param)])}
              />
            </div>
          </div>
          {rows
            ?.filter((row) => isOpen && row.name !== "name" && row.name !== "default")
            .map((row) => (
              <Field
                key={row.name}
                graph={graph}
                element={param}
                row={{ ...row, role: row.role === "number" ? "text" : row.role }}
              />
            ))}
        </details>
      )}
    </>
  );
}

/** In a large graph this is quicker than the canvas. What can be dragged on the land is always listed. */
function Finder({ graph }: { graph: Graph }) {
  const [query, setQuery] = useState("");
  const isFound = (node: GraphNode) =>
    query
      ? `${node.key} ${node.table?.name}`.toLowerCase().includes(query.toLowerCase())
      : node.table?.attributes.some(({ handle }) => handle) && node.outputs.length;
  const found = graph.nodes.filter(isFound).slice(0, MOST_FOUND);
  return (
    <>
      <h3>
        {query ? "Found" : "On the land"}
        <input
          type="text"
          aria-label="Find a node"
          placeholder="Find a node"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
          onKeyDown={({ key }) => key === "Enter" && found[0] && select([found[0].key])}
        />
      </h3>
      <div className="outputs">
        {found.map((node) => (
          <button
            key={node.key}
            className={edgeClass(node.outputs[0]?.types ?? 0)}
            title={node.table?.name}
            onClick={() => select([node.key])}
          >
            {titleOf(node)}
          </button>
        ))}
      </div>
    </>
  );
}

/** A world that is like a survey, or that gives other numbers, has not the table's defaults. */
function withFoundDefault(row: Row, { width, height = 0, spacing = 0, x = 0, y = 0 }: Partial<Grid>): Row {
  if (!width) return row;
  const found: Record<string, number[] | undefined> = {
    size: [(width - 1) * spacing],
    samples: width === height ? [width] : [width, height],
    spacing: [spacing],
    origin: [x, y],
  };
  return {
    ...row,
    default: found[row.name]?.map((each) => Number(each.toPrecision(9))).join(" ") ?? row.default,
  };
}

function WorldForm({ graph }: { graph: Graph }) {
  const [start, trail] = usePicked((state) => [state.start, state.trail] as const);
  const grid = usePicked((state): Partial<Grid> => state.checked?.world ?? {});
  const { world, tables } = graph;
  const rows = tables.keywords.get("world")?.attributes ?? [];
  const fixedBy = (name: string) => {
    const value = name === "seed" ? start?.seed : name === "samples" ? start?.samples : null;
    return value ? { value, why: `Set by --${name} on the command line.` } : undefined;
  };
  return (
    <>
      <p className="about">
        {valueOf(graph.root, "doc") ?? "Select a node to change it, or draw on the land."}
      </p>
      <h3>
        Parameters{" "}
        <Tool
          icon={Plus}
          label="Add a parameter"
          onClick={() => edit((now) => addParam(now, "amount", { default: "1" }).splices)}
        />
      </h3>
      {graph.params.map((param, i) => (
        <Param key={i} graph={graph} param={param} isDeclared />
      ))}
      {trail.length === 1 && (
        <>
          <h3>
            World{" "}
            {!world && (
              <Tool
                icon={Plus}
                label="Add the world"
                onClick={() =>
                  edit(({ text, root, params }) => [insertChild(text, root, params.at(-1), "<world/>")])
                }
              />
            )}
          </h3>
          {world &&
            rows
              .map((row) => (valueOf(world, row.name) ? row : withFoundDefault(row, grid)))
              .map((row) => (
                <Field key={row.name} graph={graph} element={world} row={row} fixed={fixedBy(row.name)} />
              ))}
        </>
      )}
      <Finder graph={graph} />
    </>
  );
}

function NodeForm({ graph, node }: { graph: Graph; node: GraphNode }) {
  const port = useStore((state) => state.port);
  const params = usePicked((state) => paramsUsedBy(graph, node.element, state.checked?.pieces ?? {}));
  const { element, table, outputs } = node;
  const rows = table?.attributes.filter((row) => element.name !== "input" || row.name !== "name") ?? [];
  const fields = (chosen: Row[]) =>
    chosen.map((row) => <Field key={row.name} graph={graph} node={node} element={element} row={row} />);
  const isCommon = (row: Row) => row.common && row.name !== "mask" && row.name !== "seed";
  const values = rows.filter((row) => isValue(row) && !isCommon(row));
  const common = rows.filter((row) => isValue(row) && isCommon(row));
  const doc = table?.doc?.replaceAll("`", "") ?? "";
  return (
    <>
      <header>
        {element.name !== "output" && (
          <TextInput
            aria-label="id"
            value={node.id ?? ""}
            placeholder="no id"
            onCommit={(id) => renameNode(node, id.trim())}
          />
        )}
        <span className="muted">{table?.name ?? element.name}</span>
        {element.name === "use" && (
          <Tool icon={LogIn} label="Go into it" keys="Enter" onClick={() => void enter(node)} />
        )}
        <PinButton node={node} />
      </header>
      <PinNote node={node} />
      {doc === summaryOf(doc) ? (
        <p className="about">{doc}</p>
      ) : (
        <details className="about">
          <summary>{summaryOf(doc)}</summary>
          {doc.slice(summaryOf(doc).length)}
        </details>
      )}
      <ProblemList
        only={(each) =>
          each.key === node.key &&
          !(each.element === element && rows.some(({ name }) => name === each.attribute))
        }
      />
      {outputs.length > 1 && (
        <div className="outputs" role="group" aria-label="Output to show">
          {outputs.map(({ name, doc, types }, i) => (
            <button
              key={name}
              className={edgeClass(types)}
              title={doc}
              aria-pressed={port ? port === name : !i}
              onClick={() => select([node.key], i ? name : undefined)}
            >
              {name}
            </button>
          ))}
        </div>
      )}
      {fields(values.filter(({ role }) => role !== "input"))}
      {params.length > 0 && <h3>Its parameters</h3>}
      {params.map((param) => (
        <Param key={valueOf(param, "name")} graph={graph} param={param} />
      ))}
      {rows
        .filter(({ role }) => role === "elements")
        .map((row) => (
          <Children key={row.name} graph={graph} node={node} row={row} />
        ))}
      {values.some(({ role }) => role === "input") && <h3>Inputs</h3>}
      {fields(values.filter(({ role }) => role === "input"))}
      {common.length > 0 && (
        <details
          className="more"
          open={common.some(({ name }) => name !== "graph" && valueOf(element, name)) || undefined}
        >
          <summary>More</summary>
          {fields(common)}
        </details>
      )}
    </>
  );
}

export function Form() {
  const graph = useStore(currentGraph);
  const key = useStore((state) => state.selection.at(-1));
  const isLocked = useStore(
    (state) => !documentAt(state)?.isEditable || documentAt(state)?.text !== graph?.text,
  );
  const node = graph?.byKey.get(key ?? "");
  // A rename keeps the form, and so the focus.
  const formKey = node && `${node.element.name} ${graph?.nodes.indexOf(node)}`;
  return (
    graph && (
      <div className={`form ${isLocked ? "locked" : ""}`}>
        {node ? <NodeForm key={formKey} graph={graph} node={node} /> : <WorldForm graph={graph} />}
      </div>
    )
  );
}
