// What a world holds, and its entities as they are drawn.
import type { Core } from './core.js';
import { quatAt, vec3At } from './struct_layouts.js';
import type { Quat, Vec3 } from './structs.js';

/** An entity between two ticks. Its own axes are +Z forward and +Y up. */
export interface Pose {
  frame: string;
  /** These three are in the frame's axes, which do not turn. */
  position_m: Vec3;
  velocity_m_s: Vec3;
  orientation: Quat;
  /** These two are in the body's axes, as its patches are. */
  ground_position_m: Vec3;
  ground_orientation: Quat;
  landed: boolean;
  crashed: boolean;
}

/** The fields that most games read. docs/simulation.md lists the rest. */
export interface EntityState {
  frame: string;
  position_m: Vec3;
  velocity_m_s: Vec3;
  orientation: Quat;
  angular_velocity_rad_s: Vec3;
  landed: boolean;
  afloat: boolean;
  crashed: boolean;
  [field: string]: unknown;
}

export interface WorldState {
  tick: number;
  stamp: string;
  entities: Record<string, EntityState>;
  /** From a prop's address to who took it. */
  taken: Record<string, string>;
}

export const POSE_BYTES = 544;

/** With its entity's id. */
export function poseAt(core: Core, pointer: number): [string, Pose] {
  const { memory } = core;
  const [landed, crashed] = new Int32Array(memory, pointer + 472, 2);
  const pose = {
    frame: core.textAt(pointer + 72),
    position_m: vec3At(memory, pointer + 336),
    velocity_m_s: vec3At(memory, pointer + 360),
    orientation: quatAt(memory, pointer + 384),
    ground_position_m: vec3At(memory, pointer + 416),
    ground_orientation: quatAt(memory, pointer + 440),
    landed: landed !== 0,
    crashed: crashed !== 0,
  };
  return [core.textAt(pointer), pose];
}
