import {
  DirectionalLight,
  Mesh,
  MeshLambertMaterial,
  PerspectiveCamera,
  Scene,
  SphereGeometry,
  type Vector3,
  type WebGLRenderer,
} from 'three';
import type { BodyFrame, BodyRecord, ContentSource } from './inputs.js';

/** One body at any distance, from a few pixels across to the ground at eye height. */
export class BodyView {
  readonly #scene = new Scene();
  readonly #camera = new PerspectiveCamera();
  readonly #light = new DirectionalLight();
  readonly #globe = new Mesh(new SphereGeometry(1, 64, 32), new MeshLambertMaterial());

  constructor(
    readonly record: BodyRecord,
    readonly source: ContentSource,
  ) {
    this.#globe.scale.fromArray(record.radii_m);
    this.#globe.material.color.setScalar(record.albedo);
    this.#scene.add(this.#globe, this.#light);
  }

  /** Chooses and asks for what this view needs. It draws nothing, so it may run more often than `draw`. */
  update(frame: BodyFrame): void {
    const toBody = frame.orientation.clone().invert();
    const distance_m = frame.position_m.length();
    this.#globe.position.copy(frame.position_m).negate();
    this.#camera.quaternion.multiplyQuaternions(toBody, frame.camera.quaternion);
    this.#camera.fov = frame.camera.fov;
    this.#camera.aspect = frame.camera.aspect;
    this.#camera.near = Math.max(0.1, (distance_m - Math.max(...this.record.radii_m)) / 2);
    this.#camera.far = distance_m + this.record.radius_m;
    this.#camera.updateProjectionMatrix();
    for (const light of frame.lights.slice(0, 1)) {
      this.#light.position.copy(light.direction).applyQuaternion(toBody);
      this.#light.color.copy(light.color).multiplyScalar(Math.PI);
    }
  }

  /** Draws over what the renderer's target holds, and overwrites its depth. Draw the farthest body first. */
  draw(renderer: WebGLRenderer): void {
    renderer.clearDepth();
    renderer.render(this.#scene, this.#camera);
  }

  /** From the centre to the ground or the sea as it is known so far, along a direction in the body's axes. */
  surfaceRadius_m(direction: Vector3): number {
    const [a, b, c] = this.record.radii_m;
    return direction.length() / Math.hypot(direction.x / a, direction.y / b, direction.z / c);
  }

  /** The addresses of the patches on screen. */
  get visiblePatches(): string[] {
    return [];
  }

  /** Whether all that the last update needs has come and has finished blending in. */
  get settled(): boolean {
    return true;
  }

  /** From 0 in space or at night to 1 under a day's sky, which hides the stars. */
  get skyBrightness(): number {
    return 0;
  }

  dispose(): void {
    this.#globe.geometry.dispose();
    this.#globe.material.dispose();
  }
}
