// What `Room.join` takes.
import type { OrreryError } from './errors.js';
import type { GameEvent } from './intents.js';
import type { OptionKeys } from './options.js';
import type { Reload } from './reload.js';
import type { Ask, Verdict } from './room_authority.js';
import type { Universe } from './universe.js';

export type RoomMode = 'lockstep' | 'snapshots';

export interface RoomOptions {
  token?: string;
  /** Where the server takes no tokens: an earlier `room.key`, to own the same entities again. */
  key?: string;
  /** The server's universe, if it is at hand. Otherwise it is fetched. */
  universe?: Universe;
  /** `snapshots` runs no simulation here. It is also what `lockstep`, the default, falls back to. */
  mode?: RoomMode;
  /** In `snapshots` mode: how far from your own entities you see others; 100 km by default. */
  viewRadiusM?: number;
  /** In `snapshots` mode: false asks for whole, exact states in place of the changes near you. */
  changes?: boolean;
  /** In lockstep: false draws your own entities only as the server has confirmed them. */
  predict?: boolean;
  /** A link that is silent for about this long counts as dropped; 10 s by default. */
  silenceMs?: number;
  /** Aborts joining, and nothing after it. */
  signal?: AbortSignal;
  /** Each event for you, in the room's order. Its text is a player's, so never treat it as markup. */
  onEvent?(event: GameEvent): void;
  /** For the authority: decides on a player's intent. If it throws, the intent is refused. */
  onAsk?(ask: Ask): Verdict | Promise<Verdict>;
  /** For the authority: `onAsk` threw, or the room refused its verdict, as when that came too late. */
  onVerdictFailed?(reason: OrreryError, ask: Ask): void;
  /** The link dropped. The client connects again by itself. */
  onInterrupted?(reason: OrreryError): void;
  /** It is back, with the room's present state. */
  onResumed?(): void;
  /**
   * The server has taken another document, and the room goes on in it. With a `universe` of your own, which is then out
   * of date, the client follows only if this is given.
   */
  onReload?(reload: Reload): void;
  /** The simulation here strayed from the server's. A snapshot has been asked for. */
  onDiverged?(why: string): void;
  /** The client has stopped for good. */
  onClosed?(reason: OrreryError): void;
}

export const ROOM_KEYS: OptionKeys<RoomOptions> = {
  token: true,
  key: true,
  universe: true,
  mode: true,
  viewRadiusM: true,
  changes: true,
  predict: true,
  silenceMs: true,
  signal: true,
  onEvent: true,
  onAsk: true,
  onVerdictFailed: true,
  onInterrupted: true,
  onResumed: true,
  onReload: true,
  onDiverged: true,
  onClosed: true,
};
