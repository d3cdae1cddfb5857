import { asOrreryError, checkWhole, disposedError, OrreryError } from './errors.js';
import { socketOpener } from './host.js';
import type { BotOrder, GameEvent, Intent } from './intents.js';
import { jsonOf } from './json_text.js';
import { errorIn, Link, MAX_MESSAGE_BYTES, type Message, routeUrl, type ServerUniverse, stampIn } from './link.js';
import { checkOptions } from './options.js';
import { Reassembly } from './reassembly.js';
import type { Ask } from './room_authority.js';
import { Lockstep } from './room_lockstep.js';
import { ROOM_KEYS, type RoomMode, type RoomOptions } from './room_options.js';
import { Playhead } from './room_playhead.js';
import { Prediction } from './room_prediction.js';
import { Receipts } from './room_receipts.js';
import type { Replica, Snapshot } from './room_replica.js';
import { SnapshotBuffer } from './room_snapshots.js';
import type { Quat } from './structs.js';
import { fetchPublished, fetchReloaded } from './local_universe.js';
import type { Reload } from './reload.js';
import { serverTiles } from './tiles.js';
import { Universe } from './universe.js';
import { type Scene, World } from './world.js';
import type { WorldState } from './world_state.js';

interface Welcome extends ServerUniverse {
  world_stamp: string;
  mode: RoomMode;
  key: string | null;
  can_write: boolean;
  authority?: boolean;
  durable: boolean;
  owned: string[];
}

const MAX_SNAPSHOT_BYTES = 1 << 28;
// The server closes a connection that sends more.
const MAX_REQUEST_BYTES = 65_536;
const FARTHEST_VIEW_M = 1e30;
// After so many with no matching hash between, the simulation here is given up.
const MAX_DIVERGENCES = 3;

type Notice = (options: RoomOptions) => void;

/** A member of a room: a world that a server hosts. */
export class Room {
  readonly #link: Link;
  readonly #server: string | URL;
  readonly #options: RoomOptions;
  readonly #receipts = new Receipts();
  readonly #playhead = new Playhead();
  readonly #prediction: Prediction | undefined;
  readonly #pieces = new Reassembly(undefined, MAX_SNAPSHOT_BYTES);
  #joining: { resolve(): void; reject(reason: OrreryError): void } | undefined;
  #welcome: Welcome | undefined;
  #mode: RoomMode;
  #owned: ReadonlySet<string> = new Set();
  #universe: Universe | undefined;
  #replica: Replica | undefined;
  #isFetching = false;
  #hasReloaded = false;
  #resuming = false;
  /** Whether `state` follows the room's, so that an ask can be decided on it. Until then, asks are held. */
  #isCurrent = false;
  #heldAsks: Message[] = [];
  /** What the caller is told once `join` has given it this room. */
  #early: Notice[] | undefined = [];
  #divergences = 0;
  // Of the snapshot and the tick that are arriving.
  #announced: Omit<Snapshot, 'bytes'> | undefined;
  #turns = new Map<string, Quat>();
  #intents: Intent[] = [];

  private constructor(server: string | URL, openSocket: () => WebSocket, options: RoomOptions) {
    const { token, key, universe, mode = 'lockstep', changes = true, viewRadiusM, predict = true, silenceMs = 10_000 } = options;
    if (viewRadiusM !== undefined && !(viewRadiusM >= 0)) {
      throw new OrreryError('bad_argument', `viewRadiusM must be 0 or more metres, not ${viewRadiusM}`);
    }
    this.#server = server;
    this.#options = options;
    this.#universe = universe;
    this.#mode = mode;
    this.#prediction = predict ? new Prediction() : undefined;
    const view_radius_m = viewRadiusM && Math.min(viewRadiusM, FARTHEST_VIEW_M);
    const stamp = universe?.stamp ?? stampIn(server);
    const reloads = options.onReload !== undefined || stamp === undefined;
    const hello = { token, key, mode, changes, view_radius_m, stamp, reloads };
    this.#link = new Link(
      { openSocket, hello, silenceMs: checkWhole('silenceMs', silenceMs, 1, 2 ** 31) },
      {
        onWelcome: (welcome) => this.#guarded(() => this.#onWelcome(welcome as Welcome)),
        onMessage: (message) => this.#guarded(() => this.#onMessage(message)),
        onPiece: (message) => this.#guarded(() => this.#onPiece(message)),
        onReload: (reload) => this.#onReload(reload),
        onInterrupted: (reason) => this.#onInterrupted(reason),
        onClosed: (reason) => this.#onClosed(reason),
      },
    );
  }

  /** Resolves once the room's state is here. `server` is such as `http://127.0.0.1:7420`. The first try must succeed. */
  static async join(server: string | URL, name: string, options: RoomOptions = {}): Promise<Room> {
    if (typeof name !== 'string' || !/^[a-z0-9_][a-z0-9_-]{0,63}$/.test(name)) {
      throw new OrreryError('bad_argument', `'${name}' is no room's name: use 1 to 64 of a-z, 0-9, _ and -, with no - first`);
    }
    checkOptions('Room.join', options, ROOM_KEYS);
    const url = routeUrl(server, `rooms/${name}/stream`);
    const openSocket = await socketOpener(MAX_MESSAGE_BYTES);
    const { signal } = options;
    signal?.throwIfAborted();
    const room = new Room(server, () => openSocket(url), options);
    const abort = () => room.dispose();
    signal?.addEventListener('abort', abort);
    try {
      await new Promise<void>((resolve, reject) => {
        room.#joining = { resolve, reject };
        room.#link.connect();
      });
      return room;
    } catch (thrown) {
      throw signal?.aborted ? signal.reason : asOrreryError(thrown, 'unreachable');
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Where the server takes no tokens, whoever has this owns your entities. Keep it to get them back. */
  get key(): string | undefined {
    return this.#welcome?.key ?? undefined;
  }

  /** The ids of your entities. It may be a few ticks ahead of `state`. */
  get owned(): ReadonlySet<string> {
    return this.#owned;
  }

  get canWrite(): boolean {
    return this.#welcome!.can_write;
  }

  /** Whether the token makes this the game's server, which may act for any entity and is bound by no rule. */
  get isAuthority(): boolean {
    return this.#welcome!.authority === true;
  }

  /** Whether the room outlasts its server's process. */
  get durable(): boolean {
    return this.#welcome!.durable;
  }

  get mode(): RoomMode {
    return this.#mode;
  }

  get connected(): boolean {
    return this.#link.ready && !this.#resuming;
  }

  /** The tick of `state`. */
  get now(): number {
    return this.#shown().now;
  }

  state(): WorldState {
    return this.#shown().state();
  }

  /** What to draw at this time, in milliseconds on any steady clock. It stands still while the link is down. */
  scene(nowMs = performance.now()): Scene {
    if (!Number.isFinite(nowMs)) throw new OrreryError('bad_argument', `the time must be a number, not ${nowMs}`);
    return this.#shown().scene(nowMs);
  }

  /**
   * Gives the tick that the room put the intent in, once it is stored and `state` shows it or the link drops. After
   * `unreachable` it may or may not have been taken; after any other error it was not.
   */
  send(intent: Intent): Promise<number> {
    return this.#request({ type: 'intent', intent });
  }

  /** For the authority: intents that act in one step, all or none. What they spawn belongs to `player`, if given. */
  sendAll(intents: readonly Intent[], player?: string): Promise<number> {
    return this.#request({ type: 'intent', intents, player });
  }

  /** As `World.applyEdits`, for a patch or a list of props from any source. */
  async applyEdits(address: string, bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
    return this.#shown().applyEdits(address, bytes);
  }

  /**
   * Has the server run a bot for one of your entities, and gives the tick at which it reached its goal. Your next
   * intent or bot for that entity stops it, with `cancelled`.
   */
  runBot(order: BotOrder): Promise<number> {
    return this.#request({ type: 'bot', bot: order });
  }

  /** Replaces the token with a later one for the same subject. */
  setToken(token: string): void {
    this.#link.setToken(token);
  }

  /** Leaves. Your entities stay, and after a few seconds the room lets go of their controls. */
  dispose(): void {
    this.#link.close(disposedError('Room'));
    this.#replica?.dispose();
    this.#replica = undefined;
    if (this.#universe !== this.#options.universe) this.#universe?.dispose();
  }

  async #request(request: Message): Promise<number> {
    if (this.#link.closed) throw this.#link.closed;
    if (!this.#link.ready) throw new OrreryError('unreachable', 'the link is down; send it again after onResumed');
    const text = jsonOf({ ...request, id: 2 ** 32 });
    if (new TextEncoder().encode(text).length > MAX_REQUEST_BYTES) {
      throw new OrreryError('too_large', `the ${request.type} has over 65,536 bytes`);
    }
    const { id, promise } = this.#receipts.open();
    const message = { ...JSON.parse(text), id };
    if (message.intent && this.#replica instanceof Lockstep) this.#replica.expect(id, message.intent);
    this.#link.send(message);
    return promise;
  }

  #answerHeldAsks(): void {
    if (!this.#isCurrent || this.#early) return;
    for (const ask of this.#heldAsks.splice(0)) this.#notify(() => void this.#answer(ask));
  }

  async #answer(message: Message): Promise<void> {
    const { ask: number, player, intent, entity, tick } = message;
    const ask = { player, intent, entity, tick } as Ask;
    const report = (thrown: unknown) => this.#notify((options) => options.onVerdictFailed?.(asOrreryError(thrown), ask));
    const decide = async () => this.#options.onAsk?.(ask) ?? { accept: false };
    const verdict = await decide().catch((thrown) => {
      report(thrown);
      return { accept: false };
    });
    await this.#request({ ...verdict, type: 'verdict', ask: number }).catch(report);
  }

  get #inStep(): boolean {
    return this.#isCurrent && this.#mode === 'lockstep';
  }

  #shown(): Replica {
    if (!this.#replica) throw disposedError('Room');
    return this.#replica;
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (thrown) {
      const { message } = asOrreryError(thrown);
      this.#link.close(new OrreryError('bad_message', `the server sent what no room would: ${message}`));
    }
  }

  // The caller's code runs apart from ours, so that it may throw, draw or dispose.
  #notify(notice: Notice): void {
    if (this.#early) return void this.#early.push(notice);
    queueMicrotask(() => this.#replica && notice(this.#options));
  }

  #tellEarlyNotices(): void {
    const early = this.#early!;
    this.#early = undefined;
    for (const notice of early) this.#notify(notice);
    this.#answerHeldAsks();
  }

  #onWelcome(welcome: Welcome): void {
    this.#welcome = welcome;
    this.#mode = welcome.mode;
    this.#owned = new Set(welcome.owned);
    this.#link.settings.hello.key = this.key;
    if (this.#mode !== 'lockstep') return;
    if (!this.#universe) void this.#fetchUniverse();
    else if (this.#universe.worldStamp !== welcome.world_stamp) this.#resync('snapshots');
  }

  // The old world is shown until the new one's snapshot has come.
  #onReload(reload: Reload): boolean {
    this.#hasReloaded = true;
    this.#isCurrent = false;
    if (this.#universe !== this.#options.universe) this.#universe?.dispose();
    this.#universe = undefined;
    if (this.#mode === 'lockstep') void this.#fetchUniverse();
    this.#notify((options) => options.onReload?.(reload));
    return true;
  }

  // What arrives meanwhile is passed over.
  async #fetchUniverse(): Promise<void> {
    if (this.#isFetching) return;
    this.#isFetching = true;
    const { hello } = this.#link.settings;
    const { stamp, token } = hello;
    const fetching = this.#hasReloaded
      ? fetchReloaded(this.#server, () => hello.stamp!, { token })
      : fetchPublished(this.#server, this.#options);
    const universe = await fetching.then((published) => Universe.create({ published })).catch(() => undefined);
    this.#isFetching = false;
    if (this.#link.closed) return universe?.dispose();
    const isServers = universe !== undefined && universe.stamp === hello.stamp;
    // Either another reload has come, or the one that the server's answer shows is on its way.
    if (!isServers && (stamp !== hello.stamp || (universe && !this.#hasReloaded))) {
      universe?.dispose();
      this.#hasReloaded = true;
      return this.#fetchUniverse();
    }
    this.#universe = universe;
    // A reload does not tell of the simulation's versions, which the next snapshot's hash and ticks then check.
    const welcome = this.#welcome!;
    const canFollow = isServers && (welcome.stamp !== hello.stamp || universe.worldStamp === welcome.world_stamp);
    this.#resync(canFollow ? 'lockstep' : 'snapshots');
  }

  #resync(mode: RoomMode): void {
    this.#isCurrent = false;
    this.#link.settings.hello.mode = this.#mode = mode;
    this.#link.send({ type: 'resync', mode });
  }

  #onMessage(message: Message): void {
    const tick = message.tick as number;
    const hash = message.hash as string;
    switch (message.type) {
      case 'tick':
        for (const intent of message.intents as Intent[]) {
          this.#intents.push(intent);
          if (intent.type === 'event') this.#notify((options) => options.onEvent?.(structuredClone(intent) as GameEvent));
        }
        if (message.more) return;
        if (this.#inStep) (this.#replica as Lockstep).add({ tick, hash, intents: this.#intents });
        this.#intents = [];
        return;
      case 'event':
        return this.#notify((options) => options.onEvent?.(message as unknown as GameEvent));
      case 'ask':
        this.#heldAsks.push(message);
        return this.#answerHeldAsks();
      case 'ack':
        this.#prediction?.noteAccepted(message.id, tick);
        this.#receipts.accept(message.id, tick);
        return this.#receipts.reach(this.#resuming ? 0 : (this.#replica?.now ?? 0));
      case 'error':
        this.#prediction?.forget(message.id);
        return this.#receipts.refuse(message.id, errorIn(message));
      case 'owned':
        this.#owned = new Set(message.owned as string[]);
        return;
      case 'turns':
        for (const [frame, turn] of Object.entries(message.turns as Record<string, Quat>)) this.#turns.set(frame, turn);
        return;
      case 'snapshot':
        // One that was on its way when the mode changed has no turns, and is passed over.
        this.#announced =
          message.mode === this.#mode ? { tick, hash, isChanges: message.changes === true, turns: this.#turns } : undefined;
        this.#turns = new Map();
    }
  }

  #onPiece(message: ArrayBuffer): void {
    const bytes = this.#pieces.add(0, 'a snapshot', message);
    if (!bytes || !this.#announced || !this.#take({ ...this.#announced, bytes })) return;
    this.#receipts.reach(this.now);
    if (this.#resuming) this.#notify((options) => options.onResumed?.());
    this.#resuming = false;
    this.#isCurrent = true;
    this.#answerHeldAsks();
    if (!this.#joining) return;
    this.#joining.resolve();
    this.#joining = undefined;
    // A microtask could run before the caller's `await` has given it the room.
    setTimeout(() => this.#tellEarlyNotices());
  }

  /** Gives whether the snapshot is now what is shown. */
  #take(snapshot: Snapshot): boolean {
    const old = this.#replica;
    if (this.#mode === 'snapshots') {
      const buffer = old instanceof SnapshotBuffer ? old : new SnapshotBuffer(this.#playhead);
      buffer.add(snapshot);
      this.#replica = buffer;
    } else if (!this.#universe || !this.#startLockstep(this.#universe, snapshot)) {
      return false;
    }
    if (old !== this.#replica) old?.dispose();
    return true;
  }

  #startLockstep(universe: Universe, snapshot: Snapshot): boolean {
    try {
      this.#replica = new Lockstep(universe, snapshot, this.#playhead, this.#prediction, {
        onStepped: (matchedHash) => {
          if (matchedHash) this.#divergences = 0;
          if (this.#inStep) this.#receipts.reach(this.now);
        },
        onDiverged: (why) => this.#onDiverged(why),
        withTiles: (work) => this.#withTiles(universe, work),
      });
      this.#isCurrent = true;
    } catch (thrown) {
      const { code, message } = asOrreryError(thrown);
      if (code === 'missing_tile') void this.#fetchTilesOf(universe, snapshot);
      else this.#onDiverged(message);
    }
    return this.#isCurrent;
  }

  #withTiles(universe: Universe, work: () => void): Promise<void> {
    return universe.withTiles(work, serverTiles(this.#server, this.#link.settings.hello));
  }

  // What arrives meanwhile is passed over.
  async #fetchTilesOf(universe: Universe, snapshot: Snapshot): Promise<void> {
    this.#isCurrent = false;
    const restore = () => World.fromState(universe, snapshot.bytes).dispose();
    const failure = await this.#withTiles(universe, restore).catch(asOrreryError);
    if (this.#link.closed || universe !== this.#universe) return;
    if (failure) this.#onDiverged(failure.message);
    else this.#resync(this.#mode);
  }

  #onDiverged(why: string): void {
    this.#resync(++this.#divergences < MAX_DIVERGENCES ? this.#mode : 'snapshots');
    this.#notify((options) => options.onDiverged?.(why));
  }

  #onInterrupted(reason: OrreryError): void {
    if (this.#joining) return this.#link.close(reason);
    this.#isCurrent = false;
    this.#resuming = true;
    this.#intents = [];
    this.#heldAsks = [];
    this.#turns.clear();
    this.#prediction?.forgetAll();
    this.#pieces.clear();
    this.#receipts.end(new OrreryError('unreachable', `the link dropped before the room answered: ${reason.message}`));
    this.#notify((options) => options.onInterrupted?.(reason));
  }

  #onClosed(reason: OrreryError): void {
    this.#receipts.end(new OrreryError('unreachable', `the link closed before the room answered: ${reason.message}`));
    if (this.#joining) this.#joining.reject(reason);
    else if (reason.code !== 'disposed') this.#notify((options) => options.onClosed?.(reason));
  }
}
