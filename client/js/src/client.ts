import { Core } from './core.js';
import { asOrreryError, checkWhole, disposedError, OrreryError } from './errors.js';
import { socketOpener } from './host.js';
import { errorIn, Link, MAX_MESSAGE_BYTES, type Message, routeUrl, type ServerUniverse, stampIn } from './link.js';
import { checkOptions, type OptionKeys } from './options.js';
import type { PatchAndLayers } from './patch.js';
import { HEADER_BYTES, Reassembly } from './reassembly.js';
import { Given, type Reload } from './reload.js';
import { Request, type RequestOptions, RequestQueue } from './requests.js';
import { type Camera, FIRST_ITEM_ID, type View, type ViewEvents, Views } from './views.js';

export type { ServerUniverse };

export interface ClientOptions {
  token?: string;
  /** Refuses a server that has another universe. A URL under `/v1/u/STAMP/` sets it too. */
  stamp?: string;
  /** `packed`, the default, is about a quarter of the size. `raw` needs no WebAssembly. */
  encoding?: 'raw' | 'packed';
  /** How much may be on its way at once; 1 MiB by default. */
  creditBytes?: number;
  /** The most unfinished content that is held; 256 MiB by default. */
  maxContentBytes?: number;
  /** A link that is silent for about this long counts as dropped; 20 s by default. */
  silenceMs?: number;
  /** Aborts connecting, and nothing after it. */
  signal?: AbortSignal;
  /** The link dropped. The client connects again by itself, and asks again for what was open. */
  onInterrupted?(reason: OrreryError): void;
  onResumed?(): void;
  /**
   * The server has taken another document: drop what `reload.touches`. Open gets and views go on under the new stamp.
   * Without this, the client goes on only if nothing that it has given has changed, and no `stamp` was set.
   */
  onReload?(reload: Reload): void;
  /** The client has stopped for good, for instance because the server now has another universe. */
  onClosed?(reason: OrreryError): void;
}

/** A PatchSource takes these too, and handles the other two itself. */
export const LINK_KEYS: OptionKeys<Omit<ClientOptions, 'onInterrupted' | 'onResumed'>> = {
  token: true,
  stamp: true,
  encoding: true,
  creditBytes: true,
  maxContentBytes: true,
  silenceMs: true,
  signal: true,
  onReload: true,
  onClosed: true,
};
const CLIENT_KEYS: OptionKeys<ClientOptions> = { ...LINK_KEYS, onInterrupted: true, onResumed: true };

const MAX_OPEN_GETS = 4096; // What every server allows. The rest wait here.

type Get = Request<Uint8Array>;

/** For a PatchSource, which hears of each reload first, and notes what it gives from elsewhere. */
export let shareClient: (client: Client, onReload: () => void) => Given;

/** The network client. All that it gives comes from one universe, unless `onReload` has said otherwise. */
export class Client {
  static {
    shareClient = (client, onReload) => {
      client.#onReload = onReload;
      return client.#given;
    };
  }

  readonly #given = new Given();
  #onReload: (() => void) | undefined;
  readonly #link: Link;
  readonly #views: Views;
  readonly #reassembly: Reassembly;
  readonly #waiting = new RequestQueue<Get>();
  readonly #open = new Map<number, Get>();
  readonly #welcomed: Promise<void>;
  #universe: ServerUniverse | undefined;
  #nextId = 0;
  #owedBytes = 0;
  #receivedBytes = 0;

  private constructor(openSocket: () => WebSocket, core: Core | undefined, options: ClientOptions) {
    const { stamp, token, creditBytes = 1 << 20, maxContentBytes = 1 << 28, silenceMs = 20_000 } = options;
    const reloads = options.onReload !== undefined || stamp === undefined;
    const hello = { stamp, token, reloads, credit_bytes: checkWhole('creditBytes', creditBytes, 1, 2 ** 31) };
    let settle: { resolve(): void; reject(reason: OrreryError): void };
    this.#welcomed = new Promise((resolve, reject) => (settle = { resolve, reject }));
    this.#reassembly = new Reassembly(core, checkWhole('maxContentBytes', maxContentBytes, 1, 2 ** 31));
    this.#link = new Link(
      { openSocket, hello, silenceMs: checkWhole('silenceMs', silenceMs, 1, 2 ** 31) },
      {
        onMessage: (message) => this.#onMessage(message),
        onPiece: (message) => this.#onPiece(message),
        onWelcome: (universe) => {
          const resumed = this.#universe !== undefined;
          this.#universe = universe;
          this.#views.resume();
          this.#sendWaiting();
          if (resumed) options.onResumed?.();
          else settle.resolve();
        },
        onReload: (reload) => {
          if (!options.onReload && this.#given.isTouchedBy(reload)) return false;
          this.#universe = { ...this.universe, stamp: reload.stamp };
          this.#reassembly.clear();
          this.#views.reload(reload);
          this.#onReload?.();
          try {
            options.onReload?.(reload);
          } catch (thrown) {
            // The program may not have dropped the old content, so it gets none of the new.
            this.#link.close(asOrreryError(thrown));
          }
          return true;
        },
        onInterrupted: (reason) => {
          this.#takeBackOpenGets();
          options.onInterrupted?.(reason);
        },
        onClosed: (reason) => {
          if (!this.#universe) return settle.reject(reason);
          this.#takeBackOpenGets();
          for (const get of this.#waiting.takeAll()) get.fail(reason);
          this.#views.failAll(reason);
          if (reason.code !== 'disposed') options.onClosed?.(reason);
        },
      },
    );
    this.#views = new Views(this.#link, core ? 'packed' : 'raw');
  }

  /** `server` is such as `http://127.0.0.1:7420` or `wss://example.com/v1/stream`. The first try must succeed. */
  static async connect(server: string | URL, options: ClientOptions = {}): Promise<Client> {
    checkOptions('Client.connect', options, CLIENT_KEYS);
    const url = routeUrl(server, 'stream');
    const openSocket = await socketOpener(MAX_MESSAGE_BYTES);
    const core = options.encoding === 'raw' ? undefined : await Core.create();
    const { signal } = options;
    signal?.throwIfAborted();
    const client = new Client(() => openSocket(url), core, { ...options, stamp: options.stamp ?? stampIn(server) });
    const abort = () => client.dispose();
    signal?.addEventListener('abort', abort);
    try {
      client.#link.connect();
      await client.#welcomed;
      return client;
    } catch (thrown) {
      throw signal?.aborted ? signal.reason : asOrreryError(thrown, 'unreachable');
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  get universe(): ServerUniverse {
    return this.#universe!;
  }

  get stamp(): string {
    return this.universe.stamp;
  }

  get connected(): boolean {
    return this.#link.ready;
  }

  /** All content so far, as it came over the link: packed, and with its headers. */
  get receivedBytes(): number {
    return this.#receivedBytes;
  }

  /** An address's canonical bytes. It waits through a dropped link or a busy server, until `signal` aborts. */
  async get(address: string, options: RequestOptions = {}): Promise<Uint8Array> {
    this.#checkOpen();
    const get: Get = new Request(address, options);
    this.#waiting.push(get);
    this.#sendWaiting();
    return get.promise;
  }

  /** A patch with its water and its biome, which the server makes in one pass. All three are of one stamp. */
  async patchAndLayers(address: string, options?: RequestOptions): Promise<PatchAndLayers> {
    const { stamp } = this;
    const asked = [address, `${address}/l:water`, `${address}/l:biome`].map((part) => this.get(part, options));
    const [patch, water, biome] = await Promise.all(asked);
    return stamp === this.stamp ? { patch, water, biome } : this.patchAndLayers(address, options);
  }

  /** Lets the server choose the patches or cells that a camera needs. */
  view(camera: Camera, events: ViewEvents): View {
    this.#checkOpen();
    return this.#views.open(camera, events);
  }

  /** Says that you have these from elsewhere, so that no view sends them. */
  hold(addresses: readonly string[]): void {
    this.#checkOpen();
    this.#views.hold(addresses);
    for (const address of addresses) this.#given.note(address);
  }

  /** Says that you threw these away, so that a view sends them again when it needs them. */
  discard(addresses: readonly string[]): void {
    this.#checkOpen();
    this.#views.discard(addresses);
  }

  /** Replaces the token with a later one for the same subject. */
  setToken(token: string): void {
    this.#link.setToken(token);
  }

  /** Closes the link, and rejects what is open. */
  dispose(): void {
    this.#link.close(disposedError('Client'));
  }

  #checkOpen(): void {
    if (this.#link.closed) throw this.#link.closed;
  }

  #sendWaiting(): void {
    const most = Math.min(MAX_OPEN_GETS, this.universe.limits?.max_open_gets_per_connection || MAX_OPEN_GETS);
    while (this.#link.ready && this.#open.size < most) {
      const get = this.#waiting.pop();
      if (!get) return;
      const id = this.#nextId++ % FIRST_ITEM_ID;
      this.#open.set(id, get);
      get.onEnd = () => {
        // It is still listed only if the server has not ended it.
        if (this.#open.delete(id)) this.#link.send({ type: 'cancel', id });
        this.#reassembly.forget(id);
        this.#sendWaiting();
      };
      this.#sendGet(id);
    }
  }

  #sendGet(id: number): void {
    const get = this.#open.get(id);
    if (get)
      this.#link.send({
        type: 'get',
        id,
        address: get.address,
        priority: get.priority,
        encoding: this.#views.encoding,
      });
  }

  #takeBackOpenGets(): void {
    for (const get of this.#open.values()) {
      get.onEnd = undefined;
      this.#waiting.push(get);
    }
    this.#open.clear();
    this.#reassembly.clear();
    this.#owedBytes = 0;
  }

  #onMessage(message: Message): void {
    if (message.type !== 'error' || typeof message.id !== 'number') return this.#views.receive(message);
    const { id, retry_after_ms } = message;
    const error = errorIn(message);
    this.#reassembly.forget(id);
    // The server also ends gets when it closes a link that has fallen silent, or whose token expired before the next came.
    const precedesClose = error.code === 'cancelled' || (error.code === 'unauthorized' && this.#link.isTokenNew);
    const passing = typeof retry_after_ms === 'number' || precedesClose;
    const get = this.#open.get(id);
    if (get && passing) return this.#link.later(Number(retry_after_ms ?? 1000), get, () => this.#sendGet(id));
    const item = this.#views.items.get(id);
    this.#unlist(id);
    if (!passing) (get ?? item)?.fail(error);
  }

  #onPiece(message: ArrayBuffer): void {
    if (message.byteLength < HEADER_BYTES) {
      return this.#link.close(new OrreryError('bad_message', 'the server sent a binary message with no header'));
    }
    this.#receivedBytes += message.byteLength;
    this.#returnCredit(message.byteLength);
    const id = new DataView(message).getUint32(0, true);
    const asker = this.#open.get(id) ?? this.#views.items.get(id);
    if (!asker) return;
    let bytes: Uint8Array | undefined;
    try {
      bytes = this.#reassembly.add(id, asker.address, message);
    } catch (thrown) {
      this.#reassembly.forget(id);
      this.#views.items.delete(id);
      return asker.fail(asOrreryError(thrown));
    }
    if (!bytes) return;
    this.#unlist(id);
    this.#given.note(asker.address);
    asker.succeed(bytes);
  }

  #unlist(id: number): void {
    this.#open.delete(id);
    this.#views.items.delete(id);
  }

  #returnCredit(bytes: number): void {
    this.#owedBytes += bytes;
    if (this.#owedBytes < this.#link.settings.hello.credit_bytes! / 4) return;
    this.#link.send({ type: 'credit', bytes: this.#owedBytes });
    this.#owedBytes = 0;
  }
}
