// Grass is the viewer's own dressing, not a prop of the universe: it is sown on the finest patches by their cover.
import type { Triple } from '../inputs.js';
import { groundPoint_m, patchDirection, type PatchId } from '../ground/cube_sphere.js';
import { CELLS, heightOnGrid } from '../ground/patch_grid.js';
import { type PatchMesh, SAMPLES, type Shape } from '../ground/patch_mesh.js';
import { mix, noise, randomFrom, smoothstep } from '../textures/noise.js';

const TUFTS_PER_M2 = 5;
/** The beach is bare up to this height. */
const BEACH_M = 3.5;

/** Tufts, laid out as a list of props. It runs in a worker. */
export function sowGrass(id: PatchId, { heights_m, tones, soils }: Pick<PatchMesh, 'heights_m' | 'tones' | 'soils'>, shape: Shape): Float64Array {
  const random = randomFrom(`${id.i} ${id.j}`);
  const [first, last] = [0, 1].map((s) => groundPoint_m(shape.radii_m, patchDirection(id, s, 0), 0));
  const width_m = Math.hypot(...first.map((part, axis) => part - last[axis]));
  const tufts: number[] = [];
  for (let tries = TUFTS_PER_M2 * width_m ** 2; tries > 0; tries--) {
    const [s, t] = [random(), random()];
    const sample = 4 * (Math.round(t * (SAMPLES - 1)) * SAMPLES + Math.round(s * (SAMPLES - 1)));
    const height_m = heightOnGrid(heights_m, s, t);
    const riseTo = (u: number, v: number) => heightOnGrid(heights_m, u, v) - height_m;
    const step = (along: number) => along + (along < 0.5 ? 1 : -1) / CELLS;
    const slope = (Math.hypot(riseTo(step(s), t), riseTo(s, step(t))) * CELLS) / width_m;
    const clump = noise(8 * ((id.i % 128) + s), 8 * ((id.j % 128) + t), 0);
    const lush = (soils[sample + 1] / 255) * smoothstep(110, 60, tones[sample + 3]) * smoothstep(0.8, 0.5, slope);
    if (random() > lush * (lush + 0.2 + 0.7 * clump) || height_m < (shape.sea_level_m ?? -Infinity) + BEACH_M) continue;
    const up = patchDirection(id, s, t);
    tufts.push(...groundPoint_m(shape.radii_m, up, height_m), mix(0.22, 0.5, random()) * (1 + 0.5 * clump), ...upright(up, 2 * Math.PI * random()));
  }
  return Float64Array.from(tufts);
}

// The quaternion that turns about +Y by the heading, and then takes +Y to `up`.
function upright([x, y, z]: Triple, heading_rad: number): number[] {
  const [sin, cos] = [Math.sin(heading_rad / 2), Math.cos(heading_rad / 2)];
  const parts = [z * cos + x * sin, (1 + y) * sin, z * sin - x * cos, (1 + y) * cos];
  const length = Math.hypot(...parts);
  return length > 0 ? parts.map((part) => part / length) : [1, 0, 0, 0];
}
