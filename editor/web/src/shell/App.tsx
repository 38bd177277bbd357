// The window: the land over the canvas, and a panel beside both.
import { useEffect, useRef, useState, type ComponentType } from "react";
import { Canvas } from "../canvas/Canvas";
import { problemsOf } from "../engine/problems";
import { Form } from "../form/Form";
import { follow } from "../viewer";
import { Land } from "../land/Land";
import { documentAt, isUnsaved, nameOf, set, usePicked, useStore, type Panel, type State } from "../store";
import { scrollToSelection, view } from "../text/editor";
import { Banners, Bar } from "./Bar";
import { Build } from "./Build";
import { Ask, Choose, Inquire } from "./Dialog";
import { Gallery } from "./Gallery";
import { Keys } from "./keys";
import { Problems } from "./Problems";
import { Search } from "./Search";

const NOTICE_MS = 5000;
const LEAST_PANEL_PIXELS = 120;

function Text() {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    holder.current?.append(view.dom);
    if (view.state.selection.main.empty) scrollToSelection();
  }, []);
  return <div className="text" ref={holder} />;
}

const PANELS = { form: Form, text: Text, problems: Problems, build: Build };

function Side({ panel }: { panel: Panel }) {
  const problems = useStore(problemsOf);
  const Shown = PANELS[panel];
  return (
    <aside className="side">
      <div role="tablist">
        {(Object.keys(PANELS) as Panel[]).map((name) => (
          <button key={name} role="tab" aria-selected={name === panel} onClick={() => set({ panel: name })}>
            {name}
            {name === "problems" && problems.length > 0 && (
              <b className={problems.some(({ severity }) => severity === "error") ? "error" : "warning"}>
                {problems.length}
              </b>
            )}
          </button>
        ))}
      </div>
      <Shown />
    </aside>
  );
}

/** A size in pixels that the browser remembers. */
function useSize(name: string, usual: number): [number, (size: number) => void] {
  const [size, setSize] = useState(Number(localStorage.getItem(name)) || usual);
  const resize = (wish: number) => {
    const allowed = Math.max(wish, LEAST_PANEL_PIXELS);
    setSize(allowed);
    localStorage.setItem(name, String(allowed));
  };
  return [size, resize];
}

function Workspace({ Extras }: { Extras?: ComponentType }) {
  const panel = useStore((state) => state.panel);
  const isCovered = useStore((state) => state.showsGallery);
  const [canvasHeight, setCanvasHeight] = useSize("canvas height", Math.round(innerHeight * 0.3));
  const [formWidth, textWidth] = [
    useSize("form width", 320),
    useSize("text width", Math.round(innerWidth * 0.42)),
  ];
  const [sideWidth, setSideWidth] = panel === "text" ? textWidth : formWidth;
  return (
    <div className="window" inert={isCovered}>
      <Bar>{Extras && <Extras />}</Bar>
      <Banners />
      <main
        style={{
          gridTemplate: `minmax(0, 1fr) 0 min(${canvasHeight}px, 75%) / minmax(0, 1fr) 0 min(${sideWidth}px, 70%)`,
        }}
      >
        <Land />
        <div
          className="divider across"
          onPointerDown={(press) => follow(press, ({ clientY }) => setCanvasHeight(innerHeight - clientY))}
        />
        <Canvas />
        <div
          className="divider down"
          onPointerDown={(press) => follow(press, ({ clientX }) => setSideWidth(innerWidth - clientX))}
        />
        <Side panel={panel} />
      </main>
    </div>
  );
}

function Notice() {
  const notice = useStore((state) => state.notice);
  useEffect(() => {
    if (!notice || notice.lasts) return;
    const timer = setTimeout(() => set({ notice: undefined }), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return <div role="status">{notice && <p className="notice">{notice.text}</p>}</div>;
}

function titleOf(state: State): string {
  const root = documentAt(state, 0);
  return root ? `${isUnsaved(root) ? "• " : ""}${nameOf(root.path)} – orograph` : "orograph";
}

function Overlays() {
  const title = useStore(titleOf);
  const [showsGallery, search, choice, question, inquiry, showsKeys] = usePicked(
    (now) => [now.showsGallery, now.search, now.choice, now.question, now.inquiry, now.showsKeys] as const,
  );
  return (
    <>
      <title>{title}</title>
      {showsGallery && <Gallery />}
      {search && <Search {...search} />}
      {choice && <Choose {...choice} />}
      {question && <Ask {...question} />}
      {inquiry && <Inquire key={inquiry.message} {...inquiry} />}
      {showsKeys && <Keys />}
    </>
  );
}

export function App({ Extras }: { Extras?: ComponentType }) {
  const hasGraph = useStore((state) => state.trail.length > 0);
  return (
    <>
      {hasGraph && <Workspace Extras={Extras} />}
      <Overlays />
      <Notice />
    </>
  );
}
