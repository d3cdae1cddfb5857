import assert from 'node:assert/strict';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { randomBytes } from 'node:crypto';
import { test, type TestContext } from 'node:test';

import { type SourceMode, PatchSource, type SourceOptions, Universe } from '@orrery/client';

import { mockServer, piece } from './mock_server.js';
import { nativeBytes, serve, until } from './programs.js';
import { landing } from './workloads.js';

const SOME = landing().slice(0, 150);

async function connected(t: TestContext, flags: string[], options: SourceOptions = {}) {
  const modes: SourceMode[] = [];
  let announce = () => {};
  const changed = () => new Promise<void>((resolve) => (announce = resolve));
  const onModeChange = (mode: SourceMode) => (modes.push(mode), announce());
  const rig = { server: await serve(flags), source: undefined as unknown as PatchSource, modes, changed };
  t.after(() => (rig.source?.dispose(), rig.server.stop()));
  rig.source = await PatchSource.connect(rig.server.url, { workers: 1, onModeChange, ...options });
  return rig;
}

async function expectBytes(source: PatchSource, addresses: string[], ...flags: string[]): Promise<void> {
  const all = Buffer.concat(await Promise.all(addresses.map((address) => source.get(address))));
  assert.ok(all.equals(nativeBytes(addresses, ...flags)));
}

test("it takes the server's universe, shares the work, and checks a sample", async (t) => {
  const { source } = await connected(t, ['--seed', 'theirs'], { verifyShare: 0.25 });
  await expectBytes(source, SOME, '--seed', 'theirs');
  await assert.rejects(source.get('g:milky-way/s:NOWHERE'), { code: 'not_found' });
  const { server, local, verified } = source.counts;
  assert.equal(source.mode, 'shared');
  assert.equal(server + local, SOME.length);
  assert.ok(server > 0 && local > 0 && verified > 0, JSON.stringify(source.counts));
  const open = SOME.map((address) => assert.rejects(source.get(address), { code: 'disposed' }));
  source.dispose();
  await Promise.all([...open, assert.rejects(source.get(SOME[0]), { code: 'disposed' })]);
});

test('a patch comes with its layers from either side', async (t) => {
  const { source } = await connected(t, [], { verifyShare: 1 });
  const addresses = [0, 1, 2, 3].map((face) => `g:milky-way/s:SOL/b:2/r:${face}.3.1.2`);
  const expected = nativeBytes(addresses.flatMap((address) => [address, `${address}/l:water`, `${address}/l:biome`]));
  for (const side of [source, source.client, source.pool!]) {
    const all = await Promise.all(addresses.map((address) => side.patchAndLayers(address)));
    assert.ok(Buffer.concat(all.flatMap(({ patch, water, biome }) => [patch, water, biome])).equals(expected));
  }
  assert.equal(source.mode, 'shared');
});

test('it goes on when the link drops, shares again later, and never takes another universe', async (t) => {
  const rig = await connected(t, []);
  await Promise.all([rig.changed(), expectBytes(rig.source, SOME), rig.server.stop()]);
  assert.equal(rig.source.reason?.code, 'unreachable');
  [, rig.server] = await Promise.all([rig.changed(), serve([], rig.server.port)]);
  await Promise.all([rig.changed(), rig.server.stop()]);
  [, rig.server] = await Promise.all([rig.changed(), serve(['--seed', 'another'], rig.server.port)]);
  assert.deepEqual(rig.modes, ['local', 'shared', 'local', 'local']);
  assert.equal(rig.source.reason?.code, 'stale_stamp');
  await expectBytes(rig.source, SOME.slice(0, 9));
});

test('a server that hangs holds nothing up, and is then given up on', async (t) => {
  const rig = await connected(t, [], { silenceMs: 2000 });
  rig.server.freeze(true);
  const changed = rig.changed();
  await expectBytes(rig.source, SOME.slice(0, 9));
  await changed;
  assert.match(rig.source.reason!.message, /silent/);
});

test('it uses the server alone, and says why, if the stamps differ or the seed is private', async (t) => {
  const secret = randomBytes(24).toString('hex');
  const cases: [string[], SourceOptions, RegExp][] = [
    [['--seed', 'theirs'], { seed: 'ours' }, /its seed is "theirs"/],
    [['--seed', secret, '--private-seed'], {}, /seed is private/],
  ];
  for (const [flags, options, why] of cases) {
    const { source } = await connected(t, flags, options);
    assert.equal(source.mode, 'server');
    assert.match(source.reason!.message, why);
    await expectBytes(source, SOME.slice(0, 9), ...flags.slice(0, 2));
  }
});

test('workers that could not get the universe start when the link is back', async (t) => {
  const server = await serve();
  t.after(() => server.stop());
  const links: Socket[] = [];
  // The first connection is the WebSocket, and the second asks for the published universe.
  const relay = createServer((near) => {
    if (links.push(near) === 2) return void near.resetAndDestroy();
    pipeline(near, connect(server.port, '127.0.0.1'), near, () => near.destroy());
  }).listen(0, '127.0.0.1');
  t.after(() => relay.close());
  await once(relay, 'listening');
  const source = await PatchSource.connect(`http://127.0.0.1:${(relay.address() as AddressInfo).port}`, { workers: 1 });
  t.after(() => source.dispose());
  assert.deepEqual([source.mode, source.reason?.code], ['server', 'unreachable']);
  links[0].destroy();
  await until(() => source.mode === 'shared');
});

test('the check catches one flipped bit', async (t) => {
  const universe = await Universe.create();
  const url = await mockServer(t, universe.stamp, ({ id, address }, socket) => {
    socket.send(
      piece(
        id,
        universe.bytes(address).map((byte, i) => (i === 30_000 ? byte ^ 1 : byte)),
      ),
    );
  });
  const source = await PatchSource.connect(url, { seed: 'orrery', workers: 1, verifyShare: 1 });
  t.after(() => source.dispose());
  await Promise.all(SOME.map((address) => source.get(address)));
  assert.equal(source.mode, 'server');
  assert.match(source.reason!.message, /bytes for g:milky-way.* differ/);
});
