// One cold start, for bench.ts: prints when the universe was ready and when its stamp was known, in milliseconds.
import { Universe } from '@orrery/client';

const started = performance.now();
const universe = await Universe.create();
const ready = performance.now() - started;
const { stamp } = universe;
console.log(JSON.stringify({ ready, stamped: performance.now() - started, stamp }));
