// A server on loopback that welcomes its client and then answers as a test says.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import type { TestContext } from 'node:test';

import { type WebSocket, WebSocketServer } from 'ws';

export interface Get {
  id: number;
  address: string;
}

export function piece(
  id: number,
  body: Uint8Array,
  { kind = 2, encoding = 0, total = body.length, offset = 0 } = {},
): Buffer {
  const header = Buffer.alloc(16);
  header.writeUInt32LE(id, 0);
  header.set([kind, encoding], 4);
  header.writeUInt32LE(total, 8);
  header.writeUInt32LE(offset, 12);
  return Buffer.concat([header, body]);
}

export function mockServer(t: TestContext, stamp: string, answer: (get: Get, socket: WebSocket) => void): Promise<string> {
  return scriptedServer(t, (message, socket) => {
    if (message.type === 'hello') socket.send(JSON.stringify({ type: 'welcome', stamp, seed: 'orrery' }));
    if (message.type === 'get') answer(message, socket);
  });
}

/** The test answers the hello too. */
export async function scriptedServer(
  t: TestContext,
  answer: (message: Get & { type: string; token?: string; sequence?: number }, socket: WebSocket) => void,
): Promise<string> {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  server.on('connection', (socket) => socket.on('message', (text) => answer(JSON.parse(text.toString()), socket)));
  t.after(() => {
    for (const socket of server.clients) socket.terminate();
    server.close();
  });
  await once(server, 'listening');
  return `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
