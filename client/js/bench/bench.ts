// The module's size and start, its speed against native SSE4, and its memory over many patches.
// Usage: npm run bench [-- PATCHES]
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

import { Universe } from '@orrery/client';

import { ROOT } from '../test/programs.js';
import { landing, MOON } from '../test/workloads.js';

const BODIES = { Moon: '2.0', Earth: '2', Mars: '3', Europa: '4.1', Mercury: '0', Titan: '5.5' };
const STARTS = 21;
const memoryPatches = Number(process.argv[2] ?? 100_000);

// CPU time, so that other work on the machine counts on neither side.
function nativeMs(addresses: string[]): number {
  const script = 'TIMEFORMAT="%U %S"; { time "$0" get --simd sse4 --format raw - >/dev/null; } 2>&1';
  const times = execFileSync('bash', ['-c', script, `${ROOT}build/release/orrery`], { input: addresses.join('\n') });
  return (
    1000 *
    times
      .toString()
      .split(' ')
      .reduce((sum, seconds) => sum + Number(seconds), 0)
  );
}

function wasmMs(addresses: string[]): number {
  const before = process.cpuUsage();
  for (const address of addresses) universe.bytes(address);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function reportStarts(): void {
  const script = `${ROOT}client/js/compiled/bench/start.js`;
  const starts = Array.from({ length: STARTS }, () => JSON.parse(execFileSync(process.execPath, [script]).toString()));
  for (const [key, what] of Object.entries({ ready: 'Read, compiled and instantiated', stamped: 'With its stamp' })) {
    const ms = starts.map((start) => Math.round(start[key])).sort((a, b) => a - b);
    console.log(`${what}: ${ms[STARTS >> 1]} ms, from ${ms[0]} to ${ms.at(-1)} in ${STARTS} new processes`);
  }
}

reportStarts();
const universe = await Universe.create();
const module = readFileSync(`${ROOT}client/js/dist/orrery.wasm`);
console.log(`The module: ${module.length} bytes, ${gzipSync(module).length} gzipped`);

wasmMs(landing('g:milky-way/s:SOL/b:1').slice(0, 300)); // Lets the engine optimise, on a body that is not measured.
for (const [name, index] of Object.entries(BODIES)) {
  const addresses = landing(`g:milky-way/s:SOL/b:${index}`);
  const native = (nativeMs(addresses) - nativeMs(addresses.slice(0, 1))) / (addresses.length - 1);
  wasmMs(addresses.slice(0, 1)); // Neither side counts the body's sketch.
  const wasm = wasmMs(addresses.slice(1)) / (addresses.length - 1);
  console.log(
    `${name}: ${wasm.toFixed(2)} ms a patch, against ${native.toFixed(2)} with SSE4: ${(wasm / native).toFixed(2)}×`,
  );
}

for (let n = 1; n <= memoryPatches; n++) {
  universe.bytes(`${MOON}/r:${n % 6}.12.${n % 4096}.${(n * 37) % 4093}`);
  if (n % Math.ceil(memoryPatches / 10) !== 0) continue;
  globalThis.gc?.();
  const { rss, heapUsed } = process.memoryUsage();
  const [wasm, heap, resident] = [universe.memoryBytes, heapUsed, rss].map((bytes) => (bytes / 1e6).toFixed(1));
  console.log(`After ${n} patches: WebAssembly ${wasm} MB, heap ${heap} MB, resident ${resident} MB`);
}
