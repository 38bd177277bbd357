// The viewer's streaming and light, on a world that is a formula. No browser is needed; SEED chooses other flights.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Mesh, PerspectiveCamera } from "three";
import {
  FULL_QUALITY,
  Landscape,
  Phase,
  type Grid,
  type Piece,
  type Point,
  type Source,
  type Window,
} from "../src/viewer";
import { bakeLight, type Light } from "../src/viewer/light";
import { formOf, modelOf } from "../src/viewer/models";
import { rangeOf, resampled } from "../src/viewer/samples";
import { MORPH_SHARE, Sight } from "../src/viewer/sight";
import { Stream } from "../src/viewer/stream";
import { BORDER, CELLS, quarterOf, QUARTERS, SIDE, type Tile } from "../src/viewer/tile";

type Formula = (at: Point) => number;

const PIXELS = 300;
let state = Number(process.env.SEED ?? 1);
const random = () => ((state = Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;

const wave = (turns: number) => Math.abs(turns - Math.round(turns));
const hills: Formula = ({ x, y }) =>
  100 + 2400 * wave(x / 1931) * wave(y / 1069) + 12 * wave(x / 43 + y / 31);

/** It keeps a list of the windows that were read. */
function sourceOf(
  formula: Formula,
  more: Partial<Source> = {},
): Source & { reads: (Window & { port: string })[] } {
  const reads: (Window & { port: string })[] = [];
  const read = async (port: string, grid: Window): Promise<Piece> => {
    reads.push({ ...grid, port });
    await setImmediate();
    const { x, y, width, height, spacing } = grid;
    if (port === "broken") throw new Error(port);
    if (port === "trees") {
      const [kinds, sizes] = [Uint32Array.of(0), Float32Array.of(1)];
      return {
        shape: "points",
        grid,
        positions: Float32Array.of(9, 0, 9),
        names: ["oak"],
        kinds,
        sizes,
        directions: sizes,
      };
    }
    const values = new Float32Array(width * height);
    for (let i = 0; i < values.length; i++)
      values[i] = formula({ x: x + (i % width) * spacing, y: y + Math.floor(i / width) * spacing });
    return { shape: "samples", grid, values };
  };
  const grid = { x: -300, y: 500, width: 3001, height: 2050, spacing: 2 };
  return { grid, isEndless: false, ground: "ground", overlays: [], read, reads, ...more };
}

function lensAt(at: Point, above: number, heading = 0, tilt = 0.2): PerspectiveCamera {
  const lens = new PerspectiveCamera(50, 0.5, 0.5, 1e9);
  lens.position.set(at.x, hills(at) + above, at.y);
  lens.rotation.set(-tilt, heading, 0, "YXZ");
  lens.updateMatrixWorld();
  return lens;
}

async function streamed(
  source: Source,
  lens: PerspectiveCamera,
  before?: Stream,
  phase: number = Phase.sharp,
) {
  const errors: unknown[] = [];
  const sight = new Sight(lens, PIXELS, hills);
  const stream: Stream = await new Promise((resolve) => {
    const onChange = () => own.phase >= phase && resolve(own);
    const own = new Stream(source, { onChange, onError: (error) => errors.push(error) }, before);
    own.follow(sight);
    onChange();
  });
  return { stream, sight, errors };
}

test("a flight over an endless world stands on level 0, and frees what it has left behind", async () => {
  const source = sourceOf(hills, { isEndless: true, overlays: [{ port: "trees", shape: "points" }] });
  const landscape = new Landscape(source, { ...FULL_QUALITY, workMs: 5 });
  const living = new Set<unknown>();
  let first: unknown[] = [];
  for (let leg = 0; leg < 4; leg++) {
    const at = { x: 2 * Math.round(1e7 * (random() - 0.5)), y: 2 * Math.round(1e7 * (random() - 0.5)) };
    const lens = lensAt(at, 2, leg);
    do {
      landscape.follow(lens, PIXELS);
      await setImmediate();
    } while (landscape.phase !== Phase.sharp);
    landscape.update(lens, PIXELS);
    assert.equal(landscape.heightAt(at.x, at.y), Math.fround(hills(at)));
    assert.equal(await landscape.readHeight(at.x + 1e5, at.y), Math.fround(hills({ ...at, x: at.x + 1e5 })));
    landscape.traverse((each) => {
      if (!(each instanceof Mesh) || living.has(each.material)) return;
      living.add(each.material);
      (each.material as Mesh["material"] & EventTarget).addEventListener("dispose", () =>
        living.delete(each.material),
      );
    });
    if (!leg) first = [...living];
  }
  // The sky and the open sea stay.
  assert.ok(first.length > 5);
  assert.equal(first.filter((each) => living.has(each)).length, 2);
  landscape.dispose();
  assert.equal(living.size, 0);
});

test("tiles that meet are of one level, or the finer has become the coarser", async () => {
  let stream: Stream | undefined;
  const source = sourceOf(hills, { keyOf: () => "same" });
  for (let view = 0; view < 4; view++) {
    const lens = lensAt(
      { x: 5000 * random(), y: 600 + 4000 * random() },
      2 * 1000 ** random(),
      7 * random(),
      random(),
    );
    const found = await streamed(source, lens, stream);
    const { sight } = found;
    const { pyramid } = (stream = found.stream);
    const shown = pyramid.needed
      .flatMap((tile) =>
        QUARTERS.filter((quarter) => !tile.children[quarter]).map((quarter) => ({
          tile,
          ...quarterOf(tile, quarter),
        })),
      )
      .filter((each) => pyramid.holds(each) && sight.needs(each, each.tile.range ?? [0, 0]));
    const reach = ({ window }: Tile) => 2 * sight.sharpness * window.spacing;
    for (const fine of shown)
      for (const coarse of shown.filter(({ tile }) => tile.level > fine.tile.level))
        for (const corner of QUARTERS) {
          const at = { x: fine.x + (corner & 1) * fine.size, y: fine.y + (corner >> 1) * fine.size, size: 0 };
          if (
            Math.max(
              coarse.x - at.x,
              at.x - coarse.x - coarse.size,
              coarse.y - at.y,
              at.y - coarse.y - coarse.size,
            ) > 0
          )
            continue;
          assert.equal(coarse.tile.level, fine.tile.level + 1);
          assert.ok(sight.distanceTo(at) >= reach(fine.tile));
          assert.ok(!coarse.tile.parent || sight.distanceTo(at) <= reach(coarse.tile) * (1 - MORPH_SHARE));
        }
  }
});

test("light has no seams, and a wall's shadow is as long as the sun is low", async () => {
  const wall: Formula = (at) => hills(at) / 100 + (at.x < 1000 ? 200 : 0);
  const source = sourceOf(wall, { style: { sun: 270, sunHeight: 30 } });
  const { stream } = await streamed(source, lensAt({ x: 1300, y: 2000 }, 2, 0, 1.5));
  const lights = new Map<Tile | undefined, Light>();
  for (const tile of stream.pyramid.needed)
    if (tile.heights)
      lights.set(
        tile,
        bakeLight(tile, tile.heights, lights.get(tile.parent) ?? "whole map", -1e9, stream.style),
      );
  const column = (tile: Tile, x: number) =>
    Array.from({ length: CELLS + 1 }, (_, y) =>
      lights
        .get(tile)
        ?.bytes.subarray(4 * ((y + BORDER) * SIDE + x + BORDER))
        .subarray(0, 4)
        .join(),
    );
  const pairs = stream.pyramid.needed.flatMap((west) =>
    stream.pyramid.needed
      .filter((east) => east.level === west.level && east.row === west.row && east.column === west.column + 1)
      .map((east) => [west, east] as const),
  );
  assert.ok(pairs.length > 5);
  for (const [west, east] of pairs) assert.deepEqual(column(west, CELLS), column(east, 0));
  const sunAt = (x: number) => {
    const tile = stream.terrain.tileAt({ x, y: 2000 });
    const { x: west = 0, y: north = 0, spacing = 1 } = tile?.window ?? {};
    return lights.get(tile)?.bytes[
      4 * (Math.round((2000 - north) / spacing) * SIDE + Math.round((x - west) / spacing)) + 2
    ];
  };
  const length = 200 / Math.tan(Math.PI / 6);
  assert.deepEqual([sunAt(1000 + 0.6 * length), sunAt(1000 + 1.3 * length)], [0, 255]);
});

test("an edit shows with its first window, its own windows come first, and an undo leaves nothing of it", async () => {
  const place = { x: 2100, y: 2500 };
  const bump: Formula = (at) =>
    hills(at) + 50 * Math.max(1 - Math.hypot(at.x - place.x, at.y - place.y) / 300, 0) ** 2;
  const lens = lensAt({ x: 2100, y: 2700 }, 50);
  const plain = sourceOf(hills, { keyOf: () => "plain" });
  const first = await streamed(plain, lens);
  const rise = ({ stream }: typeof first) => stream.terrain.heightAt(place) - Math.fround(hills(place));
  const begun = await streamed(sourceOf(bump, { readsAtOnce: 1 }), lens, first.stream, Phase.heights);
  assert.ok(rise(begun) > 25);
  const undone = await streamed(plain, lens, begun.stream);
  assert.equal(rise(undone), 0);

  const edited = sourceOf(bump, { readsAtOnce: 1, keyOf: () => "bump" });
  const sharp = await streamed(edited, lens, undone.stream, Phase.ground);
  assert.ok(Math.abs(rise(sharp) - 50) < 1e-3);
  assert.ok(edited.reads.length < 0.7 * sharp.stream.pyramid.needed.filter(({ level }) => level >= 0).length);
  const all = await streamed(edited, lens, sharp.stream);
  const again = sourceOf(bump, { keyOf: () => "bump" });
  await streamed(again, lens, all.stream);
  assert.equal(again.reads.length, 0);
});

test("windows that are joined give each tile its own heights, in fewer reads", async () => {
  const lens = lensAt({ x: 2100, y: 2700 }, 400, 7 * random(), 0.8);
  const tilted: Formula = (at) => hills(at) + at.x / 50;
  const { stream: before } = await streamed(sourceOf(hills), lens);
  const joined = sourceOf(tilted, { joinsWindows: true });
  const { stream } = await streamed(joined, lens, before);
  const tiles = stream.pyramid.needed.filter(({ level }) => level >= 0);
  assert.ok(joined.reads.length < 0.6 * tiles.length, `${joined.reads.length} for ${tiles.length}`);
  for (const { window, heights } of tiles) {
    const own = await sourceOf(tilted).read("ground", window, new AbortController().signal);
    assert.deepEqual(heights, own.shape === "samples" && own.values);
  }
});

test("resampling keeps a slope straight, and does not overshoot at a cliff", () => {
  const [grid, onto] = [
    { x: 0, y: 0, spacing: 4, width: 9, height: 7 },
    { x: 5, y: 4, spacing: 1, width: 20, height: 15 },
  ];
  const on = ({ x, y, spacing, width, height }: Grid, formula: Formula) =>
    Float32Array.from({ length: width * height }, (_, i) =>
      formula({ x: x + (i % width) * spacing, y: y + Math.floor(i / width) * spacing }),
    );
  const slope: Formula = ({ x, y }) => 3 * x - 2 * y;
  assert.deepEqual(resampled({ grid, values: on(grid, slope) }, onto), on(onto, slope));
  const cliff = on(grid, ({ x, y }) => Number(x + y > 25));
  assert.deepEqual(rangeOf(resampled({ grid, values: cliff }, onto)), [0, 1]);
});

test("a port that fails is told of and left, and the rest is read", async () => {
  const source = sourceOf(hills, { readsAtOnce: 1, overlays: [{ port: "broken", shape: "colors" }] });
  const { stream, errors } = await streamed(source, lensAt({ x: 0, y: 900 }, 2));
  assert.equal(errors.length, 1);
  assert.equal(stream.terrain.heightAt({ x: 0, y: 900 }), Math.fround(hills({ x: 0, y: 900 })));
});

test("each kind has a model of its own height", () => {
  const heights = {
    "scots pine": 15,
    acacia: 7,
    palm: 12,
    oak: 12,
    cactus: 4,
    bush: 1.5,
    boulder: 1,
    farmhouse: 7,
    flag: 2.5,
  };
  for (const [kind, height] of Object.entries(heights))
    for (const isDetailed of [false, true]) {
      const [, top] = rangeOf(modelOf(formOf(kind), isDetailed).position.filter((_, i) => i % 3 === 1));
      assert.ok(Math.abs(top / height - 1) < 0.3, `${kind} ${top}`);
    }
});
