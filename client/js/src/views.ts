// A connection's views, and what the client holds of them, so that both outlast a reconnection.
import { checkAddress, OrreryError } from './errors.js';
import type { LayerName } from './layers.js';
import { errorIn, type Link, type Message } from './link.js';
import { checkOptions, type OptionKeys } from './options.js';
import type { Reload } from './reload.js';
import { GROUND_CAMERA_KEYS, SPACE_CAMERA_KEYS } from './struct_memory.js';
import type { GroundView, SpaceView } from './structs.js';

interface ViewLayers {
  /** The layers of each selected patch, which come as items of their own. */
  layers?: readonly LayerName[];
  /** False leaves out the patches themselves. */
  patches?: boolean;
  /** A patch of a lower level comes as its smooth layer. */
  smooth_below_level?: number;
  /** Above 0, and up to 4, `PATCH/o:packed` items come too, for `unpackProps`. 1 is usual. */
  prop_detail?: number;
}

export type Camera = ((GroundView & ViewLayers) | SpaceView) & { priority?: number };

export interface ViewEvents {
  /** Comes once for an address, until you `discard` it or a reload changes it. */
  onItem(address: string, bytes: Uint8Array): void;
  /** No view needs these now. Keep them, or `discard` them. */
  onDrop?(addresses: string[]): void;
  /** You hold all that the latest camera needs. `complete` is false where a cap cut the selection short. */
  onDone?(complete: boolean): void;
  onError(error: OrreryError): void;
}

export interface View {
  move(camera: Camera): void;
  close(): void;
}

interface OpenView {
  camera: Camera;
  sequence: number;
  /** A discard has gone since its camera did, and a `view_done` may have crossed that. */
  isUnsure: boolean;
  /** It was sent again for that. Once is enough, or another view's discards could keep it from ever being done. */
  isRepeat: boolean;
  events: ViewEvents;
}

export interface Item {
  address: string;
  succeed(bytes: Uint8Array): void;
  fail(error: OrreryError): void;
}

export const FIRST_ITEM_ID = 2 ** 31;
const MAX_OPEN_ITEMS = 65_536;
const MAX_HELD = 262_144;
const ADDRESSES_PER_MESSAGE = 200; // At 256 bytes each, these stay below the server's 64 KiB.
const CLOSING_CODES = ['not_found', 'no_surface', 'internal'];

const EVENT_KEYS: OptionKeys<ViewEvents> = { onItem: true, onDrop: true, onDone: true, onError: true };

// A server ignores the keys that it does not know.
function checkCamera(camera: Camera): Camera {
  return checkOptions('a camera', camera, (camera as GroundView)?.body ? GROUND_CAMERA_KEYS : SPACE_CAMERA_KEYS);
}

// The listener may be an object with fields of its own.
function checkEvents(events: ViewEvents): void {
  const handlers = Object.entries(events).filter(([key]) => /^on[A-Z]/.test(key));
  checkOptions('a view', Object.fromEntries(handlers), EVENT_KEYS);
}

export class Views {
  /** Announced and not yet whole, by id. */
  readonly items = new Map<number, Item>();
  readonly #open = new Map<unknown, OpenView>();
  readonly #held = new Set<string>();
  #opened = 0;

  constructor(
    readonly link: Link,
    readonly encoding: string,
  ) {}

  open(camera: Camera, events: ViewEvents): View {
    checkEvents(events);
    const number = this.#opened++;
    const view = { camera: checkCamera(camera), sequence: 0, isUnsure: false, isRepeat: false, events };
    this.#open.set(number, view);
    this.#send(number);
    return {
      move: (moved) => {
        view.camera = checkCamera(moved);
        this.#send(number);
      },
      close: () => this.#close(number),
    };
  }

  hold(addresses: readonly string[]): void {
    for (const address of addresses.map(checkAddress)) this.#noteHeld(address);
    this.#sendList('hold', addresses);
  }

  discard(addresses: readonly string[]): void {
    for (const address of addresses.map(checkAddress)) this.#held.delete(address);
    for (const view of this.#open.values()) view.isUnsure ||= addresses.length > 0;
    this.#sendList('discard', addresses);
  }

  resume(): void {
    this.items.clear();
    this.#sendList('hold', [...this.#held]);
    for (const number of this.#open.keys()) this.#send(number);
  }

  /** The views send again what has changed. A `view_done` that is on its way no longer counts. */
  reload(reload: Reload): void {
    this.items.clear();
    this.discard([...this.#held].filter((address) => reload.touches(address)));
    for (const number of this.#open.keys()) this.#send(number);
  }

  failAll(reason: OrreryError): void {
    const views = [...this.#open.values()];
    this.#open.clear();
    if (reason.code !== 'disposed') for (const { events } of views) events.onError(reason);
  }

  receive(message: Message): void {
    const view = this.#open.get(message.view);
    if (message.type === 'view_item') {
      this.#announce(message);
    } else if (message.type === 'view_drop' && Array.isArray(message.addresses)) {
      view?.events.onDrop?.(message.addresses.filter((address) => this.#held.has(address)));
    } else if (message.type === 'view_done' && view && message.sequence === view.sequence) {
      const repeats = view.isUnsure && !view.isRepeat;
      view.isRepeat = false;
      if (repeats) this.#send(message.view, true);
      else view.events.onDone?.(message.complete === true);
    } else if (message.type === 'error' && typeof message.retry_after_ms === 'number') {
      if (view) this.link.later(message.retry_after_ms, view, () => this.#send(message.view));
    } else if (message.type === 'error') {
      const error = errorIn(message);
      // The server is told too, since a move that crossed the error has opened the view again there.
      if (CLOSING_CODES.includes(error.code)) this.#close(message.view);
      view?.events.onError(error);
    }
  }

  #announce({ id, address, view }: Message): void {
    const valid = typeof id === 'number' && id >= FIRST_ITEM_ID && typeof address === 'string' && address.length <= 256;
    if (!valid || this.items.size >= MAX_OPEN_ITEMS) {
      return this.link.close(new OrreryError('bad_message', 'the server sent a malformed view_item, or too many'));
    }
    this.items.set(id, {
      address,
      succeed: (bytes) => {
        const events = this.#open.get(view)?.events;
        // The server counts it as held, and would never send it for another view.
        if (!events) return this.discard([address]);
        this.#noteHeld(address);
        events.onItem(address, bytes);
      },
      fail: (error) => this.#open.get(view)?.events.onError(error),
    });
  }

  // Forgetting the oldest only means that it may come again after a reconnection.
  #noteHeld(address: string): void {
    if (this.#held.add(address).size > MAX_HELD) this.#held.delete(this.#held.values().next().value!);
  }

  #send(number: unknown, isRepeat = false): void {
    const view = this.#open.get(number);
    if (!view) return;
    view.isUnsure = false;
    view.isRepeat = isRepeat;
    this.link.send({ ...view.camera, type: 'view', view: number, sequence: ++view.sequence, encoding: this.encoding });
  }

  #close(number: unknown): void {
    if (this.#open.delete(number)) this.link.send({ type: 'view_close', view: number });
  }

  #sendList(type: string, addresses: readonly string[]): void {
    for (let first = 0; first < addresses.length; first += ADDRESSES_PER_MESSAGE) {
      this.link.send({ type, addresses: addresses.slice(first, first + ADDRESSES_PER_MESSAGE) });
    }
  }
}
