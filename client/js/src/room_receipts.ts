// The promises of intents that have been sent to a room.
import type { OrreryError } from './errors.js';

interface Receipt {
  resolve(tick: number): void;
  reject(reason: OrreryError): void;
}

export class Receipts {
  readonly #unanswered = new Map<unknown, Receipt>();
  // In order of tick. Each waits until the local state shows what it did.
  readonly #accepted: { tick: number; receipt: Receipt }[] = [];
  #nextId = 0;

  open(): { id: number; promise: Promise<number> } {
    const id = this.#nextId++ % 2 ** 32;
    return { id, promise: new Promise((resolve, reject) => this.#unanswered.set(id, { resolve, reject })) };
  }

  accept(id: unknown, tick: number): void {
    const receipt = this.#unanswered.get(id);
    if (receipt) this.#accepted.push({ tick, receipt });
    this.#unanswered.delete(id);
  }

  refuse(id: unknown, reason: OrreryError): void {
    this.#unanswered.get(id)?.reject(reason);
    this.#unanswered.delete(id);
  }

  /** The local state is now of this tick. */
  reach(now: number): void {
    while (this.#accepted.length > 0 && this.#accepted[0].tick < now) {
      const { tick, receipt } = this.#accepted.shift()!;
      receipt.resolve(tick);
    }
  }

  /** No more answers will come. */
  end(reason: OrreryError): void {
    this.reach(Infinity);
    for (const receipt of this.#unanswered.values()) receipt.reject(reason);
    this.#unanswered.clear();
  }
}
