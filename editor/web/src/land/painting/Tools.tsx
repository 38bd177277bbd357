// The tools that paint and lay roads, and the brush's settings.
import { Network, Paintbrush, Route } from "lucide-react";
import { select } from "../../actions";
import { startNetwork, startRoad } from "../../additions";
import { referenceText } from "../../model/graph";
import { firstEroder, groundGivenTo, paintedPort, type Brush, type Stage } from "../../model/painting";
import { Tool } from "../../shell/Tool";
import { currentGraph, useStore } from "../../store";
import { onLand } from "../controls";
import { aimOf, changeBrush, LEAST_RADIUS, modeOf, modesOf, MOST_RADIUS, togglePainting } from "./brush";

const STAGES: Record<Stage, string> = {
  after: "After erosion",
  worn: "Worn in",
  before: "Before erosion",
};

interface RangeProps {
  label: string;
  keys: string;
  shown: string;
  share: number;
  onChange: (share: number) => void;
}

function Range({ label, keys, shown, share, onChange }: RangeProps) {
  return (
    <label title={`${label} (${keys})`}>
      {label}
      <input
        type="range"
        aria-label={label}
        aria-valuetext={shown}
        min={0}
        max={1}
        step={0.01}
        value={share}
        style={{ backgroundSize: `${100 * share}% 3px, 100% 3px` }}
        onKeyDown={(event) => event.key.startsWith("Arrow") && event.stopPropagation()}
        onChange={({ target }) => onChange(Number(target.value))}
      />
      <output>{shown}</output>
    </label>
  );
}

function Target({ stage }: Brush) {
  const state = useStore();
  const [graph, aim] = [currentGraph(state), aimOf(state)];
  const port = graph && paintedPort(graph, aim);
  if (port)
    return (
      <div className="floating">
        <label>
          On <b>{referenceText(port)}</b>
        </label>
        <button onClick={onLand(() => select([]))}>Land instead</button>
      </div>
    );
  const eroder = graph && firstEroder(graph, aim);
  return (
    eroder && (
      <div className="floating">
        <select
          aria-label="Where strokes go"
          value={stage}
          onChange={({ target }) => onLand(() => changeBrush({ stage: target.value as Stage }))()}
        >
          {Object.entries(STAGES).map(([value, text]) => (
            <option key={value} value={value} disabled={value === "before" && !groundGivenTo(eroder)}>
              {text}
            </option>
          ))}
        </select>
      </div>
    )
  );
}

function Settings(brush: Brush) {
  const [modes, chosen] = [useStore(modesOf), useStore(modeOf)];
  const octaves = Math.log2(MOST_RADIUS / LEAST_RADIUS);
  return (
    <div className="brush-tools">
      <div className="floating" role="toolbar" aria-label="Stroke">
        {modes.map((mode) => (
          <button key={mode} aria-pressed={mode === chosen} onClick={onLand(() => changeBrush({ mode }))}>
            {mode}
          </button>
        ))}
      </div>
      <div className="floating">
        <Range
          label="Size"
          keys="[ and ]"
          shown={`${brush.radius} m`}
          share={Math.log2(brush.radius / LEAST_RADIUS) / octaves}
          onChange={(share) => changeBrush({ radius: LEAST_RADIUS * 2 ** (share * octaves) })}
        />
        <Range
          label="Strength"
          keys="{ and }"
          shown={`${Math.round(100 * brush.strength)}%`}
          share={brush.strength}
          onChange={(strength) => changeBrush({ strength })}
        />
      </div>
      <Target {...brush} />
    </div>
  );
}

export function PaintTools() {
  const tool = useStore((state) => state.sketch?.tool);
  const brush = useStore((state) => state.brush);
  return (
    <>
      <div className="floating" role="toolbar" aria-label="Shape">
        <Tool icon={Route} label="Road" keys="R" hasText isOn={tool === "road"} onClick={onLand(startRoad)} />
        <Tool
          icon={Network}
          label="Network"
          keys="T"
          hasText
          isOn={tool === "network"}
          onClick={onLand(startNetwork)}
        />
        <Tool
          icon={Paintbrush}
          label="Paint"
          keys="P"
          hasText
          isOn={!!brush}
          onClick={onLand(togglePainting)}
        />
      </div>
      {brush && <Settings {...brush} />}
    </>
  );
}
