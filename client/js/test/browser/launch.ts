// Opens a page in a headless browser that reaches only this machine, and waits for what the page posts to /report.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { text } from 'node:stream/consumers';

const TIMEOUT_MS = 300_000;
const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };
const FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.max_script_run_time': 0,
};

function commandFor(browser: string, profile: string, url: string): [string, string[]] {
  if (browser === 'firefox') {
    const lines = Object.entries(FIREFOX_PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
    writeFileSync(join(profile, 'user.js'), lines.join(''));
    return [process.env.FIREFOX ?? 'firefox-esr', ['--headless', '--no-remote', '--profile', profile, url]];
  }
  const flags = [
    ...['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking'],
    ...['--disable-component-update', '--disable-sync', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  return [process.env.CHROMIUM ?? 'chromium', [...flags, `--user-data-dir=${profile}`, url]];
}

/** Serves `folder` with no special headers. `extra` holds made-up files by path. */
export async function reportOf(
  browser: string,
  folder: string,
  page: string,
  extra: Record<string, string> = {},
): Promise<string> {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url!, 'http://127.0.0.1').pathname;
    if (path === '/report') return void (server.emit('report', await text(request)), response.end());
    try {
      const body = extra[path] ?? readFileSync(join(folder, path));
      response.setHeader('Content-Type', TYPES[extname(path)] ?? 'application/octet-stream').end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const profile = mkdtempSync(join(tmpdir(), 'orrery-browser-'));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${page}`;
  const child = spawn(...commandFor(browser, profile, url), { stdio: 'ignore', detached: true });
  const exited = once(child, 'exit');
  try {
    const reported = once(server, 'report', { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return (await Promise.race([reported, exited.then(() => Promise.reject(new Error(`${browser} exited early`)))]))[0];
  } finally {
    // The whole group, since the browser's helpers would go on writing to its profile.
    if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    server.close();
    server.closeAllConnections();
    await exited;
    await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  }
}
