// Where the land is seen from: around a place, from straight above, or from eye level.
import { Box3, MathUtils, PerspectiveCamera, Raycaster, Vector2, Vector3 } from "three";
import type { Point } from "../model/graph";
import type { Grid } from "../model/look";
import { floorOf, SEA_REACH } from "./surface";
import type { Terrain } from "./terrain";

export type Mode = "orbit" | "map" | "walk";

/** A map has so narrow a view that heights hardly shift things. */
const FIELD_DEGREES: Record<Mode, number> = { orbit: 32, map: 4, walk: 58 };
const FRAMING_ROUNDS = 8;
const FRAMING_CELLS = 24;
/** How much of the view a block fills, and an island. */
const FILLED_SHARE = 0.94;
const ISLAND_SHARE = 0.82;
const SIGHT_STEPS = 16;
const EYE_METERS = 1.7;
const FOCUS_SAMPLES = 769;
/** Samples are interpolated so much finer at most, to keep near ground and lines smooth. */
const MOST_ENLARGEMENT = 4;

export class Camera {
  mode: Mode = "orbit";
  /** What is looked at, or where the walker stands. */
  target: Point = { x: 0, y: 0 };
  level = 0;
  /** Meters from the top of the view to its bottom, at the target. */
  span = 1;
  heading = 30;
  tilt = 30;
  /** The walker's tilt. */
  pitch = 0;
  isZoomed = false;
  readonly lens = new PerspectiveCamera();
  readonly pixels = new Vector2(1, 1);

  /** Fits a block into the view, or the land of an island. */
  frame(terrain: Terrain): void {
    const { grid, width, depth, size, isIsland } = terrain;
    if (this.mode === "walk") this.mode = "orbit";
    this.target = { x: grid.x + width / 2, y: grid.y + depth / 2 };
    this.level = terrain.sea ?? terrain.low;
    this.span = size;
    this.isZoomed = false;
    const lattice = Array.from({ length: (FRAMING_CELLS + 1) ** 2 }, (_, i) =>
      terrain.inScene({
        x: grid.x + (width * (i % (FRAMING_CELLS + 1))) / FRAMING_CELLS,
        y: grid.y + (depth * Math.floor(i / (FRAMING_CELLS + 1))) / FRAMING_CELLS,
      }),
    );
    const land = isIsland && this.mode === "orbit" ? lattice.filter(({ y }) => y > this.level) : [];
    const marks =
      land.length > FRAMING_CELLS
        ? land
        : [...lattice, ...lattice.map((each) => each.clone().setY(floorOf(terrain)))];
    const filled = marks === land ? ISLAND_SHARE : FILLED_SHARE;
    for (let round = 0; round < FRAMING_ROUNDS; round++) {
      this.update(terrain);
      const { min, max } = new Box3().setFromPoints(marks.map((each) => each.clone().project(this.lens)));
      if (this.mode === "orbit")
        this.level += ((min.y + max.y) / 4) * this.span * Math.cos(MathUtils.degToRad(this.tilt));
      this.span *= MathUtils.clamp(Math.max(-min.x, max.x, (max.y - min.y) / 2) / filled, 0.5, 2) ** 0.7;
    }
  }

  turn(right: number, down: number): void {
    if (this.mode === "map") return;
    this.heading += right;
    if (this.mode === "walk") this.pitch = MathUtils.clamp(this.pitch + down, -80, 80);
    else this.tilt = MathUtils.clamp(this.tilt + down, 3, 89);
  }

  /** In meters, as the view is turned. */
  move(right: number, ahead: number): void {
    const angle = this.mode === "map" ? 0 : MathUtils.degToRad(this.heading);
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    this.target = {
      x: this.target.x + right * cos + ahead * sin,
      y: this.target.y + right * sin - ahead * cos,
    };
  }

  /** Keeps the place `at` where it is on the screen. */
  zoom(terrain: Terrain, wish: number, at: Point = this.target): void {
    const least = terrain.picture.look.grid.spacing * 4;
    const factor = MathUtils.clamp(this.span * wish, least, terrain.size * 4) / this.span;
    const toward = (from: number, to: number) => MathUtils.lerp(to, from, factor);
    this.span *= factor;
    this.isZoomed = true;
    this.target = { x: toward(this.target.x, at.x), y: toward(this.target.y, at.y) };
    if (factor < 1) this.level = toward(this.level, terrain.surfaceAt(at));
  }

  /** Places the lens, above the ground. */
  update(terrain: Terrain): void {
    const { lens, mode } = this;
    const { grid, width, depth, size } = terrain;
    this.target = {
      x: MathUtils.clamp(this.target.x, grid.x, grid.x + width),
      y: MathUtils.clamp(this.target.y, grid.y, grid.y + depth),
    };
    const [heading, tilt] =
      mode === "map" ? [0, 90] : [this.heading, mode === "walk" ? this.pitch : this.tilt];
    lens.fov = FIELD_DEGREES[mode];
    lens.aspect = this.pixels.x / this.pixels.y;
    lens.rotation.set(-MathUtils.degToRad(tilt), -MathUtils.degToRad(heading), 0, "YXZ");
    const distance = mode === "walk" ? 0 : this.span / 2 / Math.tan(MathUtils.degToRad(lens.fov / 2));
    lens.position.copy(terrain.inScene(this.target).setY(mode === "walk" ? -Number.MAX_VALUE : this.level));
    lens.position.addScaledVector(new Vector3(0, 0, 1).applyEuler(lens.rotation), distance);
    lens.position.y = Math.max(
      lens.position.y,
      terrain.surfaceAt(terrain.onMap(lens.position)) + EYE_METERS + distance / 30,
    );
    lens.near = Math.max(distance / 60, 0.4);
    lens.far = distance + 1.5 * SEA_REACH * size;
    lens.updateProjectionMatrix();
    lens.updateMatrixWorld();
  }

  /** The samples worth having around the target, if they are finer than the picture's mesh. */
  focus({ picture, size }: Terrain): Grid | undefined {
    const own = picture.look.grid;
    const wanted =
      this.mode === "walk"
        ? own.spacing / 2
        : (this.span * 2.2 * Math.max(this.lens.aspect / 2, 1)) / FOCUS_SAMPLES;
    const spacing =
      own.spacing * Math.max(2 ** Math.round(Math.log2(wanted / own.spacing)), 1 / MOST_ENLARGEMENT);
    if (spacing * (FOCUS_SAMPLES - 1) > size * 0.8) return undefined;
    // It moves in jumps, so that small moves of the camera read nothing.
    const jump = 64 * spacing;
    const corner = (center: number, origin: number) =>
      origin + Math.round((center - origin) / jump) * jump - ((FOCUS_SAMPLES - 1) / 2) * spacing;
    return {
      width: FOCUS_SAMPLES,
      height: FOCUS_SAMPLES,
      spacing,
      x: corner(this.target.x, own.x),
      y: corner(this.target.y, own.y),
    };
  }

  /** The place under a pixel. */
  pick(terrain: Terrain, { x, y }: Point): Point | undefined {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / this.pixels.x - 1, 1 - (2 * y) / this.pixels.y), this.lens);
    return terrain.hit(caster.ray);
  }

  /** Whether a hill stands before a place. */
  isHidden(terrain: Terrain, at: Point): boolean {
    const from = terrain.inScene(at);
    const reach = Math.min((terrain.high - from.y) / Math.max(this.lens.position.y - from.y, 1e-9), 1);
    return Array.from({ length: SIGHT_STEPS }, (_, i) =>
      from.clone().lerp(this.lens.position, (reach * (i + 1)) / SIGHT_STEPS),
    ).some((each) => each.y + this.metersAPixel() < terrain.surfaceAt(terrain.onMap(each)));
  }

  /** The pixel of a place, unless that lies behind the camera. */
  project(terrain: Terrain, at: Point): Point | undefined {
    const { x, y, z } = terrain.inScene(at).project(this.lens);
    return Math.abs(z) < 1
      ? { x: ((x + 1) / 2) * this.pixels.x, y: ((1 - y) / 2) * this.pixels.y }
      : undefined;
  }

  metersAPixel(): number {
    return this.mode === "walk" ? 1 : this.span / this.pixels.y;
  }
}
