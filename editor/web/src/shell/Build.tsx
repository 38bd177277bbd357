import { addChosen, offeredTables, resultSite } from "../additions";
import { build, cancelBuild } from "../engine/build";
import { isWriter, titleOf } from "../model/graph";
import { summaryOf } from "../model/tables";
import { currentGraph, useStore } from "../store";
import { ProblemList } from "./Problems";

const MOST_LISTED = 500;

export function sizeText(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 3);
  return `${Number((bytes / 1024 ** power).toPrecision(3))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

export function Build() {
  const state = useStore();
  const { progress, built, error, isOld, seconds = 0 } = state.build ?? {};
  const writers = currentGraph(state)?.nodes.filter(isWriter) ?? [];
  const offered = offeredTables(state).filter(
    ({ attributes: rows }) =>
      !rows.some(({ role }) => role === "output") && rows.some(({ role }) => role === "input"),
  );
  return (
    <div className="form build">
      <p className="about">
        {writers.length
          ? `Runs ${writers.map(titleOf).join(", ")} into `
          : "This graph has no writer yet. Files go to "}
        <code>{state.start?.output}</code>
      </p>
      {progress ? (
        <div className="running">
          <progress value={progress.fraction} />
          <span className="muted">{progress.node}</span>
          <button className="framed" onClick={cancelBuild}>
            Cancel
          </button>
        </div>
      ) : (
        <button className="primary wide" onClick={() => void build()}>
          {built ? "Build again" : "Build now"}
        </button>
      )}
      {error && <p role="alert">{error}</p>}
      {error && <ProblemList />}
      {built && (
        <>
          <h3 role="status">
            {built.files.length} {built.files.length === 1 ? "file" : "files"} in {seconds.toFixed(1)} s{" "}
            {isOld && <span className="old">before your last change</span>}
          </h3>
          <ul className="files">
            {built.files.slice(0, MOST_LISTED).map(({ name, size }) => (
              <li key={name}>
                <span>{name}</span>
                <small>{sizeText(size)}</small>
              </li>
            ))}
            {built.files.length > MOST_LISTED && <li>and {built.files.length - MOST_LISTED} more</li>}
          </ul>
          {built.diagnostics.map(({ message }, i) => (
            <p key={i} className="note">
              {message}
            </p>
          ))}
        </>
      )}
      <h3>Add a writer of the result</h3>
      {offered.map((table) => (
        <button key={table.name} className="offer" onClick={() => addChosen(table, resultSite())}>
          <b>{table.name}</b>
          <span>{summaryOf(table.doc)}</span>
        </button>
      ))}
    </div>
  );
}
