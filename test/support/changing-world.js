import { Oracle } from './oracle.js';

/** A random `PATCH` for a `RandomWorld`, whose `world` it changes to match by the oracle's own geometry. */
export function randomChange(random) {
  const { world } = random;
  const request = {};
  const parts = [paint, paint, paint, changeZone, changeZone, changeLink];
  if (random.oneIn(12)) changeTerrain(random, world, request);
  for (const part of new Set([random.pick(parts), random.pick(parts)])) part(random, world, request);
  return request;
}

function paint(random, world, request) {
  const units = random.units();
  const terrains = { '.': { name: 'open' }, '#': { name: 'wall' }, ...world.symbols };
  const oracle = new Oracle({ ...world, zones: [], links: [] });
  const rows = world.rows.map((row) => [...row]);
  const edits = Array.from({ length: 1 + random.int(2) }, () => {
    const symbol = random.pick(`..#${Object.keys(terrains).join('')}`);
    const small = { type: 'circle', center: random.point(units), radius: random.amount(units, [0.1, 1, 1.5]) };
    const shape = random.oneIn(4) ? random.shape(units) : small;
    for (const { x, y } of oracle.covered(shape, units)) rows[y][x] = symbol;
    return { shape, terrain: terrains[symbol].name };
  });
  world.rows = rows.map((row) => row.join(''));
  Object.assign(request, { edits, units });
}

function changeTerrain(random, world, request) {
  const symbol = random.pick([...Object.keys(world.symbols), '%']);
  const terrain = { name: world.symbols[symbol]?.name ?? 'ice', cost: random.pick([null, 0.25, 1, 6]) };
  world.symbols = { ...world.symbols, [symbol]: terrain };
  request.terrains = { [terrain.name]: terrain.cost === null ? { blocked: true } : { cost: terrain.cost } };
}

function changeZone(random, world, request) {
  write(world, request, 'zones', random.zone(random.int(5)), random.oneIn(3));
}

function changeLink(random, world, request) {
  const link = random.link(random.int(5));
  const oracle = new Oracle({ ...world, zones: [], links: [] });
  const isOffTheMap = [link.from, link.to].some((end) => !oracle.cellOf(end, link.units)?.terrain);
  write(world, request, 'links', link, isOffTheMap || random.oneIn(3));
}

function write(world, request, list, { name, ...fields }, removes) {
  world[list] = [...world[list].filter((other) => other.name !== name), ...(removes ? [] : [{ name, ...fields }])];
  request[list] = { [name]: removes ? null : fields };
}
