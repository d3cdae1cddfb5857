import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { type TestContext, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { type RawData, WebSocket, WebSocketServer } from 'ws';

import { type Intent, Room, type RoomOptions, Universe } from '@orrery/client';

import { Playhead } from '../src/room_playhead.js';
import { serve, type Server, until } from './programs.js';

const MOON = 'g:milky-way/s:SOL/b:2.0';
const SPAWN: Intent = { type: 'spawn', entity: 'ship.ada', frame: MOON, orbit: true };
const PARK: Intent = { type: 'spawn', entity: 'ship.parked', frame: MOON, latitude_deg: 10, longitude_deg: 20 };
const BURN: Intent = { type: 'control', entity: 'ship.ada', thrust: [0, 0, 1], torque: [0, 0.2, 0] };

async function start(t: TestContext, flags: string[] = [], port = 0): Promise<Server> {
  const server = await serve(flags, port);
  t.after(() => server.stop());
  return server;
}

async function join(t: TestContext, url: string, options?: RoomOptions): Promise<Room> {
  const room = await Room.join(url, 'test', options);
  t.after(() => room.dispose());
  return room;
}

/** Passes a room's messages on, after `edit` has had each of the server's texts, and `delayMs` later each way. */
async function tamper(t: TestContext, server: Server, edit: (text: string) => string | string[], delayMs = 0): Promise<string> {
  const later = (action: () => void) => (delayMs > 0 ? setTimeout(action, delayMs) : action());
  const proxy = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  t.after(() => proxy.close());
  proxy.on('connection', (near, { url }) => {
    const far = new WebSocket(`ws://127.0.0.1:${server.port}${url}`);
    const opened = new Promise((resolve) => far.once('open', resolve));
    far.on('error', () => near.close()); // At a test's end, the server goes before the client stops trying.
    near.on('message', (data) => opened.then(() => later(() => far.send(String(data))))).on('close', () => far.terminate());
    const passOn = (data: RawData, binary: boolean) => (binary ? near.send(data) : [edit(String(data))].flat().map((text) => near.send(text)));
    far.on('message', (data, binary) => later(() => passOn(data, binary))).on('close', () => near.close());
  });
  await once(proxy, 'listening');
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
}

const distance = (a: readonly number[], b: readonly number[]) => Math.hypot(...a.map((part, i) => part - b[i]));

test('members run the same world, and steer only their own ships', async (t) => {
  const server = await start(t, ['--seed', 'another']);
  const strays: string[] = [];
  const ada = await join(t, server.url, { onDiverged: (why) => strays.push(why) });
  const tick = await ada.send(SPAWN);
  assert.deepEqual([ada.mode, [...ada.owned], ada.now > tick], ['lockstep', ['ship.ada'], true]);
  await ada.send(BURN);
  const bo = await join(t, server.url, { onDiverged: (why) => strays.push(why) });
  await assert.rejects(bo.send(BURN), { code: 'forbidden' });
  await assert.rejects(ada.send({ ...BURN, thrust: [0, NaN, 0] }), { code: 'bad_message', message: /thrust/ });
  const joined = bo.now;
  await until(() => bo.now > joined + 64 && ada.now === bo.now);
  assert.deepEqual(bo.state(), ada.state());
  assert.deepEqual(strays, []);
  await assert.rejects(Room.join(server.url, '../stream'), { code: 'bad_argument' });
});

test('a handler runs only between `join` and `dispose`, and misses nothing in between', async (t) => {
  const server = await start(t);
  const early = [{ type: 'event', name: 'first' }, { type: 'event', name: 'second' }, { type: 'ask', ask: 1 }];
  // They follow the welcome, as in a busy room.
  const url = await tamper(t, server, (text) => (text.includes('"welcome"') ? [text, ...early.map((one) => JSON.stringify(one))] : text));
  const heard: string[] = [];
  const stays: Room = await join(t, url, {
    onEvent: ({ name }) => heard.push(`${name} ${stays.connected}`),
    onAsk: () => (heard.push(`ask ${stays.connected}`), { accept: false }),
  });
  await until(() => heard.length === 3);
  const leaves: Room = await join(t, url, { onEvent: ({ name }) => (heard.push(name), leaves.dispose()) });
  await until(() => heard.length > 3);
  assert.deepEqual(heard, ['first true', 'second true', 'ask true', 'first']);
});

test('a client that missed an intent notices by the hash, and recovers from a snapshot', async (t) => {
  const server = await start(t);
  const url = await tamper(t, server, (text) => text.replace(/"intents":\[.*"control".*\]/, '"intents":[]'));
  const strays: string[] = [];
  const ada = await join(t, url, { universe: await Universe.create(), onDiverged: (why) => strays.push(why) });
  await ada.send(SPAWN);
  await ada.send(BURN);
  await until(() => (ada.state().entities['ship.ada'].control as { thrust: number[] }).thrust[2] === 1);
  const recovered = ada.now;
  await until(() => ada.now > recovered + 64);
  assert.deepEqual([strays.length, ada.mode], [1, 'lockstep']);
  assert.match(strays[0], /the hash is not the server's/);
});

test('a client that cannot follow the simulation falls back to snapshots', async (t) => {
  const server = await start(t);
  const universe = await Universe.create();
  const edits: [RegExp, string][] = [
    [/"world_stamp":"/, '"world_stamp":"other'],
    [/"intents":\[\]/, '"intents":[{"type":"later"}]'],
  ];
  for (const [index, edit] of edits.entries()) {
    const room = await join(t, await tamper(t, server, (text) => text.replace(...edit)), { universe });
    await until(() => room.mode === 'snapshots');
    await room.send({ ...SPAWN, entity: `ship.${index}` });
    assert.ok(room.state().entities[`ship.${index}`]);
  }
});

test('a client comes back to its ship after the server is killed', async (t) => {
  const folder = mkdtempSync(`${tmpdir()}/orrery-`);
  const first = await start(t, ['--data-dir', folder]);
  const events: string[] = [];
  const ada = await join(t, first.url, { onInterrupted: () => events.push('down'), onResumed: () => events.push('up') });
  await ada.send(SPAWN);
  first.freeze(true);
  const unanswered = assert.rejects(ada.send(BURN), { code: 'unreachable' });
  await first.stop();
  await unanswered;
  assert.ok(ada.scene().entities['ship.ada']);
  await start(t, ['--data-dir', folder], first.port);
  t.after(() => rmSync(folder, { recursive: true }));
  await until(() => ada.connected);
  await ada.send(BURN);
  assert.deepEqual([events, [...ada.owned]], [['down', 'up'], ['ship.ada']]);
  assert.deepEqual([...(await join(t, first.url, { key: ada.key, mode: 'snapshots' })).owned], ['ship.ada']);
});

test('both modes draw between ticks, and keep a parked ship on its ground', async (t) => {
  const hidden = ['--private-seed', '--seed', randomBytes(32).toString('hex')];
  for (const [mode, flags] of [['lockstep', []], ['snapshots', hidden]] as const) {
    const room = await join(t, (await start(t, [...flags])).url);
    await Promise.all([room.send(SPAWN), room.send(PARK)]);
    const spawned = room.now;
    await until(() => room.scene().tick > spawned + 16);
    assert.equal(room.mode, mode);
    const ground = room.state().entities['ship.parked'].ground!;
    let fractions = 0;
    for (let before = room.scene(); fractions < 20; await sleep(5)) {
      const scene = room.scene();
      const [was, is] = [before, scene].map(({ entities }) => entities['ship.ada']);
      const expected = Math.hypot(...is.velocity_m_s) * (scene.time_s - before.time_s);
      assert.ok(Math.abs(distance(was.position_m, is.position_m) - expected) <= 0.01 + expected / 1000, mode);
      assert.ok(distance(scene.entities['ship.parked'].ground_position_m, ground.position_m) < 0.001, mode);
      if (!Number.isInteger(scene.tick)) fractions++;
      before = scene;
    }
  }
});

test('over a link of 150 ms, a walker sets off before the server has heard of it', async (t) => {
  const url = await tamper(t, await start(t), (text) => text, 75);
  const universe = await Universe.create();
  for (const predict of [true, false]) {
    const room = await join(t, url, { universe, predict });
    const entity = `walker.${predict}`;
    const site = { latitude_deg: 10, longitude_deg: predict ? 20 : 21 };
    await room.send({ type: 'spawn', entity, frame: MOON, ...site });
    await room.send({ type: 'edit', entity, frame: MOON, edit: { type: 'flatten', ...site, radius_m: 50 } });
    const place = (ticks: number) => room.scene(ticks / 0.064).entities[entity].ground_position_m;
    const settled = room.now + 96;
    const started = performance.now();
    const ticksNow = () => (performance.now() - started) * 0.064;
    await until(() => (place(ticksNow()), room.now > settled));
    const sentAt = ticksNow();
    const from = place(sentAt);
    const walked = room.send({ type: 'walk', entity, forward_m_s: 8 });
    // No message can arrive before this frame, since the test has not yielded.
    assert.equal(distance(place(sentAt + 2.5), from) > 0.05, predict);
    const tick = await walked;
    await until(() => (place(ticksNow()), room.now > tick + 16));
    const scene = room.scene(ticksNow() / 0.064);
    const expected = (8 * (scene.tick - tick)) / 64;
    assert.ok(Math.abs(distance(scene.entities[entity].ground_position_m, from) - expected) < 0.01);
    assert.equal(scene.tick > room.now + 4, predict);
  }
});

test('a thin client sees what is near it, and one that asks gets whole states', async (t) => {
  const { url } = await start(t);
  const thin = await join(t, url, { mode: 'snapshots', viewRadiusM: 1000 });
  const whole = await join(t, url, { mode: 'snapshots', changes: false });
  await whole.send(SPAWN);
  await thin.send({ ...PARK, data: { fuel: 1 } } as Intent);
  await thin.send({ type: 'set', entity: PARK.entity, data: { fuel: null } });
  await until(() => !thin.state().entities['ship.ada'] && whole.now >= thin.now);
  assert.deepEqual(Object.keys(whole.state().entities), ['ship.ada', 'ship.parked']);
  const [near, exact] = [thin, whole].map((room) => room.state().entities[PARK.entity]);
  assert.deepEqual(Object.keys(near).sort(), Object.keys(exact));
  assert.ok(distance(near.velocity_m_s, exact.velocity_m_s) < 0.001);
  await assert.rejects(thin.sendAll([SPAWN]), { code: 'forbidden' });
  await assert.rejects(thin.send({ type: 'set', entity: PARK.entity, data: { a: 'é'.repeat(40_000) } }), { code: 'too_large' });
});

test('the playhead runs evenly through ticks that come in bursts', () => {
  const playhead = new Playhead();
  const steps: number[] = [];
  for (let frame = 0, before = 0; frame < 600; frame++) {
    const nowMs = frame * 10;
    const tick = playhead.move(nowMs, 0, Math.floor((nowMs * 0.064) / 3) * 3, 3);
    if (frame > 300) steps.push(tick - before);
    before = tick;
  }
  assert.ok(Math.min(...steps) > 0.6 && Math.max(...steps) < 0.68, `${Math.min(...steps)} to ${Math.max(...steps)}`);
});

test("the server's bot lands a ship, unless its owner takes over", async (t) => {
  const ada = await join(t, (await start(t)).url, { mode: 'snapshots' });
  const site = { entity: 'ship.parked', latitude_deg: 10, longitude_deg: 20 };
  await ada.send({ ...PARK, altitude_m: 0.3 } as Intent);
  const climb = assert.rejects(ada.runBot({ type: 'orbit', entity: site.entity }), { code: 'cancelled' });
  await ada.runBot({ type: 'land', ...site });
  await climb;
  assert.equal(ada.state().entities[site.entity].landed, true);
});
