import type { GridMap } from '#src/grid/grid-map.js';
import { Lattice } from '#src/grid/lattice.js';
import { squareMap } from '#src/grid/square-map.js';
import { OPEN } from '#src/grid/terrain.js';
import { chance, hills } from './noise.js';

/** Ragged islands of rock, as in a strategy game. `scale` is their size in cells. */
export function caves(side: number, scale: number): GridMap {
  return squareMap(side, (x, y) => 0.85 * hills(x, y, scale, 1) + 0.15 * hills(x, y, scale / 4, 2) > 0.6);
}

/** Square rooms, with a door in four walls out of five. */
export function rooms(side: number, room: number): GridMap {
  const isDoor = (wall: number, along: number, seed: number): boolean =>
    along % room === 1 + Math.floor(chance(wall, Math.floor(along / room), seed) * (room - 1) * 1.25);
  return squareMap(side, (x, y) => (x % room === 0 && !isDoor(x, y, 1)) || (y % room === 0 && !isDoor(y, x, 2)));
}

/** Blocks of houses between streets that run at a slant to the grid. */
export function city(side: number): GridMap {
  const block = 40;
  return squareMap(side, (x, y) => {
    const [across, down] = [0.94 * x + 0.34 * y, 0.94 * y - 0.34 * x + side].map((place) => place / block);
    return across % 1 > 0.3 && down % 1 > 0.3 && chance(Math.floor(across), Math.floor(down), 1) < 0.8;
  });
}

/** A tenth of the cells are walls, each by chance. */
export function noise(side: number): GridMap {
  return squareMap(side, (x, y) => chance(x, y, 1) < 0.1);
}

/** The map with winding roads, forest and swamp laid over its open ground. */
export function withTerrain(map: GridMap): GridMap {
  const added = [
    { name: 'road', cost: 0.5, covers: (x: number, y: number) => Math.abs(hills(x, y, 96, 3) - 0.5) < 0.015 },
    {
      name: 'forest',
      cost: 3,
      covers: (x: number, y: number) => 0.8 * hills(x, y, 32, 4) + 0.2 * hills(x, y, 8, 5) > 0.62,
    },
    { name: 'swamp', cost: 5, covers: (x: number, y: number) => hills(x, y, 48, 6) > 0.72 },
  ];
  const lattice = new Lattice(map);
  const codes = map.codes.map((code, cell) => {
    const found = code === OPEN ? added.findIndex(({ covers }) => covers(lattice.xOf(cell), lattice.yOf(cell))) : -1;
    return found < 0 ? code : map.terrains.length + 1 + found;
  });
  return { ...map, codes, terrains: [...map.terrains, ...added.map(({ name, cost }) => ({ name, cost }))] };
}

export function asHexes(map: GridMap): GridMap {
  return { ...map, kind: 'hex-odd-r', moves: 6 };
}
