// The tiles of one grid: which of them a view needs, and how new heights take the place of old ones.
import { isSameList, joined, rangeOf, resampled, sumOf, type Range } from "./samples";
import type { Sight } from "./sight";
import type { Grid } from "./source";
import { CELLS, distanceTo, GROUND, quarterOf, QUARTERS, Tile, type Square } from "./tile";

/** Tiles that are out of view, and kept for a look back. */
const SPARE_TILES = 192;
/** Samples are enlarged down to this spacing, but at least once and at most so many times. */
const FINEST_METERS = 0.5;
const MOST_ENLARGEMENTS = 3;
const COARSEST_LEVEL = 24;

function nameOf(level: number, column: number, row: number): string {
  return `${level} ${column} ${row}`;
}

function isZero(values: Float32Array): boolean {
  for (let i = 0; i < values.length; i++) if (values[i]) return false;
  return true;
}

export class Pyramid {
  roots: Tile[] = [];
  /** Each after its parent. */
  needed: Tile[] = [];
  /** Of the roots that had heights last. */
  range?: Range;
  /** Rises whenever any tile's heights change. */
  version = 0;
  private readonly tiles = new Map<string, Tile>();
  private readonly finest: number;
  private views = 0;

  constructor(
    readonly map: Grid,
    readonly isEndless: boolean,
  ) {
    const wanted = Math.floor(Math.log2(map.spacing / FINEST_METERS));
    this.finest = -Math.min(Math.max(wanted, 1), MOST_ENLARGEMENTS);
  }

  has(tile: Tile): boolean {
    return this.tiles.get(nameOf(tile.level, tile.column, tile.row)) === tile;
  }

  /** Whether any of a square lies on the map. */
  holds({ x, y }: Square): boolean {
    const { map } = this;
    const slack = map.spacing / 1024;
    const [east, south] = [map.x + (map.width - 1) * map.spacing, map.y + (map.height - 1) * map.spacing];
    return (
      this.isEndless || (x > map.x - slack && y > map.y - slack && x < east - slack && y < south - slack)
    );
  }

  /** The child in a quarter, whether or not the view needs it. */
  childOf({ level, column, row }: Tile, quarter: number): Tile | undefined {
    return this.tiles.get(nameOf(level - 1, 2 * column + (quarter & 1), 2 * row + (quarter >> 1)));
  }

  private tileAt(level: number, column: number, row: number): Tile {
    const key = nameOf(level, column, row);
    const tile = this.tiles.get(key) ?? new Tile(this.map, level, column, row);
    this.tiles.set(key, tile);
    return tile;
  }

  /** One tile covers a finite map. Of an endless one, a few reach the horizon. */
  private rootsFor(sight: Sight): Tile[] {
    const { map } = this;
    const cells = this.isEndless ? sight.horizon / map.spacing : Math.max(map.width, map.height) - 1;
    const level = Math.min(Math.max(Math.ceil(Math.log2(cells / CELLS)), 0), COARSEST_LEVEL);
    if (!this.isEndless) return [this.tileAt(level, 0, 0)];
    const size = CELLS * map.spacing * 2 ** level;
    const [column, row] = [
      Math.floor((sight.eye.x - map.x) / size),
      Math.floor((sight.eye.y - map.y) / size),
    ];
    return [-1, 0, 1]
      .flatMap((down) => [-1, 0, 1].map((across) => [column + across, row + down] as const))
      .filter(([i, j]) => {
        const square = { x: map.x + i * size, y: map.y + j * size, size };
        return distanceTo(square, sight.eye) < sight.horizon && sight.needs(square, this.range ?? [0, 0]);
      })
      .map(([i, j]) => this.tileAt(level, i, j));
  }

  /** Under `finestLevel` it takes only tiles that are there already. Nothing is seen below `sea`. */
  choose(sight: Sight, finestLevel: number, sea = -Infinity): void {
    const visit = (tile: Tile, parent: Tile | undefined, around: Range | undefined) => {
      Object.assign(tile, { parent, lastNeeded: this.views, distance: sight.distanceTo(tile) });
      this.needed.push(tile);
      if (tile.level < 0 && parent?.heights && tile.basis !== parent.heights) {
        tile.basis = parent.heights;
        this.store(tile, resampled({ grid: parent.window, values: parent.heights }, tile.window));
      }
      const range = tile.range ?? around;
      tile.children = QUARTERS.map((quarter) => {
        const square = quarterOf(tile, quarter);
        const isAllowed = tile.level > (finestLevel || this.finest) || this.childOf(tile, quarter)?.heights;
        if (!range || !isAllowed || !this.holds(square)) return undefined;
        if (sight.distanceTo(square) >= sight.sharpness * tile.window.spacing) return undefined;
        if (!sight.needs(square, [range[0], Math.max(range[1], sea)])) return undefined;
        const child = this.tileAt(
          tile.level - 1,
          2 * tile.column + (quarter & 1),
          2 * tile.row + (quarter >> 1),
        );
        visit(child, tile, range);
        return child;
      });
    };
    this.views++;
    this.needed = [];
    const ranges = this.roots.flatMap(({ range }) => (range ? [range] : []));
    if (ranges.length) this.range = joined(ranges);
    const before = this.roots;
    this.roots = this.rootsFor(sight);
    if (!isSameList(this.roots, before)) this.version++;
    for (const root of this.roots) visit(root, undefined, this.range);
    this.forget(SPARE_TILES);
  }

  /** All but so many of the tiles that the view does not need. */
  forget(spared: number): void {
    if (this.tiles.size <= this.needed.length + spared) return;
    const idle = [...this.tiles]
      .filter(([, tile]) => tile.lastNeeded !== this.views)
      .sort(
        ([, a], [, b]) =>
          Number(!!b.heights) - Number(!!a.heights) || b.lastNeeded - a.lastNeeded || b.level - a.level,
      );
    for (const [key] of idle.slice(spared)) this.tiles.delete(key);
    // Their links would keep what has just been dropped.
    for (const [, tile] of idle) Object.assign(tile, { parent: undefined, children: [] });
    this.version++;
  }

  private store(tile: Tile, heights: Float32Array): void {
    Object.assign(tile, { heights, range: rangeOf(heights) });
    this.version++;
  }

  /** The change goes to the finer tiles at once, so that an edit shows under the old detail with no steps. */
  setHeights(tile: Tile, heights: Float32Array, takesChange: (tile: Tile) => boolean): void {
    const old = tile.heights;
    const change = old && sumOf(heights, old, -1);
    if (change && isZero(change)) return;
    this.store(tile, heights);
    if (!change || tile.level === 0) return;
    for (const quarter of QUARTERS) {
      const child = this.childOf(tile, quarter);
      if (!child?.heights || !takesChange(child)) continue;
      const own = resampled({ grid: tile.window, values: change }, child.window);
      if (isZero(own)) continue;
      child.isChanged = true;
      child.keys.delete(GROUND);
      this.setHeights(child, sumOf(child.heights, own), takesChange);
    }
  }
}
