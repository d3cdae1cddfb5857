import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { after, before, test } from 'node:test';

import { PatchSource, Room, serverTiles, type TileSource, Universe, WorkerPool, World } from '@orrery/client';

import { nativeBytes, orrery, serve, type Server, until } from './programs.js';

const MOON = 'g:milky-way/s:SOL/b:2.0';
const PATCH = `${MOON}/r:4.12.1515.2498`;
const park = (entity: string, longitude_deg: number) => ({ type: 'spawn', entity, frame: MOON, latitude_deg: 10, longitude_deg }) as const;

const folder = mkdtempSync(`${tmpdir()}/orrery-tiles-`);
const flags = ['--universe', `${folder}/game.json`, '--raster-dir', `${folder}/tiles`];
let server: Server;
let published: Uint8Array;

before(async () => {
  writeFileSync(`${folder}/moon.raw`, Uint16Array.from({ length: 1024 * 512 }, (_, i) => 30000 + 20000 * Math.sin(i / 70) * Math.cos(i / 9e4)));
  const edits = [{ type: 'heightmap', file: 'moon.raw', low_m: -9000, high_m: 11000 }];
  writeFileSync(`${folder}/game.json`, JSON.stringify({ version: 1, overrides: { [MOON]: { edits } } }));
  published = orrery('stamp', '--published', ...flags);
  server = await serve(flags);
});
after(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

function counted(): TileSource & { names: string[] } {
  const names: string[] = [];
  return Object.assign((name: string) => (names.push(name), serverTiles(server.url)(name)), { names });
}

test('a universe names the tile that it lacks, and fetches only what a call needs', async () => {
  const tiles = counted();
  const universe = await Universe.create({ published, tiles });
  assert.throws(() => universe.bytes(PATCH), { code: 'missing_tile', message: new RegExp(universe.rasters[0]), tiles: universe.rasters });
  assert.ok(nativeBytes([PATCH], ...flags).equals(await universe.withTiles(() => universe.bytes(PATCH))));
  assert.equal(tiles.names.length, 2);
  await universe.fetchAllTiles();
  assert.equal(new Set(tiles.names).size, readdirSync(`${folder}/tiles`).length - 1);
  assert.ok(nativeBytes([`${MOON}/r:1.0.0.0`], ...flags).equals(universe.bytes(`${MOON}/r:1.0.0.0`)));
});

test("a tile with another's bytes is refused by its name, on this thread and in workers", async () => {
  const tiles = async () => new Uint8Array(99);
  const universe = await Universe.create({ published, tiles });
  const refusal = { code: 'missing_tile', message: new RegExp(`${universe.rasters[0]}.*SHA-256`) };
  await assert.rejects(universe.withTiles(() => universe.bytes(PATCH)), refusal);
  const pool = await WorkerPool.create({ published, tiles, workers: 1 });
  await assert.rejects(pool.get(PATCH), refusal).finally(() => pool.dispose());
});

test('a world that has lacked a tile gives no state', async () => {
  const universe = await Universe.create({ published });
  const world = World.create(universe);
  assert.throws(() => world.tick([park('ship.ada', 20)]), { code: 'missing_tile' });
  assert.throws(() => world.hash(), /has lacked a raster tile/);
});

test("a source's workers fetch their own tiles, and agree with the server", async (t) => {
  const source = await PatchSource.connect(server.url, { workers: 1, verifyShare: 1 });
  t.after(() => source.dispose());
  const addresses = [PATCH, `${MOON}/r:2.1.0.1`, `${MOON}/r:0.3.4.4/l:smooth`, `${MOON}/r:5.16.100.200`];
  const expected = nativeBytes(addresses, ...flags);
  assert.ok(expected.equals(Buffer.concat(await Promise.all(addresses.map((address) => source.get(address))))));
  assert.ok(expected.equals(Buffer.concat(await Promise.all(addresses.map((address) => source.pool!.get(address))))));
  assert.equal(source.mode, 'shared');
});

test('a source leaves to the server just what lacks a tile, and keeps its workers', async (t) => {
  let isFailing = false;
  const tiles: TileSource = (name) => (isFailing ? Promise.reject(new Error('no link')) : serverTiles(server.url)(name));
  const source = await PatchSource.connect(server.url, { workers: 1, verifyShare: 1, tiles });
  t.after(() => source.dispose());
  isFailing = true;
  assert.ok(nativeBytes([PATCH], ...flags).equals(await source.get(PATCH)));
  assert.deepEqual([source.mode, source.counts], ['shared', { server: 1, local: 0, verified: 0 }]);
});

test('a room stays in lockstep as it comes to new tiles', async (t) => {
  const diverged: string[] = [];
  const join = async () => {
    const room = await Room.join(server.url, 'mapped', { onDiverged: (why) => diverged.push(why) });
    t.after(() => room.dispose());
    return room;
  };
  const first = await join();
  await first.send(park('ship.ada', 20));
  const second = await join();
  const tick = await second.send(park('ship.bob', -120));
  await until(() => first.scene().tick > tick + 130 && second.now > tick + 130);
  assert.deepEqual([first.mode, second.mode, diverged], ['lockstep', 'lockstep', []]);
  assert.ok(first.state().entities['ship.bob'].landed);
});
