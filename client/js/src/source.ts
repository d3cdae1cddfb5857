import { Client, type ClientOptions, LINK_KEYS, shareClient } from './client.js';
import { asOrreryError, disposedError, OrreryError } from './errors.js';
import { checkOptions, type OptionKeys, pickOptions } from './options.js';
import type { PatchAndLayers } from './patch.js';
import { POOL_KEYS, type PoolOptions, TASKS_PER_WORKER, WorkerPool } from './pool.js';
import { Request, type RequestOptions, RequestQueue } from './requests.js';
import { fetchReloaded, startLocalPool } from './local_universe.js';
import type { Given } from './reload.js';
import { serverTiles, type TileSource } from './tiles.js';

/** Who generates now. */
export type SourceMode = 'shared' | 'server' | 'local';

/** With no `seed`, `document` or `published`, the workers take the server's published universe. */
export interface SourceOptions extends PoolOptions, Omit<ClientOptions, 'onInterrupted' | 'onResumed'> {
  /** The share of the server's answers, from 0 (the default) to 1, that is generated here too and compared. */
  verifyShare?: number;
  /** After connecting. `reason` says why the mode is not `shared`. */
  onModeChange?(mode: SourceMode, reason: OrreryError | undefined): void;
}

const SOURCE_KEYS: OptionKeys<SourceOptions> = { ...POOL_KEYS, ...LINK_KEYS, verifyShare: true, onModeChange: true };

// Enough to fill a link of 50 ms at over 1,000 patches a second. More would only delay urgent requests.
const SERVER_WINDOW = 64;
// These would be the same from anywhere.
const ADDRESS_ERRORS = ['bad_address', 'not_found', 'no_surface'];
// Workers that could not start for one of these are tried again when the server is back, or has reloaded.
const PASSING_ERRORS = ['unreachable', 'overloaded'];

/** It ends with the bytes of its address, and then of the layers if it wants those. */
class Job extends Request<Uint8Array[]> {
  /** The workers could not get a heightmap's tile for it, so it is left to the server. */
  lacksTiles = false;

  constructor(
    address: string,
    readonly withLayers: boolean,
    options: RequestOptions,
  ) {
    super(address, options);
  }

  async askOf(side: Client | WorkerPool, signal?: AbortSignal): Promise<Uint8Array[]> {
    const options = { priority: this.priority, signal };
    if (!this.withLayers) return [await side.get(this.address, options)];
    const { patch, water, biome } = await side.patchAndLayers(this.address, options);
    return [patch, water, biome];
  }
}

const areEqual = (a: Uint8Array, b: Uint8Array) => a.length === b.length && a.every((byte, i) => byte === b[i]);

/** An address's bytes from the server or from local workers, whichever is free. */
export class PatchSource {
  /** How many answers came from each side, and how many of the server's were found equal to local ones. */
  readonly counts = { server: 0, local: 0, verified: 0 };
  readonly #options: SourceOptions;
  readonly #waiting = new RequestQueue<Job>();
  readonly #onServer = new Map<Job, AbortController>();
  readonly #onWorkers = new Set<Job>();
  readonly #server: string | URL;
  #client!: Client;
  #given!: Given;
  #isStartingPool = true;
  #pool: WorkerPool | undefined;
  #noPool: OrreryError | undefined;
  #noServer: OrreryError | undefined;
  #disposed = false;
  #checksOwed = 0;
  #hasTiles = false;

  private constructor(server: string | URL, options: SourceOptions) {
    this.#server = server;
    this.#options = { ...options };
  }

  static async connect(server: string | URL, options: SourceOptions = {}): Promise<PatchSource> {
    const { verifyShare = 0, signal } = checkOptions('PatchSource.connect', options, SOURCE_KEYS);
    if (!(verifyShare >= 0 && verifyShare <= 1)) {
      throw new OrreryError('bad_argument', `verifyShare must be from 0 to 1, not ${verifyShare}`);
    }
    const source = new PatchSource(server, options);
    source.#client = await Client.connect(server, {
      ...pickOptions<Omit<ClientOptions, 'onInterrupted' | 'onResumed'>>(options, LINK_KEYS),
      onInterrupted: (reason) => source.#setServerFault(reason),
      onResumed: () => {
        source.#setServerFault(undefined);
        source.#restartPool();
      },
      onClosed: (reason) => {
        source.#setServerFault(reason);
        options.onClosed?.(reason);
      },
    });
    source.#given = shareClient(source.#client, () => source.#onReload());
    await source.#startPool(() => startLocalPool(server, source.#client.universe, { ...options, tiles: source.#tiles }));
    if (signal?.aborted) source.dispose();
    signal?.throwIfAborted();
    return source;
  }

  /** All that this source gives belongs to this stamp, which a reload changes. */
  get stamp(): string {
    return this.#client.stamp;
  }

  get mode(): SourceMode {
    return !this.#pool ? 'server' : this.#noServer ? 'local' : 'shared';
  }

  /** Why the mode is not `shared`. */
  get reason(): OrreryError | undefined {
    return this.#noPool ?? this.#noServer;
  }

  /** The link, for what must come from the server. */
  get client(): Client {
    return this.#client;
  }

  /** The local workers, for meshing. There are none in the mode `server`, and a reload replaces them. */
  get pool(): WorkerPool | undefined {
    this.#given.noteUnknown();
    return this.#pool;
  }

  async get(address: string, options: RequestOptions = {}): Promise<Uint8Array> {
    return (await this.#ask(address, false, options))[0];
  }

  /** A patch with its water and its biome, all from one side, for little more than the cost of the patch. */
  async patchAndLayers(address: string, options: RequestOptions = {}): Promise<PatchAndLayers> {
    const [patch, water, biome] = await this.#ask(address, true, options);
    return { patch, water, biome };
  }

  #ask(address: string, withLayers: boolean, options: RequestOptions): Promise<Uint8Array[]> {
    if (this.#disposed) throw disposedError('PatchSource');
    const job = new Job(address, withLayers, options);
    job.onEnd = () => {
      this.#recall(job);
      this.#dispatch();
    };
    this.#waiting.push(job);
    this.#dispatch();
    return job.promise;
  }

  setToken(token: string): void {
    this.#client.setToken(token);
    this.#options.token = token;
  }

  /** Closes the link, ends the workers, and rejects what is open. */
  dispose(): void {
    this.#disposed = true;
    const open = [...this.#waiting.takeAll(), ...this.#onServer.keys(), ...this.#onWorkers];
    for (const job of open) job.fail(disposedError('PatchSource'));
    this.#client.dispose();
    this.#pool?.dispose();
  }

  // One coarse patch may need hundreds of tiles, so the server races each job that waits for some.
  readonly #tiles: TileSource = (name) => {
    this.#hasTiles = true;
    for (const job of this.#onWorkers) {
      if (this.mode === 'shared' && !job.ended && !this.#onServer.has(job)) void this.#askServer(job);
    }
    return (this.#options.tiles ?? serverTiles(this.#server, this.#options))(name);
  };

  // If the server reloads meanwhile, it starts again from the new universe.
  async #startPool(start: () => Promise<WorkerPool>): Promise<void> {
    this.#isStartingPool = true;
    for (let attempt = start; ; attempt = () => this.#reloadedPool()) {
      const { stamp } = this;
      const pool = await attempt().catch((thrown) => asOrreryError(thrown, 'unreachable'));
      if (pool instanceof WorkerPool && pool.stamp === this.stamp && !this.#disposed) {
        [this.#pool, this.#noPool] = [pool, undefined];
        break;
      }
      if (pool instanceof WorkerPool) pool.dispose();
      else this.#noPool = pool;
      if (stamp === this.stamp || this.#disposed || this.#client.universe.seed === null) break;
    }
    this.#isStartingPool = false;
  }

  async #reloadedPool(): Promise<WorkerPool> {
    const { token, workers } = this.#options;
    return WorkerPool.create({ published: await fetchReloaded(this.#server, () => this.stamp, { token }), workers, tiles: this.#tiles });
  }

  // The server answers alone until new workers are ready.
  #onReload(): void {
    if (!this.#pool) return this.#restartPool();
    this.#dropPool(new OrreryError('stale_stamp', 'the server has reloaded, and the workers are following'));
    this.#startReloadedPool();
  }

  #restartPool(): void {
    if (this.#noPool && PASSING_ERRORS.includes(this.#noPool.code)) this.#startReloadedPool();
  }

  #startReloadedPool(): void {
    if (this.#isStartingPool) return;
    void this.#startPool(() => this.#reloadedPool()).then(() => {
      this.#dispatch();
      if (!this.#disposed) this.#options.onModeChange?.(this.mode, this.reason);
    });
  }

  #dispatch(): void {
    if (this.#disposed) return;
    const pool = this.#pool;
    while (pool && this.#onWorkers.size < pool.size * TASKS_PER_WORKER) {
      // A worker with nothing else to do races the server, so a slow link never holds up the last patches.
      const job =
        this.#waiting.pop() ?? [...this.#onServer.keys()].findLast((asked) => !asked.lacksTiles && !this.#onWorkers.has(asked));
      if (!job) break;
      void this.#askWorkers(pool, job);
    }
    while (this.mode !== 'local' && (!pool || this.#onServer.size < SERVER_WINDOW)) {
      const job = this.#waiting.pop();
      if (!job) break;
      void this.#askServer(job);
    }
  }

  async #askWorkers(pool: WorkerPool, job: Job): Promise<void> {
    this.#onWorkers.add(job);
    const asking = new AbortController();
    const stopFetching = () => this.#hasTiles && asking.abort();
    void job.promise.then(stopFetching, stopFetching);
    try {
      this.#deliver(job, await job.askOf(pool, asking.signal), 'local');
    } catch (thrown) {
      const error = asOrreryError(thrown);
      if (ADDRESS_ERRORS.includes(error.code)) {
        job.fail(error);
      } else if (error.code === 'missing_tile') {
        job.lacksTiles = true;
        if (!job.ended && !this.#onServer.has(job)) void this.#askServer(job);
      } else if (!asking.signal.aborted) {
        if (!this.#onServer.has(job)) this.#waiting.push(job);
        this.#dropPool(error);
      }
    }
    this.#onWorkers.delete(job);
    this.#dispatch();
  }

  async #askServer(job: Job): Promise<void> {
    const asking = new AbortController();
    this.#onServer.set(job, asking);
    try {
      const parts = await job.askOf(this.#client, asking.signal);
      const { stamp } = this;
      await this.#verify(job, parts);
      if (stamp !== this.stamp && !job.ended) return await this.#askServer(job);
      this.#deliver(job, parts, 'server');
    } catch (thrown) {
      if (asking.signal.aborted) return;
      const error = asOrreryError(thrown);
      if (!this.#pool || job.lacksTiles || ADDRESS_ERRORS.includes(error.code)) return job.fail(error);
      this.#recall(job);
      if (!this.#onWorkers.has(job)) void this.#askWorkers(this.#pool, job);
    }
  }

  // The server is the authority, since other players see its bytes. On a difference, the workers stop.
  async #verify(job: Job, theirs: Uint8Array[]): Promise<void> {
    this.#checksOwed += this.#options.verifyShare ?? 0;
    if (!this.#pool || this.#checksOwed < 1) return;
    this.#checksOwed--;
    const ours = await job.askOf(this.#pool).catch(asOrreryError);
    if (ours instanceof OrreryError && ours.code === 'missing_tile') return;
    // An address that only the server knows is a difference. Any other failure is the workers' own.
    if (ours instanceof OrreryError && !ADDRESS_ERRORS.includes(ours.code)) return this.#dropPool(ours);
    if (Array.isArray(ours) && ours.every((bytes, i) => areEqual(bytes, theirs[i]))) this.counts.verified++;
    else
      this.#dropPool(
        new OrreryError('stale_stamp', `the stamps match, but the server's bytes for ${job.address} differ`),
      );
  }

  #deliver(job: Job, parts: Uint8Array[], side: 'server' | 'local'): void {
    if (job.ended) return;
    this.counts[side]++;
    this.#given.note(job.address);
    job.succeed(parts);
  }

  #recall(job: Job): void {
    this.#onServer.get(job)?.abort();
    this.#onServer.delete(job);
  }

  #dropPool(reason: OrreryError): void {
    if (!this.#pool || this.#disposed) return;
    this.#pool.dispose();
    this.#pool = undefined;
    this.#noPool = reason;
    this.#dispatch();
    this.#options.onModeChange?.(this.mode, this.reason);
  }

  #setServerFault(fault: OrreryError | undefined): void {
    this.#noServer = fault;
    if (!this.#pool) return;
    for (const job of [...this.#onServer.keys()].filter((asked) => !asked.lacksTiles)) {
      this.#recall(job);
      if (!this.#onWorkers.has(job)) this.#waiting.push(job);
    }
    this.#dispatch();
    this.#options.onModeChange?.(this.mode, this.reason);
  }
}
