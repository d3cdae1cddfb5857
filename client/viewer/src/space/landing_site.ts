// Chooses where to stand on a body: dry land with relief, in a low sun, from a rise with a view.
import { Vector3 } from 'three';
import type { Content } from '../content/content.js';
import type { Sample } from '../content/records.js';
import { axesOver, directionOf, headingToward, type Site, siteOf, wrapped } from './sphere.js';
import type { Orb } from './system.js';
import { DEGREE } from './units.js';

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const SUN_HEIGHT_DEG = [14, 38];
const REGION_RADIUS_M = 12_000;
/** The index of life in a sample's cover. */
const BIOTA = 5;

type Probe = Sample & { direction: Vector3 };

/** Points spread evenly over the cap within an angle of a site. */
function spiral(centre: Site, reach_rad: number, count: number): Vector3[] {
  const axes = axesOver(centre);
  return Array.from({ length: count }, (_, i) => {
    const out = 2 * Math.asin(Math.sin(reach_rad / 2) * Math.sqrt(i / count));
    const round = i * GOLDEN_ANGLE;
    return new Vector3(Math.sin(out) * Math.cos(round), Math.sin(out) * Math.sin(round), Math.cos(out)).applyQuaternion(
      axes,
    );
  });
}

const best = <Item>(items: Item[], score: (item: Item) => number) =>
  items.reduce((a, b) => (score(b) > score(a) ? b : a));

/** The lower the traveller is, the closer it stays to `near`. */
export async function landingSite(
  content: Content,
  orb: Orb,
  near: Site,
  height_m: number,
): Promise<Site & { heading_deg: number }> {
  async function probe(directions: Vector3[]): Promise<Probe[]> {
    const body = { points: directions.map((direction) => direction.toArray()) };
    const { samples } = await content.query<{ samples: Sample[] }>(`sample/${orb.address}`, {}, { body });
    return samples.map((sample, i) => ({ ...sample, direction: directions[i] }));
  }
  const { sunward, parent } = orb;
  const planetward = parent?.body && orb.inOwnAxes(orb.to(parent)).normalize();
  const heightOf_deg = (toward: Vector3, up: Vector3) => 90 - toward.angleTo(up) / DEGREE;
  const sea_m = orb.body!.sea_level_m ?? -Infinity;
  const slopeAt = ({ direction, normal }: Probe) => direction.angleTo(new Vector3(...normal));

  const reach_rad = Math.min(2, (0.6 * height_m) / orb.radius_m);
  const region = best(await probe(spiral(near, reach_rad, 900)), (at) => {
    const sun_deg = heightOf_deg(sunward, at.direction);
    const badLight = Math.max(0, SUN_HEIGHT_DEG[0] - sun_deg, sun_deg - SUN_HEIGHT_DEG[1]) / 10;
    const planetInView = planetward && Math.abs(heightOf_deg(planetward, at.direction) - 14) < 8 ? 1.5 : 0;
    const away = at.direction.angleTo(directionOf(near)) / reach_rad;
    const dry = at.elevation_m > sea_m ? 10 : 0;
    return (
      dry + 3 * Math.min(slopeAt(at), 0.4) + Math.min(at.cover[BIOTA] / 255, 0.6) + planetInView - badLight - 0.5 * away
    );
  });

  const around = await probe(
    spiral(siteOf(region.direction), Math.min(reach_rad, 0.1, REGION_RADIUS_M / orb.radius_m), 400),
  );
  const peak = best(around, ({ elevation_m }) => elevation_m);
  const relief_m = peak.elevation_m - Math.min(...around.map(({ elevation_m }) => elevation_m));
  const stand = best(around, (at) => at.elevation_m - relief_m * slopeAt(at));
  const site = siteOf(stand.direction);
  const planet_deg = planetward ? heightOf_deg(planetward, stand.direction) : -90;
  if (planet_deg > 0 && planet_deg < 30)
    return { ...site, heading_deg: wrapped(headingToward(site, planetward!) + 12) };
  // Light from the side shows relief best. Of the two sides, the one where the ground falls away has the view.
  const downhill_deg = headingToward(site, new Vector3(...stand.normal));
  const sides = [-100, 100].map((turn_deg) => wrapped(headingToward(site, sunward) + turn_deg));
  return { ...site, heading_deg: best(sides, (side_deg) => -Math.abs(wrapped(side_deg - downhill_deg))) };
}
