// What a camera sees, in the terms that decide what to read and draw.
import { Box3, Frustum, MathUtils, Matrix4, Vector3, type PerspectiveCamera } from "three";
import type { Range } from "./samples";
import type { Point } from "./source";
import { CELLS, distanceTo, type Square } from "./tile";

/** Over this last share of its reach a tile turns into its parent. */
export const MORPH_SHARE = 0.25;
/** With any less, a tile could border one that has begun to turn into a still coarser level. */
const LEAST_SHARPNESS = (1.05 * CELLS * Math.SQRT1_2) / (1 - 2 * MORPH_SHARE);
/** Pixels that a sample may cover. A wide view holds more levels, and so gets fewer samples of each. */
const PIXELS_A_SAMPLE = 1.2;
const WIDE_DEGREES = 45;
const LEAST_HORIZON_METERS = 30_000;
const HORIZON_A_METER_UP = 14;

const box = new Box3();

export class Sight {
  readonly eye: Point;
  /** The eye's height, and that above the ground. */
  readonly level: number;
  readonly above: number;
  /** Pixels that a meter covers from a meter away. */
  readonly focal: number;
  /** A level is fine enough from so many of its cells away. */
  readonly sharpness: number;
  /** How far an endless world is shown. */
  readonly horizon: number;
  private readonly frustum: Frustum;

  /** `interest` is how far away the place is that the camera looks at. */
  constructor(lens: PerspectiveCamera, pixelsHigh: number, groundAt: (at: Point) => number, interest = 0) {
    const position = lens.getWorldPosition(new Vector3());
    const degrees = lens.getEffectiveFOV();
    this.eye = { x: position.x, y: position.z };
    this.level = position.y;
    this.above = Math.abs(position.y - groundAt(this.eye));
    this.focal = pixelsHigh / 2 / Math.tan(MathUtils.degToRad(degrees / 2));
    this.sharpness = Math.max(
      this.focal / PIXELS_A_SAMPLE / (1 + (degrees / WIDE_DEGREES) ** 2),
      LEAST_SHARPNESS,
    );
    // From straight above, a narrow view never sees the horizon.
    const spread = Math.min(degrees / 30, 1) * HORIZON_A_METER_UP;
    this.horizon = Math.max(LEAST_HORIZON_METERS, spread * Math.max(this.above, interest / 4));
    this.frustum = new Frustum().setFromProjectionMatrix(
      new Matrix4().multiplyMatrices(lens.projectionMatrix, lens.matrixWorldInverse),
    );
  }

  /** Of any two squares that touch, it is the same where they do. The shaders measure likewise. */
  distanceTo(square: Square): number {
    return Math.hypot(distanceTo(square, this.eye), this.above);
  }

  /** What is close counts even from behind, for collisions and for a quick turn. */
  needs(square: Square, [low, high]: Range): boolean {
    const { x, y, size } = square;
    box.min.set(x, low - size / 16, y);
    box.max.set(x + size, high + size / 16, y + size);
    return this.distanceTo(square) < size / 2 || this.frustum.intersectsBox(box);
  }
}
