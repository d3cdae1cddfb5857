// What the tests ask for, in Node and in a browser alike.
import type { Universe } from '@orrery/client';

export const MOON = 'g:milky-way/s:SOL/b:2.0';
export const PATCH = `${MOON}/r:4.12.1515.2498`;

/** The 1,045 patches of a landing, coarse to fine. */
export function landing(body = MOON): string[] {
  const addresses = [];
  for (let level = 0; level <= 18; level++) {
    const count = 2 ** level;
    const side = Math.min(8, count);
    const [i, j] = [0.37, 0.61].map((share) => Math.max(0, Math.min(count - side, Math.floor(share * count) - 4)));
    for (let n = 0; n < side * side; n++)
      addresses.push(`${body}/r:4.${level}.${i + (n % side)}.${j + Math.floor(n / side)}`);
  }
  return addresses;
}

/** What `orrery_sweep plan` prints. */
export interface SweepPlan {
  universes: { published: string; addresses: string[] }[];
  hash: string;
}

export async function sweepBytes(maker: typeof Universe, plan: SweepPlan): Promise<Uint8Array[]> {
  const all = [];
  for (const { published, addresses } of plan.universes) {
    const universe = await maker.create({ published });
    all.push(...addresses.map((address) => universe.bytes(address)));
  }
  return all;
}
