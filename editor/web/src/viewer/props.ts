// Trees, rocks and houses: the points of one square, as instances on the ground that is shown.
import * as three from "three";
import { partsOf } from "./cover";
import type { Light } from "./light";
import { formOf, modelOf, type Form, type Model } from "./models";
import { isSameList } from "./samples";
import type { Shading } from "./shading";
import type { Sight } from "./sight";
import type { Overlay, Piece, Point } from "./source";
import type { Terrain } from "./terrain";
import { SIDE, type Plot, type Tile } from "./tile";

type Points = Piece & { shape: "points" };
export type LightOf = (tile: Tile) => Light | undefined;

/** The floats of an instance, as prop.glsl takes them. */
const FIELDS = { foot: [4, 0], looks: [4, 4], incline: [2, 8] } as const;
const FLOATS = 10;
/** Models of fewer pixels than these are left out, and so are their shadows. */
const LEAST_PIXELS = 0.4;
const LEAST_SHADOW_PIXELS = 2;
const MARK_PIXELS = [2.5, 10] as const;

const SHADOW: Partial<Model> = {
  position: Float32Array.of(-1, 0, -1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0, 1, -1, 0, 1),
};

function instancesOf(
  model: Partial<Model>,
  instances: three.InterleavedBuffer,
): three.InstancedBufferGeometry {
  const geometry = new three.InstancedBufferGeometry();
  for (const [name, values] of Object.entries(model))
    geometry.setAttribute(name, new three.BufferAttribute(values, { paint: 4, rim: 2 }[name] ?? 3));
  for (const [name, [size, offset]] of Object.entries(FIELDS))
    geometry.setAttribute(name, new three.InterleavedBufferAttribute(instances, size, offset));
  return Object.assign(geometry, { instanceCount: instances.count });
}

/** The sun and the hidden sky, from the finest tile that has been lit. */
function lightAt(tile: Tile | undefined, at: Point, lightOf: LightOf): [number, number] {
  const bytes = tile && lightOf(tile)?.bytes;
  if (!tile || !bytes) return tile ? lightAt(tile.parent, at, lightOf) : [1, 0];
  const { x, y, spacing } = tile.window;
  const i = 4 * (Math.round((at.y - y) / spacing) * SIDE + Math.round((at.x - x) / spacing));
  return [(bytes[i + 2] ?? 255) / 255, (bytes[i + 3] ?? 0) / 255];
}

/** The points of one form. */
class Stand extends three.Group {
  private readonly all: three.InstancedInterleavedBuffer;
  private readonly near: three.InstancedInterleavedBuffer;
  private readonly meshes: Record<
    "plain" | "detailed" | "shadows",
    three.Mesh<three.InstancedBufferGeometry, three.Material>
  >;
  private readonly marks?: three.Points<three.BufferGeometry, three.Material>;
  private readonly largest: number;

  constructor(
    private readonly form: Form,
    values: Float32Array,
    { color, isSelected }: Overlay,
    shading: Shading,
  ) {
    super();
    this.all = new three.InstancedInterleavedBuffer(values, FLOATS);
    this.near = new three.InstancedInterleavedBuffer(new Float32Array(values.length), FLOATS);
    this.largest = values.reduce((most, value, i) => (i % FLOATS === 3 ? Math.max(most, value) : most), 0);
    const tint = color ? [...partsOf(color)].map((part) => part / 255) : [1, 1, 1, 0];
    const meshOf = (model: Partial<Model>, variant: "PROP" | "SHADOW", isDetailed = false) =>
      new three.Mesh(
        instancesOf(model, isDetailed ? this.near : this.all),
        shading.material(variant, {
          bulk: { value: [form.height, form.radius] },
          tint: { value: isSelected ? [0, 0, 0, 0] : tint },
          isDetailed: { value: Number(isDetailed) },
        }),
      );
    this.meshes = {
      plain: meshOf(modelOf(form, false), "PROP"),
      detailed: meshOf(modelOf(form, true), "PROP", true),
      shadows: meshOf(SHADOW, "SHADOW"),
    };
    if (isSelected) {
      const pixels = three.MathUtils.clamp(24 / Math.sqrt(this.all.count), ...MARK_PIXELS) * devicePixelRatio;
      const material = shading.material("MARK", { bulk: { value: [pixels, 0] }, tint: { value: tint } });
      this.marks = new three.Points(instancesOf({ position: new Float32Array(3) }, this.all), material);
    }
    for (const each of this.drawn()) this.add(Object.assign(each, { frustumCulled: false }));
  }

  private drawn() {
    return [...Object.values(this.meshes), ...(this.marks ? [this.marks] : [])];
  }

  settle(corner: Point, terrain: Terrain, lightOf: LightOf): void {
    const values = this.all.array;
    const step = Math.max(this.form.height / 2, 1);
    for (let i = 0; i < values.length; i += FLOATS) {
      const at = { x: corner.x + (values[i] ?? 0), y: corner.y + (values[i + 2] ?? 0) };
      const height = terrain.heightAt(at);
      const [sun, hidden] = lightAt(terrain.tileAt(at), at, lightOf);
      values[i + 1] = height;
      values[i + 5] = sun;
      values[i + 6] = 1 / (1 + hidden + hidden * hidden);
      values[i + 8] = (terrain.heightAt({ x: at.x + step, y: at.y }) - height) / step;
      values[i + 9] = (terrain.heightAt({ x: at.x, y: at.y + step }) - height) / step;
    }
    this.all.needsUpdate = true;
  }

  follow(plot: Plot, { eye, above, focal }: Sight, detailReach: number): void {
    const { plain, detailed, shadows } = this.meshes;
    const pixels = (this.form.height * this.largest * focal) / plot.distance;
    plain.visible = pixels > LEAST_PIXELS;
    shadows.visible = pixels > LEAST_SHADOW_PIXELS;
    detailed.visible = plot.distance < detailReach;
    if (!detailed.visible) return;
    const values = this.all.array;
    // A meter more, since the shader decides, and rounds in its own way.
    const limit = (detailReach + 1) ** 2 - above ** 2;
    let count = 0;
    for (let i = 0; i < values.length; i += FLOATS)
      if (((values[i] ?? 0) + plot.x - eye.x) ** 2 + ((values[i + 2] ?? 0) + plot.y - eye.y) ** 2 < limit)
        this.near.array.set(values.subarray(i, i + FLOATS), FLOATS * count++);
    detailed.geometry.instanceCount = count;
    this.near.needsUpdate = true;
  }

  dispose(): void {
    for (const { geometry, material } of this.drawn()) {
      geometry.dispose();
      material.dispose();
    }
  }
}

/** A piece may reach past its square, so each square keeps its own points. */
function sortedByForm(
  { grid, positions, names, kinds, sizes, directions }: Points,
  plot: Plot,
  usual?: string,
) {
  const forms = names.map((name) => formOf(name));
  const otherwise = formOf(usual);
  const sorted = new Map<Form, number[]>();
  for (let i = 0; i < positions.length / 3; i++) {
    const x = (positions[3 * i] ?? 0) + (grid.x - plot.x);
    const y = (positions[3 * i + 2] ?? 0) + (grid.y - plot.y);
    if (x < 0 || y < 0 || x >= plot.size || y >= plot.size) continue;
    const form = forms[kinds[i] ?? -1] ?? otherwise;
    const values = sorted.get(form) ?? [];
    const own = Math.abs(Math.sin(12.9898 * x + 78.233 * y) * 43758.5453) % 1;
    values.push(x, 0, y, sizes[i] ?? 1, three.MathUtils.degToRad(directions[i] ?? 0), 1, 1, own, 0, 0);
    sorted.set(form, values);
  }
  return sorted;
}

export class Grove extends three.Group {
  private stands: Stand[] = [];
  private madeFrom: unknown[] = [];
  private settledOn: unknown[] = [];

  constructor(
    private readonly plot: Plot,
    private readonly shading: Shading,
  ) {
    super();
    this.position.set(plot.x, 0, plot.y);
  }

  /** `lights` are those of the tiles under it, which are others whenever their heights are. Gives whether it had work. */
  take(overlays: Overlay[], terrain: Terrain, lights: unknown[], lightOf: LightOf): boolean {
    const loaded = overlays.map((overlay) => ({ overlay, piece: this.plot.pieces.get(overlay.port) }));
    const from = loaded.flatMap(({ overlay, piece }) =>
      piece ? [piece, overlay.color, overlay.kind, overlay.isSelected] : [],
    );
    const isNew = !isSameList(from, this.madeFrom);
    if (isNew) {
      this.dropStands();
      for (const { overlay, piece } of loaded)
        for (const [form, values] of piece?.shape === "points"
          ? sortedByForm(piece, this.plot, overlay.kind)
          : [])
          this.stands.push(new Stand(form, Float32Array.from(values), overlay, this.shading));
      for (const stand of this.stands) this.add(stand);
    }
    const hasMoved = isNew || !isSameList(lights, this.settledOn);
    if (hasMoved) for (const stand of this.stands) stand.settle(this.plot, terrain, lightOf);
    [this.madeFrom, this.settledOn] = [from, lights];
    return hasMoved;
  }

  follow(sight: Sight, detailReach: number): void {
    for (const stand of this.stands) stand.follow(this.plot, sight, detailReach);
  }

  private dropStands(): void {
    for (const stand of this.stands) stand.dispose();
    this.stands = [];
    this.clear();
  }

  dispose(): void {
    this.dropStands();
    this.removeFromParent();
  }
}
