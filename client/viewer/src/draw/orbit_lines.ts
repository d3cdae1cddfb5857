// Each orbit as a trail that is brightest behind its body. Points are found in doubles, from the eye, at every frame.
import { BufferAttribute, BufferGeometry, Color, LineSegments, Vector3, type WebGLRenderer } from 'three';
import type { Eye, Lens } from '../camera/eye.js';
import type { Orb } from '../space/system.js';
import { ramp, TURN } from '../space/units.js';
import { farMaterial } from './far_material.js';

const SEGMENTS = 160;
const MAX_ORBITS = 96;
const COLORS = {
  planet: new Color(0.16, 0.36, 0.62),
  moon: new Color(0.16, 0.36, 0.36),
  small_body: new Color(0.035, 0.03, 0.028),
};
const FOCUS_COLOR = new Color(0.75, 0.45, 0.14);

const VERTEX = /* glsl */ `
attribute vec3 tint;
varying vec3 light;
void main() {
  light = tint;
  gl_Position = projected(position);
}`;

const FRAGMENT = /* glsl */ `
varying vec3 light;
void main() { gl_FragColor = vec4(light, 1.0); }`;

export class OrbitLines {
  readonly #positions = new BufferAttribute(new Float32Array(6 * SEGMENTS * MAX_ORBITS), 3);
  readonly #tints = this.#positions.clone();
  readonly #lines = new LineSegments(
    new BufferGeometry().setAttribute('position', this.#positions).setAttribute('tint', this.#tints),
    farMaterial(VERTEX, FRAGMENT, {}),
  );

  constructor() {
    this.#lines.frustumCulled = false;
  }

  draw(renderer: WebGLRenderer, lens: Lens, eye: Eye, time_s: number, pixelRatio: number): void {
    // Lines would spoil the sight of a globe or a landscape.
    const aloft = ramp(eye.range_m / eye.anchor.radius_m, 7, 30) * Math.min(pixelRatio, 2);
    let count = 0;
    for (const orb of eye.anchor.system.bodies) {
      const { a_m } = orb.body!.orbit;
      const size_px = (a_m / eye.to(orb.parent!).length()) * lens.focal_px;
      const strength = aloft * ramp(size_px, 4, 30) * ramp(a_m / eye.range_m, 40, 2);
      if (strength > 0.01 && count < MAX_ORBITS) this.#trace(count++, orb, eye, time_s, strength);
    }
    if (count === 0) return;
    this.#positions.needsUpdate = this.#tints.needsUpdate = true;
    this.#lines.geometry.setDrawRange(0, 2 * SEGMENTS * count);
    renderer.render(this.#lines, lens);
  }

  #trace(slot: number, orb: Orb, eye: Eye, time_s: number, strength: number): void {
    const ellipse = orb.ellipse!;
    const anomaly = ellipse.anomalyAt(time_s);
    const focus_m = eye.to(orb).sub(ellipse.pointAt(anomaly));
    const color = orb === eye.anchor ? FOCUS_COLOR : COLORS[orb.body!.kind];
    const point = new Vector3();
    for (let end = 0; end < 2 * SEGMENTS; end++) {
      // Points crowd toward the body, which is where the eye may be close.
      const behind = (1 - Math.cos((Math.PI * ((end + 1) >> 1)) / SEGMENTS)) / 2;
      ellipse
        .pointAt(anomaly - TURN * behind, point)
        .add(focus_m)
        .divideScalar(eye.range_m);
      const light = strength * (0.13 + 0.87 * (1 - behind) ** 3);
      this.#positions.setXYZ(2 * SEGMENTS * slot + end, point.x, point.y, point.z);
      this.#tints.setXYZ(2 * SEGMENTS * slot + end, color.r * light, color.g * light, color.b * light);
    }
  }
}
