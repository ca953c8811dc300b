import fc from 'fast-check';
import t from 'tap';
import { fitPins, GLOBE_NOISE, Globe } from '#src/grid/globe.js';

const pin = (x, y, lon, lat) => ({ at: { x, y }, lonLat: { x: lon, y: lat } });
const rounded = (value, digits) => Number(value.toFixed(digits));

// At 60° north a thousandth of a degree is 55.80 m of longitude, and 111.41 m of latitude.
const EASTWARD = [pin(0, 0, 10, 60), pin(100, 0, 10.001, 60)];

t.test('the picture is never mirrored', async (t) => {
  for (const [yAxis, south] of [
    ['down', 99.83],
    ['up', -99.83],
  ]) {
    const { geo } = fitPins(EASTWARD, yAxis);
    t.equal(rounded(geo.metersPerCell, 4), 0.558);
    t.equal(rounded(new Globe(geo, yAxis).toPlane({ x: 10, y: 59.9995 }).y, 2), south, yAxis);
  }
});

t.test('corners go clockwise from the top left of the picture', async (t) => {
  const pins = { down: [pin(-0.5, -0.5, 10, 60), pin(99.5, -0.5, 10.001, 60)] };
  pins.up = pins.down.map(({ at, lonLat }) => ({ at: { x: at.x, y: 199.5 }, lonLat }));
  for (const yAxis of ['down', 'up']) {
    const corners = new Globe(fitPins(pins[yAxis], yAxis).geo, yAxis).cornersOf({
      width: 100,
      height: 200,
      kind: 'square',
    });
    t.same(
      corners.flat().map((degrees) => rounded(degrees, 5)),
      [10, 60, 10.001, 60, 10.001, 59.999, 10, 59.999],
    );
  }
});

t.test('a stray pin misses most, and pins on one point have no fit', async (t) => {
  const square = [...EASTWARD, pin(0, 99.83, 10, 59.9995), pin(100, 99.83, 10.001, 59.9995)];
  const { misses } = fitPins([...square, pin(60, 49.915, 10.0005, 59.99975)], 'down');
  t.equal(Math.round(misses[4]), 8);
  t.ok(misses.slice(0, 4).every((miss) => miss < 3));
  t.equal(fitPins([pin(1, 1, 10, 60), pin(1, 1, 11, 60)], 'down'), undefined);
  t.equal(fitPins([pin(1, 1, 10, 60), pin(2, 1, 10, 60)], 'down'), undefined);
});

t.test('two pins are met, and points come back, also at the poles and across the antimeridian', async (t) => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const cases = [
    between(-180, 180),
    between(-90, 89.99),
    between(-500, 500),
    between(-500, 500),
    fc.constantFrom('up', 'down'),
  ];
  const property = fc.property(...cases, (lon, lat, x, y, yAxis) => {
    const { geo, misses } = fitPins(
      [pin(3, 4, lon, lat), pin(900, 200, lon > 179.99 ? -179.999 : lon, lat + 0.01)],
      yAxis,
    );
    const globe = new Globe(geo, yAxis);
    const back = globe.toPlane(globe.fromPlane({ x, y }));
    return Math.max(...misses, Math.hypot(back.x - x, back.y - y)) * geo.metersPerCell < GLOBE_NOISE;
  });
  t.doesNotThrow(() =>
    fc.assert(property, {
      seed: 1,
      numRuns: 300,
      examples: [
        [180, 0, 9, 9, 'up'],
        [0, -90, 9, 9, 'down'],
      ],
    }),
  );
});
