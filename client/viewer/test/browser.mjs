// A server and a headless Chromium on loopback, for the tests, the benchmark and the screenshots.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const PROGRAM = process.env.ORRERY_PROGRAM ?? fileURLToPath(new URL('../../../build/release/orrery', import.meta.url));
/** Software WebGL on a busy machine can take this long over one picture. */
const PATIENCE_MS = 240_000;

export async function startServer(flags = [], port = 0) {
  const child = spawn(PROGRAM, ['serve', '--listen', `127.0.0.1:${port}`, ...flags], { stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(child, 'exit');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
  if (typeof line !== 'string') throw new Error(`${PROGRAM} serve ${flags.join(' ')} ended with status ${line}`);
  return { url: `${line.split(' ').at(-1)}/`, stop: () => (child.kill('SIGKILL'), ended) };
}

export function startBrowser(flags = []) {
  const executablePath = process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic', ...flags] });
}

/** `page.problems` gathers what reaches the console as an error. With `drawing: false` only `picture` draws. */
export async function openPage(browser, url, { drawing = false, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 800, height: 450 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  page.problems = [];
  page.on('console', (message) => message.type() === 'error' && page.problems.push(message.text()));
  page.on('pageerror', (error) => page.problems.push(error.stack));
  await page.addInitScript((drawing) => {
    let viewer;
    Object.defineProperty(window, 'viewer', { get: () => viewer, set: (made) => (viewer = Object.assign(made, { drawing })) });
  }, drawing);
  await page.goto(url);
  return page;
}

/** Polls from outside, since the page's policy forbids the evaluation that Playwright's own waiting uses. */
export async function until(page, condition, argument) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await page.evaluate(condition, argument))) {
    if (Date.now() > deadline || page.problems.some((text) => /^\w*Error|status of 500/.test(text))) {
      throw new Error(`this never held: ${condition}\n${page.problems.join('\n')}`);
    }
    await page.waitForTimeout(50);
  }
}

const steps = (page, count) =>
  page.evaluate((left) => new Promise((resolve) => window.viewer.onStep.push(() => --left === 0 && resolve())), count);

/** Waits until the camera is at rest and has all that it needs. */
export async function settle(page) {
  await until(page, () => window.viewer !== undefined);
  do {
    await until(page, () => window.viewer.settled && !window.travel.searching);
    await steps(page, 3);
  } while (await page.evaluate(() => document.body.dataset.state === 'loading'));
}

/** Draws the view as it is now, once and in full, and gives the page as a PNG or a JPEG. */
export async function picture(page, options = {}) {
  await page.evaluate(() => window.viewer.drawNow());
  await until(page, () => !window.viewer.stage.busy);
  return page.screenshot(options);
}

/** Jumps to a place, as typing it after the # of the URL does. */
export async function goTo(page, place) {
  await page.evaluate((place) => {
    const changed = new Promise((resolve) => addEventListener('hashchange', () => resolve(), { once: true }));
    location.hash = place;
    return changed;
  }, place);
  await settle(page);
}
