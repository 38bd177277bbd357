// Where the land is seen from: around a place, from straight above, or from eye level.
import { Box3, MathUtils, PerspectiveCamera, Raycaster, Vector2, Vector3 } from "three";
import { floorOf } from "./shading";
import type { Point } from "./source";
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
/** An endless world is first seen at least so wide, and never wider than so, in meters. */
const ENDLESS_SPANS = [8000, 3e6] as const;
/** As good as endless, and no less precise than a near limit would be. */
const FAR_METERS = 1e10;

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
  /** The walker's, above the ground. With more the walker flies. */
  eyeHeight = EYE_METERS;
  /** From the lens to the target. */
  distance = 0;
  isZoomed = false;
  readonly lens = new PerspectiveCamera();
  readonly pixels = new Vector2(1, 1);

  /** Fits a block into the view, or the land of an island, or what lies around an endless world's origin. */
  frame(terrain: Terrain): void {
    const { grid, width, depth, size, isIsland } = terrain;
    if (this.mode === "walk") this.mode = "orbit";
    this.target = { x: grid.x + width / 2, y: grid.y + depth / 2 };
    this.level = terrain.sea ?? terrain.low;
    this.span = size;
    this.isZoomed = false;
    if (terrain.isEndless) {
      this.level = terrain.surfaceAt(this.target);
      this.span = Math.max(size, ENDLESS_SPANS[0]);
      return;
    }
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
        : [...lattice, ...lattice.map((each) => each.clone().setY(floorOf(terrain, terrain)))];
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

  /** Multiplies the walker's height above the ground. */
  climb(factor: number): void {
    this.eyeHeight = MathUtils.clamp(this.eyeHeight * factor, EYE_METERS, ENDLESS_SPANS[1]);
  }

  /** Keeps the place `at` where it is on the screen. */
  zoom(terrain: Terrain, wish: number, at: Point = this.target): void {
    const most = terrain.isEndless ? ENDLESS_SPANS[1] : terrain.size * 4;
    const factor = MathUtils.clamp(this.span * wish, terrain.grid.spacing * 4, most) / this.span;
    const toward = (from: number, to: number) => MathUtils.lerp(to, from, factor);
    this.span *= factor;
    this.isZoomed = true;
    this.target = { x: toward(this.target.x, at.x), y: toward(this.target.y, at.y) };
    if (factor < 1) this.level = toward(this.level, terrain.surfaceAt(at));
  }

  /** Places the lens, above the ground. */
  update(terrain: Terrain): void {
    const { lens, mode } = this;
    this.target = terrain.nearest(this.target);
    const [heading, tilt] =
      mode === "map" ? [0, 90] : [this.heading, mode === "walk" ? this.pitch : this.tilt];
    lens.fov = FIELD_DEGREES[mode];
    lens.aspect = this.pixels.x / this.pixels.y;
    lens.rotation.set(-MathUtils.degToRad(tilt), -MathUtils.degToRad(heading), 0, "YXZ");
    const distance = mode === "walk" ? 0 : this.span / 2 / Math.tan(MathUtils.degToRad(lens.fov / 2));
    lens.position.copy(terrain.inScene(this.target).setY(mode === "walk" ? -Number.MAX_VALUE : this.level));
    lens.position.addScaledVector(new Vector3(0, 0, 1).applyEuler(lens.rotation), distance);
    const clearance = mode === "walk" ? this.eyeHeight : EYE_METERS + distance / 30;
    lens.position.y = Math.max(
      lens.position.y,
      terrain.surfaceAt({ x: lens.position.x, y: lens.position.z }) + clearance,
    );
    this.distance = distance;
    lens.near = Math.max(distance / 60, mode === "walk" ? this.eyeHeight / 8 : 0, 0.4);
    lens.far = FAR_METERS;
    lens.updateProjectionMatrix();
    lens.updateMatrixWorld();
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
    ).some((each) => each.y + this.metersAPixel() < terrain.surfaceAt({ x: each.x, y: each.z }));
  }

  /** The pixel of a place, unless that lies behind the camera. */
  project(terrain: Terrain, at: Point): Point | undefined {
    const { x, y, z } = terrain.inScene(at).project(this.lens);
    return Math.abs(z) < 1
      ? { x: ((x + 1) / 2) * this.pixels.x, y: ((1 - y) / 2) * this.pixels.y }
      : undefined;
  }

  /** At the target. */
  metersAPixel(): number {
    return this.mode === "walk" ? 1 : this.span / this.pixels.y;
  }
}
