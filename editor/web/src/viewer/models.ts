// Stand-ins for what points place, by the words and sizes of `preview`. Each is in meters, at a size of 1.
import * as three from "three";
import { colorOf } from "./shading";

/** A color, and whether it is foliage. */
type Paint = [hex: number, isLeafy?: boolean];
type Part = [three.BufferGeometry, ...Paint];

export interface Form {
  /** A kind whose name holds one of them has this form. */
  words: string[];
  height: number;
  radius: number;
  parts(isDetailed: boolean): Part[];
}

const BARK = 0x73624f;
const CORE = 0x3f562d;
const SPRAYS_A_METER = 28;
const GOLDEN_ANGLE = 2.39996;

function repeat<T>(count: number, make: (i: number) => T): T[] {
  return Array.from({ length: count }, (_, i) => make(i));
}

/** Scales each vertex about the origin by a hash of its place, so that faces stay joined. */
function roughened(shape: three.BufferGeometry, amount: number, seed: number): three.BufferGeometry {
  const places = shape.getAttribute("position");
  for (let i = 0, at = new three.Vector3(); i < places.count; i++) {
    at.fromBufferAttribute(places, i);
    const wave = Math.sin(
      seed + 12.9 * Math.round(9 * at.x) + 78.2 * Math.round(9 * at.y) + 37.7 * Math.round(9 * at.z),
    );
    at.multiplyScalar(1 + amount * wave);
    places.setXYZ(i, at.x, at.y, at.z);
  }
  return shape;
}

/** It goes on below its foot, so that it does not hang in the air on a slope. */
function stem(radius: number, height: number, isDetailed: boolean): three.BufferGeometry {
  const shape = new three.CylinderGeometry(0.55 * radius, radius, height + 1, isDetailed ? 7 : 3, 1, true);
  return shape.translate(0, (height - 1) / 2, 0);
}

function lump(radius: number, height: number, seed: number): three.BufferGeometry {
  const ball = new three.IcosahedronGeometry();
  ball.setAttribute("normal", ball.getAttribute("position").clone());
  return roughened(ball, 0.16, seed).scale(radius, height / 2, radius);
}

/** Foliage frays where the length of `rim`, which this takes from a shape's UVs, nears 1. */
function frayed(
  shape: three.BufferGeometry,
  rimOf: (u: number, v: number) => [number, number],
): three.BufferGeometry {
  const uvs = shape.getAttribute("uv");
  const rims = repeat(uvs.count, (i) => rimOf(uvs.getX(i), uvs.getY(i)));
  return shape.setAttribute("rim", new three.Float32BufferAttribute(rims.flat(), 2));
}

/** From `low` to `high`. In detail it is sprays of leaves around a dark core, all lit as one ball. */
function crown(radius: number, low: number, high: number, color: number, isDetailed: boolean): Part[] {
  const [depth, middle] = [high - low, (low + high) / 2];
  if (!isDetailed) return [[lump(radius, depth, 0).translate(0, middle, 0), color, true]];
  const count = Math.round(SPRAYS_A_METER * radius);
  const sprays = repeat<Part>(count, (i) => {
    const out = new three.Vector3().setFromSphericalCoords(
      1,
      Math.acos(1 - (1.85 * (i + 0.5)) / count),
      i * GOLDEN_ANGLE,
    );
    const reach =
      0.7 + 0.13 * Math.sin(5 * out.x + 4 * out.y) * Math.cos(4 * out.z) + 0.09 * Math.sin(7.3 * i);
    const side = 0.4 + 0.6 * radius;
    const spray = frayed(new three.PlaneGeometry(side, side), (u, v) => [2 * u - 1, 2 * v - 1]);
    spray
      .rotateX(0.9 * Math.sin(3.1 * i))
      .rotateY(0.9 * Math.sin(4.7 * i))
      .lookAt(out);
    spray.translate(reach * radius * out.x, middle + (reach * depth * out.y) / 2, reach * radius * out.z);
    spray.setAttribute("normal", new three.Float32BufferAttribute(repeat(4, () => out.toArray()).flat(), 3));
    return [spray, color, true];
  });
  return [[lump(0.55 * radius, 0.55 * depth, 0).translate(0, middle, 0), CORE, true], ...sprays];
}

function conifer(isDetailed: boolean): Part[] {
  const tiers = isDetailed ? 9 : 2;
  const boughs = repeat<Part>(tiers, (i) => {
    const [low, share] = [(isDetailed ? 1.2 : 2) + (12.5 * i) / tiers, 1 - i / (tiers + 0.6)];
    const height = Math.min(isDetailed ? 4.2 : 10, 15 - low);
    const cone = new three.ConeGeometry(
      (isDetailed ? 3.9 : 3.3) * share,
      height,
      isDetailed ? 13 : 5,
      1,
      true,
    );
    if (isDetailed)
      frayed(roughened(cone.translate(0, -height / 2, 0), 0.15, i), (_, v) => [0, 1 - v]).translate(
        0,
        height / 2,
        0,
      );
    return [cone.translate(0, low + height / 2, 0).rotateY(i), 0x48663f, true];
  });
  return [[stem(0.28, 5, isDetailed), BARK], ...boughs];
}

/** Blades that rise from one point and bend over. */
function fronds(
  count: number,
  length: number,
  width: number,
  rise: number,
  joints: number,
): three.BufferGeometry[] {
  return repeat(count, (i) => {
    const blade = new three.PlaneGeometry(1, 1, 1, joints);
    const places = blade.getAttribute("position");
    for (let k = 0; k < places.count; k++) {
      const out = places.getY(k) + 0.5;
      const up = rise * (0.6 + (0.8 * i) / count) * out - 0.55 * length * out ** 3;
      places.setXYZ(k, places.getX(k) * width * (1 - out) * (0.4 + 3 * out), up, -length * out);
    }
    blade.computeVertexNormals();
    return blade.rotateY(i * GOLDEN_ANGLE);
  });
}

function box(
  width: number,
  height: number,
  depth: number,
  x: number,
  low: number,
  z: number,
): three.BufferGeometry {
  return new three.BoxGeometry(width, height, depth).translate(x, low + height / 2, z);
}

function faceted(shape: three.BufferGeometry): three.BufferGeometry {
  const loose = shape.index ? shape.toNonIndexed() : shape;
  loose.computeVertexNormals();
  return loose;
}

/** Its ridge runs along its direction. */
function house(isDetailed: boolean): Part[] {
  const [plaster, tiles, glass] = [0xd9cfba, 0x8c513e, 0x2c3339];
  const gable = new three.CylinderGeometry(1, 1, 9.6, 3).rotateX(-Math.PI / 2).translate(0, 0.5, 0);
  const roof = [-1, 1].map<Part>((side) => [
    box(5.3, 0.25, 10.4, -side * 2.6, 0, 0)
      .rotateZ(side * 0.76)
      .translate(0, 7, 0),
    tiles,
  ]);
  const windows = repeat<Part>(isDetailed ? 3 : 0, (i) => [box(6.7, 1.2, 1, 0, 1.5, 3 * i - 3), glass]);
  const door: Part[] = isDetailed ? [[box(1.2, 3.2, 9.7, 0, -1, 0), BARK]] : [];
  const walls: Part[] = [
    [box(6.6, 6.85, 9.6, 0, -3, 0), plaster],
    [faceted(gable.scale(3.7, 2, 1)).translate(0, 3.85, 0), plaster],
  ];
  return [...walls, ...roof, ...windows, ...door];
}

const POST: Form = {
  words: [],
  height: 2.5,
  radius: 0.2,
  parts: (isDetailed) => [[stem(0.2, 2.5, isDetailed), 0xffffff]],
};

const FORMS: Form[] = [
  { words: ["pine", "fir", "spruce", "conifer", "larch", "cedar"], height: 15, radius: 3.3, parts: conifer },
  {
    words: ["acacia"],
    height: 7,
    radius: 5,
    parts: (isDetailed) => [[stem(0.3, 6, isDetailed), BARK], ...crown(5, 4.8, 7, 0x66763f, isDetailed)],
  },
  {
    words: ["palm"],
    height: 12,
    radius: 3.5,
    parts: (isDetailed) => [
      [stem(0.25, 10.8, isDetailed), 0x7d6c55],
      ...fronds(isDetailed ? 14 : 6, 3.5, 1.1, 1.9, isDetailed ? 5 : 2).map<Part>((each) => [
        each.translate(0, 10.7, 0),
        0x5c8440,
        true,
      ]),
    ],
  },
  {
    words: ["tree", "oak", "birch", "beech", "maple", "willow", "forest", "kapok"],
    height: 12,
    radius: 4.8,
    parts: (isDetailed) => [[stem(0.4, 6, isDetailed), BARK], ...crown(4.8, 3, 12, 0x5f803f, isDetailed)],
  },
  {
    words: ["cactus", "saguaro"],
    height: 4,
    radius: 0.9,
    parts: (isDetailed) =>
      [
        new three.CapsuleGeometry(0.28, 4, 2, isDetailed ? 8 : 3).translate(0, 1.7, 0),
        ...(isDetailed ? [-1, 1] : []).flatMap((side) => [
          new three.CapsuleGeometry(0.18, 1, 2, 6).translate(0.7 * side, 2.3 + 0.3 * side, 0),
          new three.CapsuleGeometry(0.17, 0.6, 2, 6)
            .rotateZ(Math.PI / 2)
            .translate(0.38 * side, 1.8 + 0.3 * side, 0),
        ]),
      ].map((each) => [each, 0x6d8355]),
  },
  {
    words: ["grass", "reed", "fern", "tussock"],
    height: 0.7,
    radius: 0.6,
    parts: (isDetailed) =>
      fronds(isDetailed ? 12 : 3, 0.6, 0.16, 0.8, isDetailed ? 3 : 2).map((each) => [each, 0x7b8f4c, true]),
  },
  {
    words: ["bush", "shrub", "scrub", "heath"],
    height: 1.5,
    radius: 1.3,
    parts: (isDetailed) => crown(1.3, -0.6, 1.35, 0x627d43, isDetailed),
  },
  {
    words: ["rock", "stone", "boulder"],
    height: 1,
    radius: 1.1,
    parts: () => [
      [
        faceted(roughened(lump(1.1, 1.7, 5), 0.15, 2))
          .rotateZ(0.4)
          .translate(0, 0.15, 0),
        0x928c83,
      ],
    ],
  },
  { words: ["house", "hut", "barn", "cabin", "building"], height: 7, radius: 5, parts: house },
];

export function formOf(kind = ""): Form {
  return FORMS.find(({ words }) => words.some((word) => kind.includes(word))) ?? POST;
}

/** The values of each attribute, for loose triangles. */
export type Model = Record<"position" | "normal" | "paint" | "rim", Float32Array>;

const models = new Map<Form, (Model | undefined)[]>();

export function modelOf(form: Form, isDetailed: boolean): Model {
  const known = models.get(form) ?? [];
  models.set(form, known);
  const build = (): Model => {
    const parts = form.parts(isDetailed).map(([shape, hex, isLeafy]) => ({
      shape: shape.index ? shape.toNonIndexed() : shape,
      paint: [...colorOf(hex), Number(!!isLeafy)],
    }));
    const all = (name: string) =>
      Float32Array.from(parts.flatMap(({ shape }) => [...shape.getAttribute(name).array]));
    const paint = parts.flatMap((part) =>
      repeat(part.shape.getAttribute("position").count, () => part.paint).flat(),
    );
    const rim = parts.flatMap(({ shape }) => [
      ...(shape.attributes.rim?.array ?? new Float32Array(2 * shape.getAttribute("position").count)),
    ]);
    return {
      position: all("position"),
      normal: all("normal"),
      rim: Float32Array.from(rim),
      paint: Float32Array.from(paint),
    };
  };
  return (known[Number(isDetailed)] ??= build());
}
