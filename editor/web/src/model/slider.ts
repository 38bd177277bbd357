// A slider's range, from the table or else from a number's bounds and default.
import { roundedTo } from "./handles";
import { words, type Row } from "./tables";

export interface Slider {
  low: number;
  high: number;
  /** Lengths that span orders of magnitude get more room at their small end. */
  power: number;
}

/** Bounds beyond this only keep a node from overflowing. */
const USEFUL_LIMIT = 2000;

function roundedUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return ([1, 2, 5].find((each) => each * unit >= value) ?? 10) * unit;
}

/** `usual` is the default, or any value that is typical. */
export function sliderOf(row: Row, usual: number, worldSize: number): Slider {
  const [least, most] = [Number(row.min ?? row.above ?? NaN), Number(row.max ?? NaN)];
  const isPlace = row.handle === "x" || row.handle === "y";
  const reach = isPlace
    ? worldSize
    : row.unit === "degrees" && !usual
      ? 360
      : roundedUp(
          4 * Math.abs(usual) || (row.unit === "m" ? worldSize / 16 : row.role === "integer" ? 20 : 1),
        );
  const guess = {
    low: Math.abs(least) <= USEFUL_LIMIT ? least : isPlace || (usual > 0 && row.unit !== "m") ? 0 : -reach,
    high: Math.abs(most) <= USEFUL_LIMIT && most <= 50 * reach ? most : reach,
  };
  const [low = guess.low, high = guess.high] = words(row.slider).map(Number);
  const isSkewed = low >= 0 && usual > low && usual - low < (high - low) / 6;
  return { low, high: Math.max(high, low + Number.EPSILON), power: isSkewed ? 2.5 : 1 };
}

/** With room for a value that was typed beyond its ends. */
export function widened(slider: Slider, value: number): Slider {
  const room = (past: number) => roundedUp(2 * past);
  if (value > slider.high) return { ...slider, high: slider.low + room(value - slider.low) };
  return value < slider.low ? { ...slider, low: slider.high - room(slider.high - value) } : slider;
}

/** In 0..1. */
export function shareOf({ low, high, power }: Slider, value: number): number {
  return Math.min(Math.max((value - low) / (high - low), 0), 1) ** (1 / power);
}

/** A short number that the row allows. */
export function valueAt(slider: Slider, row: Row, share: number): number {
  const exact = (at: number) => slider.low + (slider.high - slider.low) * at ** slider.power;
  const step = Math.max(exact(share + 0.02) - exact(share), row.role === "integer" ? 1 : 0);
  const value = roundedTo(exact(share), row.role === "integer" && step < 50 ? 1 : step / 2);
  const least =
    row.above === undefined
      ? Number(row.min ?? -Infinity)
      : Number(row.above) + 10 ** Math.floor(Math.log10(step));
  return Math.min(Math.max(value, least), Number(row.max ?? Infinity));
}
