// A world that runs in this page, from a log or a tour.
import { type Scene, type Universe, World, type WorldState } from '@orrery/client';
import type { Content } from '../../content/content.js';
import { messageOf, tell } from '../../ui/status.js';
import type { Feed } from './feed.js';
import { serversUniverse } from './servers_universe.js';

const MAX_FILE_BYTES = 64 << 20;
export const TICKS_PER_S = 64;

export class Playback implements Feed {
  readonly warps = true;
  #failed = false;

  constructor(
    readonly title: string,
    readonly universe: Universe,
    readonly world: World,
  ) {}

  /** A tour or a log, told apart by what is in it. */
  static async open(content: Content, file: File): Promise<Playback> {
    const text = await textOf(file);
    if (text.trim() === '') throw new Error('it is empty');
    const universe = await serversUniverse(content);
    if (!/"stops"\s*:/.test(text)) return new Playback(file.name, universe, World.fromLog(universe, text));
    const world = World.create(universe);
    world.addTour(text);
    return new Playback(file.name, universe, world);
  }

  get status(): string | undefined {
    return this.#failed ? 'Stopped' : this.hasEnded ? 'It has ended' : undefined;
  }

  protected get hasEnded(): boolean {
    return !this.#failed && !this.world.playing && this.world.bots === 0;
  }

  advance(elapsed_s: number, warp: number): Scene {
    try {
      if (!this.#failed) this.world.runFrame(elapsed_s, warp);
    } catch (error) {
      this.fail(error);
    }
    return this.world.scene();
  }

  state(): WorldState {
    return this.world.state();
  }

  dispose(): void {
    this.world.dispose();
    this.universe.dispose();
  }

  protected fail(error: unknown): void {
    this.#failed = true;
    tell(`${this.title} stops here: ${messageOf(error)}.`, { lasting: true });
  }
}

/** As the command line reads it: plain or gzipped, in UTF-8 or UTF-16. */
async function textOf(file: File): Promise<string> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const stream =
    first === 0x1f && second === 0x8b ? file.stream().pipeThrough(new DecompressionStream('gzip')) : file.stream();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let reader = stream.getReader(), read = await reader.read(); !read.done; read = await reader.read()) {
    if ((size += read.value.length) > MAX_FILE_BYTES)
      throw new Error('it is over 64 MiB; orrery sim run plays any length');
    chunks.push(read.value);
  }
  // A FileReader, unlike Blob.text, heeds a byte-order mark.
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(new Blob(chunks));
  });
}
