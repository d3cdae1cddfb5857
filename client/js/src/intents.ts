// The JSON that steers a world. docs/simulation.md gives each key's range.
import type { Quat, Vec3 } from './structs.js';

/** By numbers in the frame's axes, or over a site on the turning body. */
export interface Placement {
  /** The address of a body or a system. */
  frame: string;
  position_m?: Vec3;
  velocity_m_s?: Vec3;
  orientation?: Quat;
  latitude_deg?: number;
  longitude_deg?: number;
  /** Above the ground or the sea. Without it, landed. */
  altitude_m?: number;
  heading_deg?: number;
  speed_m_s?: number;
  /** In a circular orbit. */
  orbit?: boolean;
}

interface Spawn extends Placement {
  type: 'spawn';
  angular_velocity_rad_s?: Vec3;
  max_thrust_m_s2?: number;
  max_torque_rad_s2?: number;
  drag_m2_kg?: number;
  crash_speed_m_s?: number;
}

/** In the ship's axes, +Z forward and +Y up, each part from -1 to 1. It holds until the next. */
interface Control {
  type: 'control';
  thrust?: Vec3;
  torque?: Vec3;
  assist?: boolean;
  kill_rotation?: boolean;
  brake?: boolean;
}

type Action =
  | Spawn
  | Control
  | ({ type: 'jump' } & Placement)
  | { type: 'walk'; forward_m_s?: number; right_m_s?: number; heading_deg?: number; jump?: boolean }
  | { type: 'place'; frame: string; latitude_deg: number; longitude_deg: number; heading_deg?: number }
  | { type: 'take'; prop: string }
  | { type: 'despawn' };

/** An entity's id starts with its kind: `ship.`, `walker.` or `thing.`. The tick is by default the world's. */
export type Intent = Action & { entity: string; tick?: number };

/** A bot for an entity. What is left out of its goal, it draws. */
export type BotOrder = { entity: string; tick?: number } & (
  | { type: 'orbit'; altitude_m?: number }
  | { type: 'land' | 'walk'; latitude_deg?: number; longitude_deg?: number }
);
