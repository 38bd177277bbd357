import { select } from "../actions";
import { problemsOf, type Problem } from "../engine/problems";
import { get, set, useStore } from "../store";
import { reveal } from "../text/editor";

function show({ key, span }: Problem): void {
  if (key) select([key]);
  if (key && get().panel !== "form") set({ panel: "form" });
  else if (span) reveal(span);
}

export function ProblemList({ only = () => true }: { only?: (problem: Problem) => boolean }) {
  const problems = useStore(problemsOf).filter(only);
  return problems.map((problem, i) => (
    <div key={i} className={`problem ${problem.severity}`}>
      <button onClick={() => show(problem)}>
        {problem.message} <small>{problem.where}</small>
      </button>
      {problem.isCrash && (
        <button className="framed" onClick={() => set({ crashes: {}, epoch: get().epoch + 1 })}>
          Try again
        </button>
      )}
    </div>
  ));
}

export function Problems() {
  const hasNone = useStore((state) => !problemsOf(state).length);
  return <div className="form">{hasNone ? <p className="about">No problems.</p> : <ProblemList />}</div>;
}
