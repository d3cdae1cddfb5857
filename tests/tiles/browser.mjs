// Headless Chromium on the pages of this folder. They have another origin than the server, so every request is CORS.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { chromium } from 'playwright-core';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript' };

export const CLIENTS = ['cesium', '3d-tiles-renderer'];

export async function openBrowser() {
  const files = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://127.0.0.1').pathname;
    const body = await readFile(new URL(`.${path}`, import.meta.url)).catch(() => null);
    response.writeHead(body ? 200 : 404, { 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream' });
    response.end(body);
  });
  await once(files.listen(0, '127.0.0.1'), 'listening');
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium']).toString().trim(),
    args: ['--enable-unsafe-swiftshader', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  return {
    /** Shows a tileset until nothing more loads. Gives the deepest level drawn, the picture and whatever went wrong. */
    async show(client, scene) {
      const page = await browser.newPage({ viewport: { width: scene.width, height: scene.height } });
      const errors = [];
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      page.on('pageerror', (error) => errors.push(error.message));
      try {
        await page.goto(`http://127.0.0.1:${files.address().port}/pages/${client}.html`);
        return { ...(await page.evaluate((asked) => window.show(asked), scene)), errors };
      } finally {
        await page.close();
      }
    },
    async close() {
      await browser.close();
      files.close();
    },
  };
}
