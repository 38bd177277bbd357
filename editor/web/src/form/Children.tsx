// A node's child elements, each a row that opens.
import { ArrowUp, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { edit } from "../actions";
import { factsAt } from "../engine/check";
import { problemsOf } from "../engine/problems";
import { addChild, swapElements } from "../model/adding";
import type { Graph, GraphNode } from "../model/graph";
import { removeElement, type Splice } from "../model/splice";
import type { Row } from "../model/tables";
import { valueOf } from "../model/xml";
import { Tool } from "../shell/Tool";
import { get, useStore } from "../store";
import { Field } from "./Field";

/** So many start shut. */
const MANY_CHILDREN = 3;
const MOST_LISTED = 100;

export function Children({ graph, node, row }: { graph: Graph; node: GraphNode; row: Row }) {
  const children = node.element.children.filter(({ name }) => name === row.name);
  const problems = useStore(problemsOf);
  // Which are open, in their order. This follows each gesture, so that a row stays as it was.
  const [opened, setOpened] = useState(() => children.map(() => children.length < MANY_CHILDREN));
  const open = children.map((_, i) => opened[i] ?? false);
  const hidden = Math.max(children.length - MOST_LISTED, 0);
  const change = (gesture: (now: Graph) => Splice[], after: boolean[]) => edit(gesture) && setOpened(after);
  return (
    <>
      <h3 title={row.doc}>
        {row.name}{" "}
        <Tool
          icon={Plus}
          label={`Add ${row.name}`}
          onClick={() => change(() => addChild(graph, node, row, factsAt(get())), [...open, true])}
        />
      </h3>
      {hidden > 0 && <p className="about">The first {hidden} are in the text.</p>}
      {children.slice(hidden).map((child, listed) => {
        const i = hidden + listed;
        const before = children[i - 1];
        const color = valueOf(child, "color") ?? "";
        const isWrong = problems.some(({ element }) => element === child);
        const toggle = (event: React.MouseEvent) => {
          event.preventDefault();
          if (!(event.target instanceof globalThis.Element && event.target.closest("button")))
            setOpened(open.map((each, k) => each !== (k === i)));
        };
        const swapped = open.map((each, k) => (k === i ? open[i - 1] : k === i - 1 ? open[i] : each) ?? each);
        return (
          <details key={i} className={`child ${isWrong ? "wrong" : ""}`} open={open[i] || isWrong}>
            <summary onClick={toggle}>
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
                  onClick={() => change(() => swapElements(graph, before, child), swapped)}
                />
              )}
              <Tool
                icon={Trash2}
                label={`Delete this ${row.name}`}
                onClick={() =>
                  change(
                    ({ text }) => [removeElement(text, child)],
                    open.filter((_, k) => k !== i),
                  )
                }
              />
            </summary>
            {(open[i] || isWrong) &&
              row.attributes?.map((each) => (
                <Field key={each.name} graph={graph} node={node} element={child} row={each} />
              ))}
          </details>
        );
      })}
    </>
  );
}
