// Usage: node dev.mjs [--server URL] [--port N] [--wasm FILE] [--main FILE] [--out FOLDER]
// Serves the page from source, bundled afresh at each load, and passes /v1/ on to a running `orrery serve`.
import { readFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { basename, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { buildPage } from './build.mjs';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml', '.wasm': 'application/wasm' };

const names = ['server', 'port', 'wasm', 'main', 'out'];
const { values } = parseArgs({ options: Object.fromEntries(names.map((name) => [name, { type: 'string' }])) });
const { server = 'http://127.0.0.1:7420', port = '7421', out = fileURLToPath(new URL('dist', import.meta.url)) } = values;
const orrery = new URL(server);

async function answer(asked, reply) {
  const { pathname } = new URL(asked.url, orrery);
  if (pathname.startsWith('/v1/')) {
    const { method, headers, url: path } = asked;
    const passed = request(orrery, { method, headers, path }, (got) => got.pipe(reply.writeHead(got.statusCode, got.headers)));
    return asked.pipe(passed.on('error', (error) => reply.writeHead(502).end(error.message)));
  }
  if (pathname === '/') await buildPage({ ...values, out, debug: true });
  const name = basename(pathname) || 'index.html';
  const bytes = await readFile(join(out, name));
  reply.writeHead(200, { 'Content-Type': TYPES[extname(name)] ?? 'text/plain' }).end(bytes);
}

function passSocketOn({ url, rawHeaders }, near) {
  const far = connect(Number(orrery.port), orrery.hostname);
  const headers = rawHeaders.map((text, i) => text + (i % 2 ? '\r\n' : ': ')).join('');
  far.write(`GET ${url} HTTP/1.1\r\n${headers}\r\n`);
  near.pipe(far).pipe(near);
  near.on('error', () => far.destroy());
  far.on('error', () => near.destroy());
}

const listener = createServer((asked, reply) =>
  answer(asked, reply).catch((error) => reply.writeHead(error.code === 'ENOENT' ? 404 : 500).end(error.message)),
);
listener.on('upgrade', passSocketOn);
listener.listen(Number(port), '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${listener.address().port}`));
