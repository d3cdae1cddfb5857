// Gets the patches for a camera above Mars from a server and local workers at once: node landing.mjs [SERVER]
import { PatchSource, readPatch, Universe } from '@orrery/client';

const source = await PatchSource.connect(process.argv[2] ?? 'http://127.0.0.1:7420');
if (source.reason) console.warn(source.reason.message);

const body = 'g:milky-way/s:SOL/b:3';
const universe = await Universe.create({ seed: 'orrery' });
const [ground] = universe.sample(body, [[0, 0, 1]]);
const { items } = universe.selectPatches({ body, position_m: [0, 0, ground.radius_m + 500] });

const patches = await Promise.all(items.slice(0, 64).map(({ address }) => source.get(address)));
const highest = Math.max(...patches.map((bytes) => Math.max(...readPatch(bytes).elevations_m)));
console.log(
  `${patches.length} patches in the mode ${source.mode}; the highest point is at ${highest} m`,
  source.counts,
);
source.dispose();
