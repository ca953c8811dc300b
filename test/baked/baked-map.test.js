import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { decodeBaked, encodeBaked } from '#src/baked/baked-map.js';
import { BAKED_MAP } from '#src/baked/message.js';
import { toMessage } from '#src/baked/to-message.js';
import { STANDARD_LIMITS } from '#src/base/limits.js';
import { withBorder } from '#src/grid/grid-map.js';
import { GRID_KINDS } from '#src/grid/lattice.js';
import { drawnMap } from '../support/drawn-map.js';
import { richerMap, richMap } from '../support/rich-map.js';
import { read, refuses } from '../support/uploads.js';

const VERSION_1 = readFileSync(new URL('../fixtures/baked/version-1.pathbake', import.meta.url));

/** As another program would write it from the .proto, without a checksum. */
const written = (changes) => BAKED_MAP.encode({ ...toMessage(richMap()), ...changes }).finish();

t.test('a file of version 1 opens, and the same map still gives the same bytes', async (t) => {
  const map = decodeBaked(VERSION_1, STANDARD_LIMITS);
  t.strictSame(map, richMap());
  t.ok(map.codes.buffer instanceof SharedArrayBuffer);
  t.ok(VERSION_1.equals(encodeBaked(map)));
});

t.test('a file of version 2 opens, with its places, pins, profiles and expiry', async (t) => {
  const bytes = readFileSync(new URL('../fixtures/baked/version-2.pathbake', import.meta.url));
  t.same(decodeBaked(bytes, STANDARD_LIMITS), richerMap());
  t.ok(bytes.equals(encodeBaked(richerMap())));
  const profiles = [{ name: 'cart', json: '{"radius":-1}' }];
  await refuses(t, read(written({ profiles })), 'UNREADABLE_MAP', /profile "cart"/);
});

t.test('cells are packed as the .proto says, and come back, for any size and number of terrains', async (t) => {
  const counts = fc.constantFrom(2, 3, 4, 5, 16, 17, 255);
  const side = fc.integer({ min: 1, max: 35 });
  const property = fc.property(
    counts,
    side,
    side,
    fc.constantFrom(...GRID_KINDS),
    fc.nat(9999),
    (count, width, height, kind, salt) => {
      const base = drawnMap(['.'], { kind });
      const indexes = Uint8Array.from({ length: width * height }, (_, cell) => ((cell + salt) ** 2 % 1009) % count);
      const extra = Array.from({ length: count - 2 }, (_, index) => ({ name: `t${index}`, cost: index + 1 }));
      const codes = withBorder(
        { width, height, kind },
        indexes.map((index) => index + 1),
      );
      const bytes = encodeBaked({ ...base, width, height, codes, terrains: [...base.terrains, ...extra] });

      const { cells } = BAKED_MAP.decode(bytes);
      const bits = count <= 2 ? 1 : count <= 4 ? 2 : count <= 16 ? 4 : 8;
      const indexAt = (cell) => {
        const bit = (cell % width) * bits;
        return (cells[Math.floor(cell / width) * Math.ceil((width * bits) / 8) + (bit >> 3)] >> (bit & 7)) % 2 ** bits;
      };
      const decoded = decodeBaked(bytes, STANDARD_LIMITS);
      return (
        indexes.every((index, cell) => index === indexAt(cell)) &&
        decoded.kind === kind &&
        Buffer.compare(decoded.codes, codes) === 0
      );
    },
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});

t.test('an upload restores it, and may change only how it is travelled', async (t) => {
  const { zones, links, warnings } = richMap();
  t.has(await read(VERSION_1), { baked: true, edited: true, picture: '.#m../..w.#/mm...', zones, links, warnings });
  t.has(await read(VERSION_1, 'moves=4&units=cells'), { moves: 4, corners: 'cut', units: 'cells' });
  await refuses(t, read(VERSION_1, 'cellSize=2'), 'INVALID_REQUEST', /does not apply to a baked map/);
});

t.test('no cut and no changed bit goes unnoticed', async (t) => {
  const opens = (bytes) => {
    try {
      return decodeBaked(bytes, STANDARD_LIMITS);
    } catch (error) {
      if (error.status >= 400 && error.status < 500) return undefined;
      throw error;
    }
  };
  const whole = JSON.stringify(opens(VERSION_1));
  const misread = [];
  for (let at = 0; at < VERSION_1.length; at++) {
    const flipped = Buffer.from(VERSION_1);
    flipped[at] ^= 1 << (at % 8);
    for (const map of [opens(VERSION_1.subarray(0, at)), opens(flipped)])
      if (map && JSON.stringify(map) !== whole) misread.push(at);
  }
  t.same(misread, []);
  await refuses(t, read(VERSION_1.filter((byte) => byte !== 10 && byte !== 13)), 'UNSUPPORTED_FORMAT', /--data-binary/);
});

t.test('a newer version is refused by name, and unknown fields of this one are skipped', async (t) => {
  await refuses(t, read(written({ formatVersion: 3, width: 0 })), 'UNSUPPORTED_FORMAT', /format version 3.*Upgrade/);
  t.has(await read(Buffer.concat([written({}), Buffer.from('a20603616263', 'hex')])), { width: 5 });
});

t.test('every value is held to what the API accepts', async (t) => {
  const { terrains, zones, links, frame } = toMessage(richMap());
  const zone = (changes) => ({ zones: [{ ...zones[0], ...changes }] });
  const { geo } = richerMap();
  const place = (changes) => ({ places: [{ name: 'a', at: { x: 0, y: 0 }, ...changes }] });
  const faults = [
    { width: 0 },
    { height: 4 },
    { grid: 9 },
    { grid: 1 },
    { moves: 6 },
    { corners: -1 },
    { frame: null },
    { frame: { ...frame, cellSize: 0 } },
    { frame: { ...frame, yaw: Number.NaN } },
    { frame: { ...frame, origin: { x: Infinity } } },
    { terrains: terrains.slice(0, 3) },
    { terrains: terrains.toReversed() },
    { terrains: terrains.with(2, { name: 'mud', cost: -1 }) },
    { terrains: terrains.with(2, { name: 'water' }) },
    { warnings: Array(101).fill({}) },
    { source: { format: 'a\0' } },
    zone({ name: '../x' }),
    zone({ direction: null }),
    zone({ direction: { x: 0, y: 0 } }),
    zone({ shape: null }),
    zone({ shape: { type: 2, coordinates: [0, 0, 1, 1] } }),
    zone({ shape: { type: 3, coordinates: [0] } }),
    zone({ shape: { type: 1, coordinates: [0, 0], radius: 0 } }),
    { links: [{ ...links[0], cost: -1 }] },
    { links: [{ ...links[0], to: { x: 0.5, y: 0 } }] },
    { links: [links[0], links[0]] },
    { units: 2 },
    { geo: { ...geo, metersPerCell: 0 } },
    { geo: { ...geo, anchor: { x: 0, y: 91 } } },
    place({ at: null }),
    place({ at: { x: 181, y: 0 }, units: 2 }),
    place({ yaw: Infinity }),
    place({ label: 'x'.repeat(257) }),
    place({ data: '{' }),
    place({ data: `"${'x'.repeat(4095)}"` }),
    { ...place(), importedPlaces: place().places },
  ];
  for (const changes of faults) await refuses(t, read(written(changes)), 'UNREADABLE_MAP', /damaged/);
});

t.test('a file past a limit is refused before it is built', async (t) => {
  await refuses(t, read(written({ width: 30_000, height: 30_000 })), 'LIMIT_EXCEEDED', /MAX_CELLS/);
  const emptyZones = Buffer.alloc(2_000_000).fill(Buffer.from([(14 << 3) | 2, 0]));
  await refuses(t, read(Buffer.concat([written({}), emptyZones])), 'LIMIT_EXCEEDED', /MAX_ZONES_AND_LINKS/);
  await refuses(t, read(VERSION_1, '', { terrains: 3 }), 'LIMIT_EXCEEDED', /MAX_TERRAINS/);
  await refuses(t, read(VERSION_1, '', { shapePoints: 2 }), 'LIMIT_EXCEEDED', /MAX_SHAPE_POINTS/);
});

t.test('imported places count apart, and those past the limit are left out with a warning', async (t) => {
  const places = [...'abcdefg'].map((name) => ({ name, at: { x: 0, y: 0 } }));
  const map = await read(written({ importedPlaces: places }), '', { features: 6 });
  t.match([map.places.length, map.warnings.at(-1)], [6, { code: 'PLACES_LEFT_OUT', message: /^1 of/ }]);
  await refuses(t, read(written({ places: places.slice(0, 1) }), '', { features: 6 }), 'LIMIT_EXCEEDED', /places/);
});
