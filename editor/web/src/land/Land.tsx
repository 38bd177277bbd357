// The land, with its tools and what the cursor reads.
import {
  Eye,
  Footprints,
  Map as MapIcon,
  MapPin,
  Maximize,
  Navigation2,
  Pentagon,
  Rotate3d,
  Spline,
} from "lucide-react";
import { useEffect, useRef, useState, type PointerEvent } from "react";
import { finishSketch, leastPoints, startShape, togglePin } from "../actions";
import { shownPort } from "../engine/check";
import { problemsOf } from "../engine/problems";
import { referenceText, type Point } from "../model/graph";
import { roundedTo } from "../model/handles";
import { Tool } from "../shell/Tool";
import { get, set, useStore, type Sketch } from "../store";
import { dragCamera, placeUnder, pressKey, releaseKey, rounded, turnWheel } from "./controls";
import { Draped, Handles } from "./Handles";
import { paintFrom, Painting } from "./painting/Painting";
import { PaintTools } from "./painting/Tools";
import { covers, type Terrain } from "./terrain";
import { attach, camera, frameAll, moveCamera, setMode, useView } from "./viewer";

export function draw(shape: Sketch["shape"]): void {
  startShape(shape);
  document.querySelector<HTMLElement>(".land")?.focus();
}

function addPoint(at: Point | undefined): void {
  const { sketch } = get();
  const last = sketch?.points.at(-1);
  const isRepeated = at && last && Math.hypot(at.x - last.x, at.y - last.y) < 4 * camera.metersAPixel();
  if (sketch && at && !isRepeated) set({ sketch: { ...sketch, points: [...sketch.points, rounded(at)] } });
}

function Sketched({ terrain, sketch, cursor }: { terrain: Terrain; sketch: Sketch; cursor?: Point }) {
  const points = [...sketch.points, ...(cursor ? [cursor] : [])];
  return (
    <>
      {sketch.shape !== "places" && (
        <Draped
          terrain={terrain}
          points={sketch.shape === "outline" ? [...points, ...points.slice(0, 1)] : points}
        />
      )}
      {sketch.points.map((at, i) => {
        const pixel = camera.project(terrain, at);
        return pixel && <circle key={i} className="sketched" cx={pixel.x} cy={pixel.y} r={5} />;
      })}
    </>
  );
}

function Compass() {
  useView((view) => view.moves);
  return (
    <span className="compass" style={{ rotate: `${camera.mode === "map" ? 0 : -camera.heading}deg` }}>
      <Tool icon={Navigation2} label="Face north" onClick={() => moveCamera(() => (camera.heading = 0))} />
    </span>
  );
}

function Tools() {
  const shape = useStore((state) => state.sketch?.tool ?? state.sketch?.shape);
  return (
    <div className="land-tools">
      <div className="floating" role="toolbar" aria-label="View">
        <Tool
          icon={Rotate3d}
          label="Orbit"
          keys="1"
          isOn={camera.mode === "orbit"}
          onClick={() => setMode("orbit")}
        />
        <Tool
          icon={MapIcon}
          label="Map"
          keys="2"
          isOn={camera.mode === "map"}
          onClick={() => setMode("map")}
        />
        <Tool
          icon={Footprints}
          label="Walk"
          keys="3"
          isOn={camera.mode === "walk"}
          onClick={() => (setMode("walk"), document.querySelector<HTMLElement>(".land")?.focus())}
        />
        <Tool icon={Maximize} label="See all" keys="F" onClick={frameAll} />
        <Compass />
      </div>
      <div className="floating" role="toolbar" aria-label="Draw">
        <Tool
          icon={Spline}
          label="Line"
          keys="L"
          hasText
          isOn={shape === "line"}
          onClick={() => draw("line")}
        />
        <Tool
          icon={Pentagon}
          label="Outline"
          keys="O"
          hasText
          isOn={shape === "outline"}
          onClick={() => draw("outline")}
        />
        <Tool
          icon={MapPin}
          label="Places"
          keys="M"
          hasText
          isOn={shape === "places"}
          onClick={() => draw("places")}
        />
      </div>
      <PaintTools />
    </div>
  );
}

function Status() {
  const state = useStore();
  const isSharpening = useView((view) => view.isSharpening);
  const { shown } = shownPort(state);
  const { progress, picture, wanted, checked, pinned } = state;
  const error = problemsOf(state).find(({ severity }) => severity === "error");
  const isOld = !!picture && !state.isChecking && !progress && (!wanted || picture.look !== wanted.look);
  return (
    <>
      <div
        className="land-status floating"
        aria-busy={!!progress || !!isSharpening || state.isChecking || !checked}
      >
        {progress && (
          <span className="muted">
            {progress.node ? `${progress.node} ${Math.round(100 * progress.fraction)}%` : "working"}
          </span>
        )}
        {isOld && <span className="old">old picture</span>}
        <b>{shown ? referenceText(shown) : "Result"}</b>
        <Tool icon={Eye} label="Hold this view" keys="H" isOn={!!pinned} onClick={togglePin} />
      </div>
      {error && !state.sketch && (
        <button className="land-message floating error" onClick={() => set({ panel: "problems" })}>
          {error.message}
        </button>
      )}
    </>
  );
}

function Readout({ terrain, at }: { terrain: Terrain; at: Point }) {
  const step = Math.min(terrain.picture.look.grid.spacing / 2, 1);
  const relief = Math.min((terrain.high - terrain.low) / 1000 || 1, 0.1);
  const selected = terrain.selectedAt(at);
  return (
    <output className="land-readout floating">
      <span>
        x <b>{roundedTo(at.x, step)}</b>
      </span>
      <span>
        y <b>{roundedTo(at.y, step)}</b>
      </span>
      <span>
        height <b>{roundedTo(terrain.heightAt(at), relief)} m</b>
      </span>
      <span>
        slope <b>{Math.round(terrain.slopeAt(at))}°</b>
      </span>
      {selected !== undefined && (
        <span>
          value <b>{Number(selected.toPrecision(3))}</b>
        </span>
      )}
    </output>
  );
}

function SketchHint({ sketch }: { sketch: Sketch }) {
  return (
    <div className="land-message floating">
      Click on the land to add {sketch.shape === "places" ? "places" : "points"}.
      <button
        className="primary"
        disabled={sketch.points.length < leastPoints(sketch)}
        onClick={finishSketch}
      >
        Done <kbd>Enter</kbd>
      </button>
      <button onClick={() => set({ sketch: undefined })}>
        Cancel <kbd>Esc</kbd>
      </button>
    </div>
  );
}

export function Land() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { terrain, hasNoGraphics } = useView();
  const sketch = useStore((state) => state.sketch);
  const isPainting = useStore((state) => !!state.brush);
  const [cursor, setCursor] = useState<Point>();
  useEffect(() => void (canvas.current && attach(canvas.current)), []);
  const press = (event: PointerEvent) =>
    paintFrom(event) || dragCamera(event, () => addPoint(placeUnder(event)));
  const goTo = (at: Point | undefined) =>
    at && moveCamera((land) => Object.assign(camera, { target: at, level: land.surfaceAt(at) }));
  return (
    <section
      className={`land ${sketch ? "sketching" : ""} ${terrain ? "" : "empty"}`}
      aria-label="Land"
      tabIndex={0}
      onKeyUp={releaseKey}
      onBlur={() => releaseKey()}
      onKeyDown={(event) => (sketch && event.key === " " ? addPoint(camera.target) : pressKey(event))}
    >
      <canvas ref={canvas} />
      <svg
        className="over-land"
        onPointerDown={press}
        onWheel={turnWheel}
        onPointerMove={(event) => setCursor(placeUnder(event))}
        onPointerLeave={() => setCursor(undefined)}
        onDoubleClick={(event) => (sketch ? finishSketch() : isPainting || goTo(placeUnder(event)))}
        onContextMenu={(event) => event.preventDefault()}
      >
        {terrain &&
          (sketch ? (
            <Sketched terrain={terrain} sketch={sketch} cursor={cursor} />
          ) : isPainting ? (
            <Painting terrain={terrain} cursor={cursor} />
          ) : (
            <Handles terrain={terrain} />
          ))}
      </svg>
      {hasNoGraphics && <p className="land-note">This browser has no WebGL 2, which the 3D view needs.</p>}
      <Tools />
      <Status />
      {sketch && <SketchHint sketch={sketch} />}
      {!sketch && camera.mode === "walk" && (
        <div className="land-hint floating">
          Drag to look, W A S D to walk, Shift to run, double-click to go there
        </div>
      )}
      {terrain && cursor && covers(terrain.grid, cursor) && <Readout terrain={terrain} at={cursor} />}
    </section>
  );
}
