// Meshes a square file of floats with delatin, and prints the number of triangles.
// usage: node delatin.mjs FILE MAX_ERROR
import {readFileSync} from 'node:fs';
import Delatin from 'delatin';

const bytes = readFileSync(process.argv[2]);
const heights = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
const tin = new Delatin(heights, Math.sqrt(heights.length));
tin.run(Number(process.argv[3]));
console.log(tin.triangles.length / 3);
