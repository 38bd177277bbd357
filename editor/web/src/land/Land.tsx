// The land, with its tools and what the cursor reads.
import { Eye, Footprints, Map as MapIcon, MapPin, Maximize, Pentagon, Rotate3d, Spline } from "lucide-react";
import { memo, useState, type KeyboardEvent, type PointerEvent } from "react";
import { toggleHold } from "../actions";
import { finishSketch, leastPoints, startShape } from "../additions";
import { shownPort } from "../engine/check";
import { problemsOf } from "../engine/problems";
import { referenceText, type Point } from "../model/graph";
import { roundedTo } from "../model/handles";
import { Tool } from "../shell/Tool";
import { get, set, usePicked, useStore, type Sketch } from "../store";
import type { Terrain } from "../viewer";
import { Compass, Scale } from "./Bearings";
import { onLand, rounded } from "./controls";
import { Draped } from "./Draped";
import { Handles } from "./Handles";
import { paintFrom, Painting } from "./painting/Painting";
import { PaintTools } from "./painting/Tools";
import { camera, useView, viewer } from "./viewer";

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

/** The land is rendered whenever the pointer moves or windows come. */
const Tools = memo(function Tools() {
  const mode = useView(() => camera.mode);
  const shape = useStore((state) => state.sketch?.tool ?? state.sketch?.shape);
  return (
    <div className="land-tools">
      <div className="floating" role="toolbar" aria-label="View">
        <Tool
          icon={Rotate3d}
          label="Orbit"
          keys="1"
          isOn={mode === "orbit"}
          onClick={() => viewer.setMode("orbit")}
        />
        <Tool
          icon={MapIcon}
          label="Map"
          keys="2"
          isOn={mode === "map"}
          onClick={() => viewer.setMode("map")}
        />
        <Tool
          icon={Footprints}
          label="Walk"
          keys="3"
          isOn={mode === "walk"}
          onClick={onLand(() => viewer.setMode("walk"))}
        />
        <Tool icon={Maximize} label="See all" keys="F" onClick={() => viewer.frameAll()} />
        <Compass />
      </div>
      <div className="floating" role="toolbar" aria-label="Draw">
        <Tool
          icon={Spline}
          label="Line"
          keys="L"
          hasText
          isOn={shape === "line"}
          onClick={onLand(() => startShape("line"))}
        />
        <Tool
          icon={Pentagon}
          label="Outline"
          keys="O"
          hasText
          isOn={shape === "outline"}
          onClick={onLand(() => startShape("outline"))}
        />
        <Tool
          icon={MapPin}
          label="Places"
          keys="M"
          hasText
          isOn={shape === "places"}
          onClick={onLand(() => startShape("places"))}
        />
      </div>
      <PaintTools />
    </div>
  );
});

function Status() {
  const isSharpening = useView((view) => view.isSharpening);
  const { title, progress, isBusy, isOld, isHeld, error } = usePicked((state) => {
    const { progress, picture, wanted, checked, isChecking } = state;
    const { shown } = shownPort(state);
    return {
      title: shown ? referenceText(shown) : "Result",
      progress,
      isBusy: !!progress || isChecking || !checked,
      isOld: !!picture && !isChecking && !progress && picture !== wanted?.look,
      isHeld: !!state.held,
      error: !state.sketch && problemsOf(state).find(({ severity }) => severity === "error")?.message,
    };
  });
  return (
    <>
      <div className="land-status floating" aria-busy={isBusy || !!isSharpening}>
        {progress && (
          <span className="muted">
            {progress.node ? `${progress.node} ${Math.round(100 * progress.fraction)}%` : "working"}
          </span>
        )}
        {isOld && <span className="old">old picture</span>}
        <b>{title}</b>
        <Tool icon={Eye} label="Hold this view" keys="H" isOn={isHeld} onClick={toggleHold} />
      </div>
      {error && (
        <button className="land-message floating error" onClick={() => set({ panel: "problems" })}>
          {error}
        </button>
      )}
    </>
  );
}

function Readout({ terrain, at }: { terrain: Terrain; at: Point }) {
  const step = Math.min(terrain.grid.spacing / 2, 1);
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
        height{" "}
        <b>
          {terrain.spacingAt(at) > terrain.grid.spacing && "≈"}
          {roundedTo(terrain.heightAt(at), relief)} m
        </b>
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

function holdCanvas(holder: HTMLElement | null): void {
  holder?.replaceChildren(viewer.canvas);
}

export function Land() {
  const { terrain } = useView();
  const { controls } = viewer;
  const sketch = useStore((state) => state.sketch);
  const isPainting = useStore((state) => !!state.brush);
  const [cursor, setCursor] = useState<Point>();
  const press = (event: PointerEvent) =>
    paintFrom(event) || controls.press(event.nativeEvent, () => addPoint(viewer.placeUnder(event)));
  const point = (at?: Point) => setCursor((viewer.landscape.focus = at));
  const pressKey = (event: KeyboardEvent) => {
    if (sketch && event.key === " ") return addPoint(camera.target);
    if (!controls.pressKey(event.nativeEvent)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (
    <section
      className={`land ${sketch ? "sketching" : ""} ${terrain ? "" : "empty"}`}
      aria-label="Land"
      tabIndex={0}
      onKeyUp={(event) => controls.releaseKey(event.nativeEvent)}
      onBlur={() => controls.releaseKey()}
      onKeyDown={pressKey}
    >
      <div className="land-canvas" ref={holdCanvas} />
      <svg
        className="over-land"
        onPointerDown={press}
        onWheel={(event) => controls.turnWheel(event.nativeEvent)}
        onPointerMove={(event) => point(viewer.placeUnder(event))}
        onPointerLeave={() => point()}
        onDoubleClick={(event) =>
          sketch ? finishSketch() : isPainting || viewer.goTo(viewer.placeUnder(event))
        }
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
      {!viewer.renderer && <p className="land-note">This browser has no WebGL 2, which the 3D view needs.</p>}
      <Tools />
      <Status />
      {sketch && <SketchHint sketch={sketch} />}
      {!sketch && camera.mode === "walk" && (
        <div className="land-hint floating">
          Drag to look, W A S D to walk, E and Q to rise and sink, Shift to run
        </div>
      )}
      {terrain && cursor && terrain.covers(cursor) && <Readout terrain={terrain} at={cursor} />}
      {terrain && <Scale />}
    </section>
  );
}
