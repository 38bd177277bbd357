// Points are the same on every level, so they are read on level 0, in squares of their own near the eye.
import type { Pyramid } from "./pyramid";
import type { Sight } from "./sight";
import { distanceTo, Plot, windowOn } from "./tile";

/** A map of up to so many samples is cut into so many squares a side, which are seen from afar. */
const SMALL_MAP_SAMPLES = 4097 ** 2;
const SMALL_MAP_SQUARES = 8;
const SQUARE_METERS = 512;
const MOST_SQUARE_CELLS = 1024;
const SEARCHED_SQUARES = 12;
const MOST_SQUARES = 81;
/** Points are shown while a pixel covers less than so many meters. */
const FAR_PIXEL_METERS = 30;
const NEAR_PIXEL_METERS = 3;
const TALLEST_METERS = 40;

function pointsIn({ pieces }: Plot): number {
  return [...pieces.values()].reduce(
    (sum, each) => sum + ("positions" in each ? each.positions.length / 3 : 0),
    0,
  );
}

export class Groves {
  /** The nearest first. */
  needed: Plot[] = [];
  /** Points are shown up to this distance from the eye, and up to this one on the map. */
  reach = 0;
  spread = 0;
  /** Of a square, in meters. */
  readonly size: number;
  private plots = new Map<string, Plot>();
  private readonly cells: number;
  private readonly isSmall: boolean;

  constructor(private readonly pyramid: Pyramid) {
    const { width, height, spacing } = pyramid.map;
    this.isSmall = !pyramid.isEndless && width * height <= SMALL_MAP_SAMPLES;
    const near = Math.min(Math.ceil(SQUARE_METERS / spacing), MOST_SQUARE_CELLS);
    this.cells = this.isSmall ? Math.max(Math.ceil(Math.max(width, height) / SMALL_MAP_SQUARES), near) : near;
    this.size = this.cells * spacing;
  }

  /** `areMarks` if they are drawn at one size from any distance. */
  choose(sight: Sight, mostPoints: number, areMarks: boolean): void {
    const { map, range: [low, high] = [0, 0] } = this.pyramid;
    const { size } = this;
    const isFar = this.isSmall || areMarks;
    this.reach = areMarks ? Infinity : sight.focal * (isFar ? FAR_PIXEL_METERS : NEAR_PIXEL_METERS);
    this.spread = this.isSmall ? Infinity : SEARCHED_SQUARES * size;
    const around = (meters: number) =>
      Array.from({ length: 2 * SEARCHED_SQUARES + 1 }, (_, i) =>
        this.isSmall ? i : Math.floor(meters / size) + i - SEARCHED_SQUARES,
      );
    const found = around(sight.eye.y - map.y)
      .flatMap((row) =>
        around(sight.eye.x - map.x).map((column) => {
          const square = { x: map.x + column * size, y: map.y + row * size, size };
          return { column, row, square, distance: sight.distanceTo(square) };
        }),
      )
      .filter(({ square, distance }) => distance < this.reach && this.pyramid.holds(square))
      .sort((a, b) => a.distance - b.distance);
    const kept = new Map<string, Plot>();
    let points = 0;
    this.needed = [];
    for (const { column, row, square, distance } of found) {
      const key = `${column} ${row}`;
      const known = this.plots.get(key);
      if (!sight.needs(square, [low, high + TALLEST_METERS])) {
        if (known && kept.size < MOST_SQUARES) kept.set(key, known);
        continue;
      }
      if (points > mostPoints || this.needed.length === MOST_SQUARES) {
        this.spread = Math.min(this.spread, distanceTo(square, sight.eye));
        break;
      }
      const plot = known ?? new Plot(windowOn(map, 0, column * this.cells, row * this.cells, this.cells + 1));
      plot.distance = distance;
      points += pointsIn(plot);
      kept.set(key, plot);
      this.needed.push(plot);
    }
    this.plots = kept;
  }
}
