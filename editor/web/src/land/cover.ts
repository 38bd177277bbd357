// What lies on the ground, painted on two canvases: its color, and where it is wet.
import { PathFlag, rangeOf, type LoadedOverlay, type Patch, type Piece } from "../engine/pieces";
import type { Grid } from "../model/look";
import { Kind } from "../model/tables";

type Pen = CanvasRenderingContext2D;

const ROAD_COLOR = "#e8d9b5e6";
const OUTLINE_COLOR = "#1c202473";
const LABEL_COLORS = [0x8fa66b, 0xc2a36b, 0x7f98b0, 0xb57f6b, 0x6ba696, 0xa68bb0, 0xc9c27a, 0x8c8c8c];
/** Lines are painted on so many pixels, which is finer than the samples. */
const LINE_PIXELS = 2050;
/** Fewer selected paths than this are drawn bold. */
const MANY_PATHS = 100;

export function newPen(width: number, height: number): Pen {
  const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", {
    willReadFrequently: true,
  });
  if (!pen) throw new Error("This browser cannot draw on a canvas");
  return pen;
}

/** From then on the pen draws in meters about the corner of `from`. */
export function aim(pen: Pen, onto: Grid, from: Grid): void {
  const scale = pen.canvas.width / onto.width / onto.spacing;
  const half = onto.spacing / 2;
  pen.setTransform(scale, 0, 0, scale, (from.x - onto.x + half) * scale, (from.y - onto.y + half) * scale);
}

export function drawPixels(
  pen: Pen,
  { width, height, spacing }: Grid,
  pixels: Uint8ClampedArray<ArrayBuffer>,
): void {
  const source = newPen(width, height);
  source.putImageData(new ImageData(pixels, width, height), 0, 0);
  pen.drawImage(source.canvas, -spacing / 2, -spacing / 2, width * spacing, height * spacing);
}

/** A mask becomes a color's opacity, and each label a color of its own. */
export function tinted(
  { values, kind }: Piece & { shape: "samples" },
  color: string,
): Uint8ClampedArray<ArrayBuffer> {
  const probe = newPen(1, 1);
  probe.fillStyle = color;
  probe.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = probe.getImageData(0, 0, 1, 1).data;
  const pixels = new Uint8ClampedArray(4 * values.length);
  const isLabel = kind === Kind.label && rangeOf(values)[1] > 1;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] ?? 0;
    const label = isLabel ? LABEL_COLORS[Math.abs(Math.round(value)) % LABEL_COLORS.length] : undefined;
    pixels[4 * i] = label ? label >> 16 : red;
    pixels[4 * i + 1] = label ? (label >> 8) & 255 : green;
    pixels[4 * i + 2] = label ? label & 255 : blue;
    pixels[4 * i + 3] = label ? 255 : alpha * Math.min(value, 1);
  }
  return pixels;
}

/** In one stroke for as long as the width stays about the same. */
export function strokePath(
  pen: Pen,
  { positions, widths, ends }: Piece & { shape: "paths" },
  path: number,
  thinnest: number,
): void {
  pen.lineCap = pen.lineJoin = "round";
  const [first, end] = [ends[path - 1] ?? 0, ends[path] ?? 0];
  for (let i = first; i < end; i++) {
    const [x, y] = [positions[3 * i] ?? 0, positions[3 * i + 2] ?? 0];
    const width = Math.max(widths[i] ?? 0, thinnest);
    if (i > first) pen.lineTo(x, y);
    const changes = Math.abs(width - pen.lineWidth) > width / 8;
    if (i > first && (changes || i === end - 1)) pen.stroke();
    if (i > first && !changes) continue;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineWidth = width;
  }
}

/** Weights lie lowest, then colors, masks and lines. */
function depthOf({ piece, isSelected }: LoadedOverlay): number {
  if (isSelected) return 4;
  return piece.shape === "colors" ? Number(piece.kind === Kind.color) : piece.shape === "samples" ? 2 : 3;
}

export function paintCover({ ground: { grid }, overlays }: Patch): {
  color?: HTMLCanvasElement;
  wet?: HTMLCanvasElement;
} {
  const hasLines = overlays.some(({ piece }) => piece.shape === "paths");
  const scale = hasLines ? Math.max(Math.floor(LINE_PIXELS / Math.max(grid.width, grid.height)), 1) : 1;
  const hairline = (2 * grid.spacing) / scale;
  const pens: { color?: Pen; wet?: Pen } = {};
  for (const { piece, color, isSelected } of [...overlays].sort((a, b) => depthOf(a) - depthOf(b))) {
    const penFor = (name: keyof typeof pens) => {
      const pen = (pens[name] ??= newPen(grid.width * scale, grid.height * scale));
      aim(pen, grid, piece.grid);
      return pen;
    };
    if (piece.shape === "colors") drawPixels(penFor("color"), piece.grid, piece.pixels);
    if (piece.shape === "samples")
      drawPixels(penFor(color ? "color" : "wet"), piece.grid, tinted(piece, color ?? "#fff"));
    if (piece.shape !== "paths") continue;
    piece.flags.forEach((flags, path) => {
      const isRiver = flags & PathFlag.downhill && !color;
      const pen = penFor(isRiver ? "wet" : "color");
      pen.strokeStyle = isRiver ? "#fff" : (color ?? (flags & PathFlag.outline ? OUTLINE_COLOR : ROAD_COLOR));
      strokePath(pen, piece, path, isSelected && piece.ends.length < MANY_PATHS ? 3 * hairline : hairline);
    });
  }
  return { color: pens.color?.canvas, wet: pens.wet?.canvas };
}
