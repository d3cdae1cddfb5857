import type { IUniform } from 'three';
import type { BodyRecord, GroundRecord, Triple } from '../inputs.js';
import { mix, smoothstep } from '../textures/noise.js';

const MEADOW_GAIN = [1.75, 1.27, 1.25];
const STRAW_GAIN = [0.98, 0.87, 0.76];

/** From "#rrggbb" to sRGB from 0 to 1, in which the palette is blended. */
function srgbOf(hex: string): Triple {
  const part = (at: number) => parseInt(hex.slice(at, at + 2), 16) / 255;
  return [part(1), part(3), part(5)];
}

/** The uniforms of land.glsl and water.glsl. */
export function paletteUniforms(record: BodyRecord, { palette }: GroundRecord): Record<string, IUniform> {
  const weathered = smoothstep(20, 500, record.air?.pressure_pa ?? 0);
  const tints = Object.entries(palette).map(([tint, hex]) => [
    `u${tint[0].toUpperCase()}${tint.slice(1)}`,
    { value: srgbOf(hex) },
  ]);
  // Grass is lighter and yellower than the trees whose colour the palette has, and dries to that of the sand.
  const [leaf, sand] = [srgbOf(palette.biota), srgbOf(palette.sediment)];
  const meadow = leaf.map((part, n) => part * MEADOW_GAIN[n]);
  return {
    uMeadow: { value: meadow },
    uStraw: { value: meadow.map((part, n) => mix(part, sand[n], 0.62) * STRAW_GAIN[n]) },
    ...Object.fromEntries(tints),
    uWeathered: { value: weathered },
    uSnowy: { value: record.crust_ice_share < 0.5 ? weathered : 0 },
    uIcy: { value: record.crust_ice_share < 0.5 ? 0 : 1 - weathered },
    uSwell: { value: record.liquid === 'water' ? 1 : 0.3 },
  };
}
