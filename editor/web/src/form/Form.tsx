// The selected node's attributes; or else the world and the parameters.
import { ArrowUp, LogIn, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { edit, enter, renameNode, renameParameter, select, tell } from "../actions";
import { edgeClass } from "../canvas/NodeCard";
import { addChild, swapElements } from "../model/adding";
import { titleOf, type Graph, type GraphNode } from "../model/graph";
import { addParam, paramsUsedBy, rowOfParam } from "../model/params";
import { insertChild, removeElement } from "../model/splice";
import { summaryOf, type Row } from "../model/tables";
import { valueOf, type Element } from "../model/xml";
import { ProblemList } from "../shell/Problems";
import { Tool } from "../shell/Tool";
import { currentGraph, documentAt, useStore } from "../store";
import { TextInput } from "./controls";
import { Field } from "./Field";

const MOST_FOUND = 40;

function isValue({ role, name }: Row): boolean {
  return role !== "output" && role !== "elements" && name !== "id";
}

function Param({ graph, param, isDeclared }: { graph: Graph; param: Element; isDeclared?: boolean }) {
  const name = valueOf(param, "name") ?? "";
  const rows = useStore((state) => state.tables.keywords.get("param")?.attributes);
  const defined = useStore((state) => (state.trail.length === 1 ? state.start?.defines[name] : undefined));
  const fixed = defined === undefined ? undefined : { value: defined, why: "Set by -D on the command line." };
  return (
    <>
      <Field graph={graph} element={param} row={rowOfParam(param)} label={name} fixed={fixed} />
      {isDeclared && (
        <details className="declaration">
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
            ?.filter((row) => row.name !== "name" && row.name !== "default")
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

function WorldForm({ graph }: { graph: Graph }) {
  const { tables, start, trail } = useStore();
  const { world } = graph;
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
            tables.keywords
              .get("world")
              ?.attributes.map((row) => (
                <Field key={row.name} graph={graph} element={world} row={row} fixed={fixedBy(row.name)} />
              ))}
        </>
      )}
      <Finder graph={graph} />
    </>
  );
}

function Children({ graph, node, row }: { graph: Graph; node: GraphNode; row: Row }) {
  const children = node.element.children.filter(({ name }) => name === row.name);
  return (
    <>
      <h3 title={row.doc}>
        {row.name}{" "}
        <Tool icon={Plus} label={`Add ${row.name}`} onClick={() => edit(() => addChild(graph, node, row))} />
      </h3>
      {children.map((child, i) => {
        const before = children[i - 1];
        const color = valueOf(child, "color") ?? "";
        return (
          <details key={i} className="child" open={children.length < 3 || undefined}>
            <summary>
              {/^#[\da-f]+$/i.test(color) && <i style={{ background: color }} />}
              <span>
                {child.attributes
                  .filter(({ name }) => name !== "color")
                  .map(({ name, value }, k) => (k ? `${name} ${value}` : value))
                  .join(" · ")}
              </span>
              {before && (
                <Tool
                  icon={ArrowUp}
                  label="Move up"
                  onClick={() => edit(() => swapElements(graph, before, child))}
                />
              )}
              <Tool
                icon={Trash2}
                label={`Delete this ${row.name}`}
                onClick={() => edit(({ text }) => [removeElement(text, child)])}
              />
            </summary>
            {row.attributes?.map((each) => (
              <Field key={each.name} graph={graph} node={node} element={child} row={each} />
            ))}
          </details>
        );
      })}
    </>
  );
}

function NodeForm({ graph, node }: { graph: Graph; node: GraphNode }) {
  const port = useStore((state) => state.port);
  const pieces = useStore((state) => state.checked?.pieces);
  const { element, table, outputs } = node;
  const rows = table?.attributes.filter((row) => element.name !== "input" || row.name !== "name") ?? [];
  const fields = (chosen: Row[]) =>
    chosen.map((row) => <Field key={row.name} graph={graph} node={node} element={element} row={row} />);
  const isCommon = (row: Row) => row.common && row.name !== "mask" && row.name !== "seed";
  const values = rows.filter((row) => isValue(row) && !isCommon(row));
  const common = rows.filter((row) => isValue(row) && isCommon(row));
  const params = paramsUsedBy(graph, element, pieces ?? {});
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
      </header>
      {doc === summaryOf(doc) ? (
        <p className="about">{doc}</p>
      ) : (
        <details className="about">
          <summary>{summaryOf(doc)}</summary>
          {doc.slice(summaryOf(doc).length)}
        </details>
      )}
      <ProblemList
        only={({ key, attribute }) => key === node.key && !rows.some(({ name }) => name === attribute)}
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
