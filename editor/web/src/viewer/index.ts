// Draws any world from a source of windows, with three.js alone. docs/viewer.md tells how.
export { Camera, type Mode } from "./camera";
export { follow, stepOf, type Pointer } from "./controls";
export { FULL_QUALITY, Landscape, type Quality } from "./landscape";
export * from "./source";
export { Phase } from "./stream";
export type { Terrain } from "./terrain";
export { Viewer } from "./viewer";
