// The compass and the scale.
import { Navigation2 } from "lucide-react";
import { Tool } from "../shell/Tool";
import { camera, useView, viewer } from "./viewer";

const LONGEST_BAR_PIXELS = 110;

export function Compass() {
  useView((view) => view.moves);
  return (
    <span className="compass" style={{ rotate: `${camera.mode === "map" ? 0 : -camera.heading}deg` }}>
      <Tool
        icon={Navigation2}
        label="Face north"
        onClick={() => viewer.moveCamera(() => (camera.heading = 0))}
      />
    </span>
  );
}

function lengthText(meters: number): string {
  return meters < 1000
    ? `${Number(meters.toPrecision(2))} m`
    : `${Number((meters / 1000).toPrecision(2))} km`;
}

/** True across the middle of the view. A walker's has no one scale, so it tells the eye's height. */
export function Scale() {
  useView((view) => view.moves);
  const most = LONGEST_BAR_PIXELS * camera.metersAPixel();
  const unit = 10 ** Math.floor(Math.log10(most));
  const meters = unit * ([5, 2].find((times) => times * unit <= most) ?? 1);
  return camera.mode === "walk" ? (
    <div className="land-scale floating">{lengthText(camera.eyeHeight)} above the ground</div>
  ) : (
    <div className="land-scale floating" role="img" aria-label={`Scale of ${lengthText(meters)}`}>
      {lengthText(meters)}
      <span style={{ width: meters / camera.metersAPixel() }} />
    </div>
  );
}
