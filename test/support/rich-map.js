import { drawnMap } from './drawn-map.js';

const P = (x, y) => ({ x, y });

/** A map that uses every field of the baked format. test/fixtures/baked/version-1.pathbake holds it: never change it. */
export function richMap() {
  return drawnMap(['.#~..', '..w.#', '~~...'], {
    symbols: { '~': { name: 'mud', cost: 2.5 }, w: { name: 'water', cost: null } },
    frame: { cellSize: 0.2, origin: P(-1.5, 0), yaw: 0.25, yAxis: 'up' },
    moves: 8,
    corners: 'cut',
    units: 'world',
    source: { format: 'tiled', rule: 'layer', offset: P(-16, 0) },
    warnings: [{ code: 'FRAGMENTED', message: 'In pieces ×2.' }],
    edited: true,
    zones: [
      {
        name: 'aisle',
        shape: { type: 'rect', from: P(0, 0), to: P(2, 1) },
        direction: P(1, 0),
        active: true,
        units: 'cells',
      },
      { name: 'door', shape: { type: 'cells', points: [P(3, 1)] }, blocked: true, active: false, units: 'cells' },
      {
        name: 'pond',
        shape: { type: 'circle', center: P(-1, 0.3), radius: 0.2 },
        blocked: false,
        cost: 4,
        active: true,
        units: 'world',
      },
      {
        name: 'yard',
        shape: { type: 'polygon', points: [P(0, 0), P(2.5, 0), P(0, 2)] },
        cost: 0.5,
        active: true,
        units: 'cells',
      },
    ],
    links: [
      { name: 'lift', from: P(0, 0), to: P(4, 2), cost: 0, oneWay: true, active: true, units: 'cells' },
      {
        name: 'stairs.north',
        from: P(-1.4, 0.1),
        to: P(-0.9, 0.5),
        cost: 1.25,
        oneWay: false,
        active: false,
        units: 'world',
      },
    ],
  });
}

/** With all that version 2 of the baked file adds. */
export function richerMap() {
  const map = richMap();
  return {
    ...map,
    zones: map.zones.map((zone) => ({ ...zone, expiresAt: '2030-01-02T03:04:05.678Z' })),
    geo: { anchor: P(8.5, 47.25), at: P(0.5, -2), metersPerCell: 0.2, turn: -0.75 },
    places: [
      { name: 'dock', at: P(8.5, 47.25), yaw: 0, label: 'Quai «2»', data: { seats: [8, null] }, units: 'geo' },
      { name: 'hall', shape: { type: 'rect', from: P(0, 0), to: P(2, 1) }, units: 'cells', imported: true },
    ],
    profiles: [{ name: 'cart', units: 'world', radius: 0.3, terrain: { wall: { cost: 9 } }, zones: { door: true } }],
  };
}
