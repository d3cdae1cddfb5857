import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { test, type TestContext } from 'node:test';
import { promisify } from 'node:util';

import { applyEdits, type Camera, Client, type ClientOptions, PATCH_BYTES, Universe, unpackProps } from '@orrery/client';

import { mockServer, piece, scriptedServer } from './mock_server.js';
import { nativeBytes, orrery, serve, until } from './programs.js';
import { landing, MOON, PATCH } from './workloads.js';

async function connected(t: TestContext, options: ClientOptions = {}, flags: string[] = []) {
  const pair = { server: await serve(flags), client: undefined as unknown as Client };
  t.after(() => (pair.client?.dispose(), pair.server.stop()));
  pair.client = await Client.connect(pair.server.url, options);
  return pair;
}

test('records, patches and layers come whole in either encoding, on little credit', async (t) => {
  const layers = ['water', 'biome', 'smooth'].map((name) => `g:milky-way/s:SOL/b:2/r:4.1.0.1/l:${name}`);
  const addresses = [PATCH, 'g:milky-way/s:SOL', MOON, ...layers, ...landing().slice(0, 9)];
  for (const encoding of ['raw', 'packed'] as const) {
    const { client } = await connected(t, { encoding, creditBytes: 5000 });
    await assert.rejects(client.get('g:milky-way/s:SOL/b:99'), { code: 'not_found' });
    assert.ok(
      Buffer.concat(await Promise.all(addresses.map((address) => client.get(address)))).equals(nativeBytes(addresses)),
    );
  }
});

test('a URL with a stamp insists on that universe', async (t) => {
  const { client, server } = await connected(t);
  (await Client.connect(`${server.url}/v1/u/${client.stamp}/stream`)).dispose();
  await assert.rejects(Client.connect(`${server.url}/v1/u/${'0'.repeat(64)}/stream`), { code: 'stale_stamp' });
});

test('an urgent get overtakes, a signal cancels, and gets past the limit wait their turn', async (t) => {
  const { client } = await connected(t, {}, ['--max-open-gets-per-connection', '4096']);
  const stop = new AbortController();
  let done = 0;
  const slow = landing().map((address) => client.get(address, { signal: stop.signal }).then(() => done++));
  await client.get(`${MOON}/r:0.0.0.0`, { priority: 1 });
  assert.ok(done < 900);
  stop.abort(new Error('enough'));
  await assert.rejects(Promise.all(slow), /enough/);
  const many = await Promise.all(Array.from({ length: 9000 }, () => client.get(MOON)));
  assert.deepEqual(many[8999], many[0]);
});

test('a landing ends with every patch, though its server is killed and later stopped', async (t) => {
  let interruptions = 0;
  const pair = await connected(t, { onInterrupted: () => interruptions++, creditBytes: 100_000 });
  const gets = landing().map((address) => pair.client.get(address));
  for (const [reached, signal] of [
    [200, 'SIGKILL'],
    [500, 'SIGTERM'],
  ] as const) {
    await gets[reached];
    await pair.server.stop(signal);
    pair.server = await serve([], pair.server.port);
  }
  assert.ok(Buffer.concat(await Promise.all(gets)).equals(nativeBytes(landing())));
  assert.ok(interruptions >= 1);
});

test('a view brings props with no get, as the program reads them, and a world takes them away', async (t) => {
  const { client } = await connected(t);
  const universe = await Universe.create();
  const position_m = [0, 0, universe.sample(MOON, [[0, 0, 1]])[0].radius_m + 2] as const;
  const items = new Map<string, Uint8Array>();
  const camera = { body: MOON, position_m, max_patches: 12, smooth_below_level: 1, prop_detail: 0.05 };
  await new Promise((onDone, onError) => client.view(camera, { onItem: items.set.bind(items), onDone, onError }));
  for (const address of items.keys()) assert.equal(address.endsWith('/l:smooth'), address.includes('.0.0.0'), address);
  const lists = [...items].filter(([address]) => address.endsWith('/o:packed'));
  assert.ok(lists.length >= 7);
  const [address, bytes] = lists.reduce((a, b) => (a[1].length > b[1].length ? a : b));
  assert.deepEqual(bytes, universe.bytes(address));
  const props = unpackProps(bytes);
  const named = props.map(({ kind, patch, ordinal }) => `${MOON}/r:${patch}/o:${kind}.${ordinal}`);
  const printed = JSON.parse(String(orrery('get', address))).props;
  assert.ok(props.length > 10 && props.length === printed.length);
  props.forEach(({ position_m: at_m, orientation, reach_m, size_m }, n) => {
    assert.deepEqual({ ...printed[n], orientation }, { address: named[n], position_m: at_m, orientation, reach_m, size_m });
    assert.ok(orientation.every((part, axis) => Math.abs(part - printed[n].orientation[axis]) < 1e-9));
  });
  const left = await applyEdits({ edits: {}, taken: { [named[0]]: 'ship.ada' } }, address, bytes);
  assert.deepEqual(unpackProps(left), props.slice(1));
  assert.throws(() => unpackProps(bytes.subarray(0, bytes.length - 1)), { code: 'bad_argument' });
});

test('a view brings the selection once over a restart, and again what is discarded', async (t) => {
  const pair = await connected(t, { creditBytes: 50_000 });
  const universe = await Universe.create();
  const ground = {
    body: MOON,
    position_m: [9e3, 5e4, 1.76e6],
    forward: [1, 0, -1],
    fov_deg: 50,
    width_px: 900,
    height_px: 700,
    max_error_px: 3,
    detail_radius_m: 5,
    detail_center_m: [0, 1.74e6, 0],
    max_level: 9,
    max_patches: 200,
  } as const;
  const ship = { position_ly: [-26580, 68, 0], radius_ly: 9, max_band: 1, max_cells: 12 } as const;
  const follow = (camera: Camera, restartAt = 0) =>
    new Promise<string[]>((resolve, onError) => {
      const items: string[] = [];
      const view = pair.client.view(camera, {
        onItem: async (address) => {
          if (items.push(address) !== restartAt) return;
          await pair.server.stop();
          pair.server = await serve([], pair.server.port);
        },
        onDone: () => (view.close(), resolve(items.sort())),
        onError,
      });
    });
  const patches = await follow(ground, 20);
  assert.deepEqual(
    patches,
    universe
      .selectPatches(ground)
      .items.map((item) => item.address)
      .sort(),
  );
  pair.client.discard(patches.slice(0, 3));
  assert.deepEqual(await follow(ground), patches.slice(0, 3));
  assert.deepEqual(
    await follow(ship),
    universe
      .selectCells(ship)
      .items.map((item) => item.address)
      .sort(),
  );
  await assert.rejects(follow({ ...ground, body: 'g:milky-way/s:SOL/b:4' }), { code: 'no_surface' });
});

test('a view is not done while its discard is on the way', async (t) => {
  const { client } = await connected(t);
  const camera = { body: MOON, position_m: [0, 0, 1.8e6], max_patches: 20 } as const;
  const needed = (await Universe.create()).selectPatches(camera).items.length;
  let items = 0;
  // The server's `view_done` follows the last item at once.
  const onItem = (address: string) => ++items === needed && client.discard([address]);
  await new Promise((onDone, onError) => client.view(camera, { onItem, onDone, onError }));
  assert.equal(items, needed + 1);
});

test('a view is done, though discards never stop', async (t) => {
  let views = 0;
  const url = await scriptedServer(t, ({ type, sequence }, socket) => {
    if (type === 'hello') socket.send(JSON.stringify({ type: 'welcome', stamp: 'stamp' }));
    if (type !== 'view') return;
    if (++views < 10) client.discard([PATCH]);
    socket.send(JSON.stringify({ type: 'view_done', view: 0, sequence }));
  });
  const client = await Client.connect(url);
  t.after(() => client.dispose());
  await new Promise((onDone, onError) => client.view({ position_ly: [0, 0, 0] }, { onItem() {}, onDone, onError }));
  assert.equal(views, 2);
});

test('a view that failed is closed on the server, though a move crossed the error', async (t) => {
  const { client } = await connected(t);
  const camera = { body: MOON, position_m: [0, 0, 1.8e6], max_patches: 6 } as const;
  const failed = new Promise((onError) => {
    const view = client.view({ ...camera, body: 'g:milky-way/s:SOL/b:4' }, { onItem() {}, onError });
    // This blocks, so the error is sent and not yet read.
    execFileSync('sleep', ['0.3']);
    view.move(camera);
  });
  await failed;
  // A connection may have four.
  for (let views = 0; views < 4; views++) {
    await new Promise((onDone, onError) => client.view(camera, { onItem() {}, onDone, onError }));
  }
});

test('it stops rather than mix two universes', async (t) => {
  let told = '';
  const pair = await connected(t, { onClosed: (reason) => (told = reason.code) });
  await pair.server.stop();
  const refused = assert.rejects(pair.client.get(PATCH), { code: 'stale_stamp' });
  pair.server = await serve(['--seed', 'another'], pair.server.port);
  await refused;
  assert.equal(told, 'stale_stamp');
});

test('connecting says why it failed, and a token lets it in', async (t) => {
  process.env.ORRERY_JWT_SECRET = 'a secret of thirty-two bytes or more, for this test';
  t.after(() => delete process.env.ORRERY_JWT_SECRET);
  const { client, server } = await connected(t, { token: orrery('token', '--subject', 'ada').toString().trim() });
  assert.equal((await client.get(PATCH)).length, PATCH_BYTES);
  await assert.rejects(Client.connect(server.url, { token: 'wrong' }), { code: 'unauthorized' });
  await assert.rejects(Client.connect('127.0.0.1:7420'), { code: 'bad_argument' });
  client.dispose();
  await assert.rejects(client.get(PATCH), { code: 'disposed' });
  await server.stop();
  await assert.rejects(Client.connect(server.url), { code: 'unreachable', message: /ECONNREFUSED/ });
});

for (const answer of [{ type: 'welcome', stamp: 'stamp' }, { type: 'error', code: 'unauthorized' }]) {
  test(`a token that is set between a hello and its ${answer.type} is used`, async (t) => {
    const tokens: string[] = [];
    const url = await scriptedServer(t, ({ type, token }, socket) => {
      if (token) tokens.push(`${type} ${token}`);
      if (type === 'get') socket.terminate();
      if (type !== 'hello') return;
      if (tokens.length === 2) client.setToken('new');
      socket.send(JSON.stringify(tokens.length === 2 ? answer : { type: 'welcome', stamp: 'stamp' }));
    });
    const client = await Client.connect(url, { token: 'old' });
    t.after(() => client.dispose());
    const cut = new AbortController();
    const cutting = client.get(PATCH, { signal: cut.signal });
    cut.abort();
    await assert.rejects(cutting);
    await until(() => tokens.length === 3);
    assert.deepEqual(tokens, ['hello old', 'hello old', answer.type === 'welcome' ? 'token new' : 'hello new']);
  });
}

test('a token that crosses the close for the old one saves the client and its gets', async (t) => {
  let latest: string | undefined;
  const url = await scriptedServer(t, ({ type, token, id }, socket) => {
    if (type === 'hello') {
      latest = token;
      socket.send(JSON.stringify({ type: 'welcome', stamp: 'stamp' }));
    } else if (type === 'get' && latest === 'new') {
      socket.send(piece(id, Buffer.from('{}'), { kind: 1 }));
    } else if (type === 'get') {
      for (const about of [{ id }, {}]) socket.send(JSON.stringify({ type: 'error', code: 'unauthorized', ...about }));
      socket.close();
    }
  });
  const client = await Client.connect(url, { token: 'old' });
  t.after(() => client.dispose());
  const got = client.get(MOON);
  client.setToken('new');
  assert.equal((await got).length, 2);
});

test('wss works with a trusted certificate, and with no other', async (t) => {
  const folder = mkdtempSync(`${tmpdir()}/orrery-tls-`);
  t.after(() => rmSync(folder, { recursive: true }));
  const [certificate, key] = [`${folder}/certificate.pem`, `${folder}/key.pem`];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test'.split(' ');
  const names = ['-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync('openssl', [...request, ...names, '-keyout', key, '-out', certificate], { stdio: 'ignore' });
  const server = await serve(['--tls-cert', certificate, '--tls-key', key]);
  t.after(() => server.stop());

  await assert.rejects(Client.connect(server.url), { code: 'unreachable', message: /wss:.*self.signed/ });
  // Node reads its extra authorities only as it starts.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: certificate };
  const script = `import { PatchSource } from '@orrery/client';
    const source = await PatchSource.connect('${server.url}', { workers: 1, verifyShare: 1 });
    await Promise.all(${JSON.stringify(landing().slice(0, 40))}.map((address) => source.get(address)));
    console.log(source.mode, source.counts.verified > 0);
    source.dispose();`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { env });
  assert.equal(stdout, 'shared true\n');
});

test('nonsense fails its own get, and a busy server is asked again', async (t) => {
  const few = new Uint8Array(10);
  const nonsense: Record<string, (id: number) => Buffer[]> = {
    huge: (id) => [piece(id, few, { kind: 1, total: 2 ** 32 - 1 })],
    gap: (id) => [piece(id, few, { kind: 1, total: 30 }), piece(id, few, { kind: 1, total: 30, offset: 20 })],
    growing: (id) => [piece(id, few, { kind: 1, total: 20 }), piece(id, few, { kind: 1, total: 30, offset: 10 })],
    overrun: (id) => [piece(id, few, { kind: 1, total: 5 })],
    empty: (id) => [piece(id, new Uint8Array(), { kind: 1, total: 5 })],
    kind: (id) => [piece(id, few, { kind: 9 })],
    '/r:short': (id) => [piece(id, few)],
    '/r:damaged': (id) => [piece(id, few, { encoding: 1 })],
  };
  let refusals = 2;
  const url = await mockServer(t, 'stamp', ({ id, address }, socket) => {
    if (address in nonsense) return nonsense[address](id).forEach((message) => socket.send(message));
    socket.send(piece(id + 1000, few));
    socket.send(JSON.stringify({ type: 'from_the_future' }));
    if (refusals-- > 0) socket.send(JSON.stringify({ type: 'error', id, code: 'overloaded', retry_after_ms: 5 }));
    else socket.send(piece(id, few, { kind: 1 }));
  });
  const client = await Client.connect(url);
  t.after(() => client.dispose());
  for (const address in nonsense) {
    await assert.rejects(client.get(address), { code: address === 'huge' ? 'too_large' : 'bad_message' }, address);
  }
  assert.deepEqual(await client.get('sound'), few);
});

test('a message that cannot be read ends the client', async (t) => {
  for (const message of ['<html>', 'null', Buffer.alloc(3), Buffer.alloc(2 << 20)]) {
    const client = await Client.connect(await mockServer(t, 'stamp', (_, socket) => socket.send(message)));
    await assert.rejects(client.get(PATCH), { code: 'bad_message' });
  }
});
