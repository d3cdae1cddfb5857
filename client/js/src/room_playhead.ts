// The moment of a room that is drawn. It runs evenly a little behind what has arrived, which does not arrive evenly.

export const TICKS_PER_MS = 64 / 1000;
// How long it takes to make up a drift, and the most that it is ever behind its aim.
const SETTLING_MS = 500;
const MAX_DRIFT_TICKS = 24;

export class Playhead {
  #tick = -Infinity;
  #nowMs = -Infinity;

  /** Gives a tick with a fraction, from `earliest` to `latest`, aiming to be `delayTicks` behind that. */
  move(nowMs: number, earliest: number, latest: number, delayTicks: number): number {
    const elapsedMs = Math.max(0, nowMs - this.#nowMs);
    const aim = latest - delayTicks;
    let tick = this.#tick + elapsedMs * TICKS_PER_MS;
    if (Math.abs(aim - tick) <= MAX_DRIFT_TICKS) tick += (aim - tick) * Math.min(1, elapsedMs / SETTLING_MS);
    else tick = Math.max(aim, this.#tick <= latest ? this.#tick : aim);
    this.#nowMs = nowMs;
    return (this.#tick = Math.min(latest, Math.max(earliest, tick)));
  }
}
