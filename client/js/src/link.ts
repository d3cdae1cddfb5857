// A WebSocket to one universe, which greets the server, watches for silence, and connects again when it drops.
import { type ErrorCode, OrreryError } from './errors.js';
import { Reload } from './reload.js';

/** What the server says of its universe, as in `/v1/universe`. */
export interface ServerUniverse {
  stamp: string;
  /** Null where it is private. */
  seed: string | null;
  generation: Record<string, number>;
  limits: Record<string, number>;
}

export type Message = Record<string, unknown>;

export interface LinkEvents {
  onWelcome(universe: ServerUniverse): void;
  onMessage(message: Message): void;
  onPiece(message: ArrayBuffer): void;
  /** Only where `hello.reloads` is set. Gives whether to go on under the new stamp. */
  onReload(reload: Reload): boolean;
  onInterrupted(reason: OrreryError): void;
  /** For good. */
  onClosed(reason: OrreryError): void;
}

export interface LinkSettings {
  openSocket(): WebSocket;
  hello: { stamp?: string; token?: string; credit_bytes?: number; reloads?: boolean; [key: string]: unknown };
  silenceMs: number;
}

export const MAX_MESSAGE_BYTES = 1 << 20;
const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 10_000;
const FINAL_CODES = ['stale_stamp', 'forbidden'];

/** The URL of a route such as `stream`, from a server's base URL, or that of its universe or of a stream. */
export function routeUrl(server: string | URL, route: string): URL {
  let url: URL | undefined;
  try {
    url = new URL(server, globalThis.location?.href);
  } catch {
    // Refused below, with the other kinds of wrong URL.
  }
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) {
    throw new OrreryError('bad_argument', `'${server}' is not a server's URL, such as http://127.0.0.1:7420`);
  }
  url.protocol = url.protocol.replace(/^(http|ws)/, route.endsWith('stream') ? 'ws' : 'http');
  url.pathname = url.pathname.replace(/\/v1\/(u\/\w+\/)?((rooms\/[\w-]+\/)?stream|universe(\/\w+)?)$|\/$/, '') + `/v1/${route}`;
  url.hash = '';
  return url;
}

/** The stamp that a URL under `/v1/u/STAMP/` insists on. */
export function stampIn(server: string | URL): string | undefined {
  return /\/v1\/u\/(\w+)\//.exec(String(server))?.[1];
}

export function errorIn({ code, message }: Message): OrreryError {
  return new OrreryError(
    typeof code === 'string' ? (code as ErrorCode) : 'internal',
    typeof message === 'string' ? message : '',
  );
}

export class Link {
  ready = false;
  /** No hello has had the token, and no server has accepted it. */
  isTokenNew = false;
  closed: OrreryError | undefined;
  #socket: WebSocket | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #retryTimer: ReturnType<typeof setTimeout> | undefined;
  readonly #retries = new Map<unknown, () => void>();
  #quietHalves = 0;
  #firstWelcome: Message | undefined;
  #heldBack: (string | ArrayBuffer)[] | undefined;
  #failures = 0;
  #lastError: OrreryError | undefined;

  constructor(
    readonly settings: LinkSettings,
    readonly events: LinkEvents,
  ) {}

  connect(): void {
    const socket = (this.#socket = this.settings.openSocket());
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      const { hello } = this.settings;
      // The server may have reloaded while the link was down.
      const stamp = hello.reloads && this.#firstWelcome ? undefined : hello.stamp;
      socket.send(JSON.stringify({ type: 'hello', protocol: 1, ...hello, stamp }));
      this.isTokenNew = false;
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onerror = (event) => this.#onSocketError(event as ErrorEvent);
    socket.onclose = ({ code }) => this.#lose(this.#lastError ?? this.#unreachable(`it closed with code ${code}`));
    this.#lastError = undefined;
    this.#quietHalves = 0;
    this.#watch();
  }

  /** Does nothing while the link is down. */
  send(message: Message): void {
    if (this.ready) this.#socket?.send(JSON.stringify(message));
  }

  setToken(token: string): void {
    if (this.closed) throw this.closed;
    this.settings.hello.token = token;
    this.isTokenNew = true;
    this.send({ type: 'token', token });
  }

  /** Does `retry` after the server's wait, unless the link drops first. One timer serves all that wait. */
  later(waitMs: number, key: unknown, retry: () => void): void {
    this.#retries.set(key, retry);
    this.#retryTimer ??= setTimeout(
      () => {
        const due = [...this.#retries.values()];
        this.#forgetRetries();
        for (const action of due) action();
      },
      Math.min(waitMs, LONGEST_WAIT_MS),
    );
  }

  close(reason: OrreryError): void {
    if (this.closed) return;
    this.closed = reason;
    this.#hangUp();
    this.events.onClosed(reason);
  }

  #receive(data: string | ArrayBuffer): void {
    this.#quietHalves = 0;
    if (this.#heldBack) return void this.#heldBack.push(data);
    if ((typeof data === 'string' ? data.length : data.byteLength) > MAX_MESSAGE_BYTES) {
      return this.#refuse('a message of over 1 MiB');
    }
    if (typeof data !== 'string')
      return this.ready ? this.events.onPiece(data) : this.#refuse('content before its welcome');
    let message: Message | undefined;
    try {
      message = JSON.parse(data);
    } catch {
      // Refused below, as is JSON of another shape.
    }
    if (typeof message?.type !== 'string')
      return this.#refuse(`${JSON.stringify(data.slice(0, 80))}, which is no message`);
    if (message.type === 'welcome' && !this.ready) return this.#welcome(message);
    if (message.type === 'token_accepted') this.isTokenNew = false;
    if (message.type === 'reload' && this.ready) return this.#awaitReload(message);
    if (message.type === 'error' && message.id === undefined && message.view === undefined) {
      // It may be the reason for a close that follows.
      this.#lastError = errorIn(message);
      if (!this.ready) this.#lose(this.#lastError);
    } else if (this.ready) {
      this.#lastError = undefined;
      this.events.onMessage(message);
    }
  }

  #welcome(message: Message): void {
    const { hello } = this.settings;
    if (typeof message.stamp !== 'string') return this.#refuse('a welcome with no stamp');
    if ((hello.stamp ??= message.stamp) !== message.stamp) {
      // No reload changes the seed or the release.
      const first = this.#firstWelcome;
      const isReload = first?.seed === message.seed && JSON.stringify(first?.generation) === JSON.stringify(message.generation);
      if (!this.#follow(new Reload(message.stamp, hello.stamp), first !== undefined && isReload)) return;
    }
    this.ready = true;
    if (this.isTokenNew) this.setToken(hello.token!);
    this.#firstWelcome ??= message;
    this.events.onWelcome(message as unknown as ServerUniverse);
  }

  // Several messages can arrive in one task. Whoever awaits an earlier one must have it before hearing of the reload.
  #awaitReload({ stamp, changed }: Message): void {
    if (typeof stamp !== 'string') return this.#refuse('a reload with no stamp');
    const heldBack: (string | ArrayBuffer)[] = (this.#heldBack = []);
    setTimeout(() => {
      if (this.#heldBack !== heldBack) return;
      this.#heldBack = undefined;
      this.#follow(new Reload(stamp, this.settings.hello.stamp!, changed as Message), true);
      for (const data of heldBack) if (this.ready) this.#receive(data);
    });
  }

  #follow(reload: Reload, isPossible: boolean): boolean {
    const { hello } = this.settings;
    hello.stamp = reload.stamp;
    if (isPossible && hello.reloads && this.events.onReload(reload)) return !this.closed;
    this.close(new OrreryError('stale_stamp', `the server now has the stamp ${reload.stamp}, not ${reload.previousStamp}`));
    return false;
  }

  #onSocketError({ error, message }: ErrorEvent): void {
    if (String(error?.code).startsWith('WS_ERR_')) this.#refuse(`a frame that cannot be read: ${message}`);
    else if (message) this.#lastError ??= this.#unreachable(message);
  }

  // A browser cannot ping, and a dead link may never close by itself.
  #watch(): void {
    this.#timer = setTimeout(() => {
      if (++this.#quietHalves > 2) return this.#lose(this.#unreachable('it fell silent'));
      if (this.ready) this.#failures = 0;
      if (this.#quietHalves === 2) this.send({ type: 'heartbeat' });
      this.#watch();
    }, this.settings.silenceMs / 2);
  }

  #lose(reason: OrreryError): void {
    const isFinal = reason.code === 'unauthorized' ? !this.isTokenNew : FINAL_CODES.includes(reason.code);
    if (!this.#firstWelcome || isFinal) return this.close(reason);
    const wasReady = this.ready;
    this.#hangUp();
    // The wait is random so that a restarted server does not meet all its clients at once.
    const waitMs = Math.random() * Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** this.#failures++);
    this.#timer = setTimeout(() => this.connect(), waitMs);
    if (wasReady) this.events.onInterrupted(reason);
  }

  #forgetRetries(): void {
    clearTimeout(this.#retryTimer);
    this.#retryTimer = undefined;
    this.#retries.clear();
  }

  #hangUp(): void {
    this.#forgetRetries();
    clearTimeout(this.#timer);
    this.ready = false;
    this.#heldBack = undefined;
    const socket = this.#socket;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.onerror = () => {}; // In Node, an error that nothing hears ends the process.
    socket.close();
  }

  #refuse(what: string): void {
    this.close(new OrreryError('bad_message', `the server sent ${what}`));
  }

  #unreachable(why: string): OrreryError {
    return new OrreryError('unreachable', `there is no link to ${this.#socket?.url}: ${why}`);
  }
}
