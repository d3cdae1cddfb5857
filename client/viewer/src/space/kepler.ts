// Motion on a fixed ellipse, as docs/records.md gives it. It needs no generator, so it works with a private seed too.
import { Quaternion, Vector3 } from 'three';
import type { Orbit } from '../content/records.js';
import { DEGREE, TURN } from './units.js';

const X = new Vector3(1, 0, 0);
const Y = new Vector3(0, 1, 0);
const MAX_NEWTON_STEPS = 40;

const turn = (axis: Vector3, angle_deg: number) => new Quaternion().setFromAxisAngle(axis, angle_deg * DEGREE);

export class Ellipse {
  readonly #major_m: Vector3;
  readonly #minor_m: Vector3;

  /** `axes` takes the system's axes to those in which positions are wanted. */
  constructor(
    readonly orbit: Orbit,
    axes: Quaternion,
  ) {
    const plane = axes.clone().multiply(turn(Y, orbit.node_deg));
    plane.multiply(turn(X, orbit.inclination_deg)).multiply(turn(Y, orbit.periapsis_deg));
    this.#major_m = new Vector3(orbit.a_m, 0, 0).applyQuaternion(plane);
    this.#minor_m = new Vector3(0, 0, -orbit.a_m * Math.sqrt(1 - orbit.e ** 2)).applyQuaternion(plane);
  }

  /** The eccentric anomaly. Newton's method converges from π for every eccentricity. */
  anomalyAt(time_s: number): number {
    const { e, mean_anomaly_deg, period_s } = this.orbit;
    const turns = mean_anomaly_deg / 360 + time_s / period_s;
    const mean = TURN * (turns - Math.floor(turns));
    let anomaly = Math.PI;
    for (let step = 0; step < MAX_NEWTON_STEPS; step++) {
      const change = (anomaly - e * Math.sin(anomaly) - mean) / (1 - e * Math.cos(anomaly));
      anomaly -= change;
      if (Math.abs(change) < 1e-14) break;
    }
    return anomaly;
  }

  /** From the focus. */
  pointAt(anomaly: number, point_m = new Vector3()): Vector3 {
    point_m.copy(this.#major_m).multiplyScalar(Math.cos(anomaly) - this.orbit.e);
    return point_m.addScaledVector(this.#minor_m, Math.sin(anomaly));
  }
}

export function spinAt(period_s: number, time_s: number): Quaternion {
  return turn(Y, 360 * ((time_s / period_s) % 1));
}
