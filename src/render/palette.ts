import { BASIC_TERRAINS, type Terrain } from '../grid/terrain.js';
import { blend, type Color } from './color.js';

// Lightness carries the meaning, so that it survives any kind of colour blindness: what can be walked on is light,
// what blocks is dark, and what is drawn over the map is saturated.

export const COLORS = {
  paper: 0xffffff,
  open: 0xf7f5ef,
  wall: 0x2b3245,
  tooNarrow: 0x7c8498,
  closedZone: 0xd94e00,
  costZone: 0xffb000,
  oneWayZone: 0x00a3a3,
  explored: 0x648fff,
  link: 0x6b4ee6,
  route: 0xdc267f,
} as const satisfies Record<string, Color>;

interface Hue {
  readonly walkable: Color;
  readonly blocked: Color;
  /** Terrains with such a name get the hue first, so that water is blue. */
  readonly suits?: RegExp;
}

const HUES: readonly Hue[] = [
  { walkable: 0xeedd88, blocked: 0x666633, suits: /road|path|sand|bridge/i },
  { walkable: 0x99ddff, blocked: 0x24598f, suits: /water|river|sea|lake/i },
  { walkable: 0x5fbf94, blocked: 0x225533, suits: /forest|tree|wood/i },
  { walkable: 0xd9a070, blocked: 0x6b4226, suits: /mud|swamp|marsh|hill/i },
  { walkable: 0xc4c4c4, blocked: 0x6e7178, suits: /unknown|rock|stone|rubble/i },
  { walkable: 0xcde29a, blocked: 0x47661f, suits: /grass|field|meadow/i },
  { walkable: 0x77aadd, blocked: 0x3a3a85, suits: /ford|shallow/i },
  { walkable: 0xffb8c6, blocked: 0x772244 },
];

/** A colour for each terrain, in the map's order. No two are the same. */
export function terrainColors(terrains: readonly Terrain[]): Color[] {
  const named = terrains.slice(BASIC_TERRAINS.length);
  return [COLORS.open, COLORS.wall, ...(named.length <= HUES.length ? byHue(named) : byCost(named))];
}

/** None is grey, which would look blocked. */
const REGION_COLORS = [0xeedd88, 0x99ddff, 0x5fbf94, 0xd9a070, 0xcbb2fe, 0xcde29a, 0x77aadd, 0xffb8c6];

export function regionColor(region: number): Color {
  return REGION_COLORS[region % REGION_COLORS.length];
}

function byHue(terrains: readonly Terrain[]): Color[] {
  const free = new Set(HUES);
  const take = (fits: (hue: Hue) => boolean | undefined): Hue | undefined =>
    [...free].find((hue) => fits(hue) && free.delete(hue));
  const suited = terrains.map(({ name }) => take(({ suits }) => suits?.test(name)));
  return terrains.map(({ cost }, index) => {
    const hue = suited[index] ?? (take(() => true) as Hue);
    return cost === null ? hue.blocked : hue.walkable;
  });
}

/** More terrains than eyes can tell apart, such as the grades of an occupancy map, darken as they get dearer. */
function byCost(terrains: readonly Terrain[]): Color[] {
  const walkable = terrains.filter(({ cost }) => cost !== null).sort((a, b) => Number(a.cost) - Number(b.cost));
  const blocked = terrains.filter(({ cost }) => cost === null);
  const colors = new Map([...ramp(walkable, 0xfff3c4, 0xc07a2c), ...ramp(blocked, 0x6e7178, 0x101a55)]);
  return terrains.map((terrain) => colors.get(terrain) as Color);
}

function ramp(terrains: readonly Terrain[], first: Color, last: Color): [Terrain, Color][] {
  const taken = new Set<Color>();
  return terrains.map((terrain, rank) => {
    let color = blend(first, last, rank / terrains.length);
    while (taken.has(color)) color++;
    taken.add(color);
    return [terrain, color];
  });
}
