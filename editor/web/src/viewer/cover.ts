// What lies on the ground, painted as two pictures: its color, and where it is wet.
import { PathFlag, type Grid, type Overlay, type Piece } from "./source";

type Pen = CanvasRenderingContext2D;

export interface LoadedOverlay extends Overlay {
  piece: Piece;
}

const ROAD_COLOR = "#c8b898e6";
const OUTLINE_COLOR = "#1c202473";
const LABEL_COLORS = [0x8fa66b, 0xc2a36b, 0x7f98b0, 0xb57f6b, 0x6ba696, 0xa68bb0, 0xc9c27a, 0x8c8c8c];
/** The thinnest lines, in samples. */
const HAIRLINE = 1.1;
const BOLD_LINE = 3;
const THINNEST_RIVER = 0.4;
/** Fewer selected paths than this are drawn bold. */
const MANY_PATHS = 100;

export function newPen(width: number, height: number): Pen {
  const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", {
    willReadFrequently: true,
  });
  if (!pen) throw new Error("This browser cannot draw on a canvas");
  return pen;
}

/** Red, green, blue and alpha, to 255. */
export function partsOf(color: string): Uint8ClampedArray {
  const probe = newPen(1, 1);
  probe.fillStyle = color;
  probe.fillRect(0, 0, 1, 1);
  return probe.getImageData(0, 0, 1, 1).data;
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
  { values, isLabel }: Piece & { shape: "samples" },
  color: string,
): Uint8ClampedArray<ArrayBuffer> {
  const [red = 0, green = 0, blue = 0, alpha = 0] = partsOf(color);
  const pixels = new Uint8ClampedArray(4 * values.length);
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
  return piece.shape === "colors" ? Number(!piece.isWeights) : piece.shape === "samples" ? 2 : 3;
}

/** Whether a path's box comes within its width of a grid. */
function touches(
  { grid, positions, widths, ends }: Piece & { shape: "paths" },
  path: number,
  onto: Grid,
): boolean {
  const [west, north] = [onto.x - grid.x, onto.y - grid.y];
  const [east, south] = [west + onto.width * onto.spacing, north + onto.height * onto.spacing];
  let sides = 0;
  for (let i = ends[path - 1] ?? 0; i < (ends[path] ?? 0) && sides < 15; i++) {
    const x = positions[3 * i] ?? 0;
    const y = positions[3 * i + 2] ?? 0;
    const width = widths[i] ?? 0;
    sides |= (x + width > west ? 1 : 0) | (x - width < east ? 2 : 0);
    sides |= (y + width > north ? 4 : 0) | (y - width < south ? 8 : 0);
  }
  return sides === 15;
}

export function paintCover(grid: Grid, overlays: LoadedOverlay[]): { color?: ImageData; wet?: ImageData } {
  const pens: { color?: Pen; wet?: Pen } = {};
  for (const { piece, color, isSelected } of [...overlays].sort((a, b) => depthOf(a) - depthOf(b))) {
    const penFor = (name: keyof typeof pens) => {
      const pen = (pens[name] ??= newPen(grid.width, grid.height));
      aim(pen, grid, piece.grid);
      return pen;
    };
    if (piece.shape === "colors") drawPixels(penFor("color"), piece.grid, piece.pixels);
    if (piece.shape === "samples")
      drawPixels(penFor(color ? "color" : "wet"), piece.grid, tinted(piece, color ?? "#fff"));
    if (piece.shape !== "paths") continue;
    piece.flags.forEach((flags, path) => {
      if (!touches(piece, path, grid)) return;
      const isRiver = flags & PathFlag.downhill && !color;
      const pen = penFor(isRiver ? "wet" : "color");
      const samples =
        isSelected && piece.ends.length < MANY_PATHS ? BOLD_LINE : isRiver ? THINNEST_RIVER : HAIRLINE;
      pen.strokeStyle = isRiver ? "#fff" : (color ?? (flags & PathFlag.outline ? OUTLINE_COLOR : ROAD_COLOR));
      strokePath(pen, piece, path, samples * grid.spacing);
    });
  }
  const pixelsOf = (pen?: Pen) => pen?.getImageData(0, 0, grid.width, grid.height);
  return { color: pixelsOf(pens.color), wet: pixelsOf(pens.wet) };
}
