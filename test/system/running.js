// The service as an operator has it: a real process, called over HTTP.
import { execFile } from 'node:child_process';
import { MAIN, spawnService } from '../support/service.js';

/** From ACROSS.from to ACROSS.to costs 10 round the wall, by either end of it. */
export const WALLED = '.......\n...#...\n...#...\n...#...\n.......\n';
export const ACROSS = { from: { x: 0, y: 2 }, to: { x: 6, y: 2 } };

export const cell = (x, y) => ({ type: 'cells', points: [{ x, y }] });
export const door = (x, y) => ({ shape: cell(x, y), blocked: true });
export const openField = (width, height) => `${'.'.repeat(width)}\n`.repeat(height);

export function callerOf(url, headers = {}) {
  async function call(method, path, body) {
    const response = await fetch(url + path, {
      method,
      headers,
      body: body?.constructor === Object ? JSON.stringify(body) : body,
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(bytes) : bytes };
  }
  /** A call that must succeed. A path that does not start with a slash is below `/v1/maps/`. */
  async function must(method, path, body) {
    const reply = await call(method, path.startsWith('/') ? path : `/v1/maps/${path}`, body);
    if (reply.status >= 300) throw new Error(`${method} ${path} gave ${reply.status}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
  return {
    call,
    must,
    route: (id, request = ACROSS) => must('POST', `${id}/route`, request),
    async metric(name) {
      const lines = String((await call('GET', '/metrics')).body).split('\n');
      return Number(lines.find((line) => line.startsWith(`${name} `))?.split(' ')[1]);
    },
  };
}

export async function serve(t, env, args, through) {
  const service = await spawnService(t, { env, args, through });
  return { ...service, ...callerOf(service.url) };
}

/** As arguments for `spawn`. tap puts its loaders into every child's NODE_OPTIONS, which slows each Node process down. */
export const withoutLoaders = (...command) => ['env', ['-u', 'NODE_OPTIONS', ...command]];

export function pathbake(args, env = {}) {
  return new Promise((resolve) => {
    execFile(...withoutLoaders(process.execPath, MAIN, ...args), { env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Whether a probe, such as `/healthz`, answers well. A closed port is a no. */
export async function passes(probeUrl) {
  const response = await fetch(probeUrl).catch(() => undefined);
  return response?.ok ?? false;
}

/** Two maps, joined where ACROSS ends on the first and starts on the second. */
export function ferryBetween(first, second, cost) {
  const stops = [
    { map: first, ...ACROSS.to },
    { map: second, ...ACROSS.from },
  ];
  return { maps: [first, second], connectors: { ferry: { stops, cost } } };
}

/** From where ACROSS starts on one map to where it ends on another. */
export const acrossBoth = (first, second) => ({
  from: { map: first, ...ACROSS.from },
  to: { map: second, ...ACROSS.to },
});

/**
 * Gives a service one of everything that is stored: sources, an edit, a zone, a link, a place, an expiry, a profile,
 * indexes, a copy, a site, and a map and a site that are deleted.
 */
export async function furnish({ must }) {
  await must('PUT', 'town', WALLED);
  await must('PATCH', 'town', { edits: [{ shape: cell(3, 0), terrain: 'wall' }] });
  await must('PUT', 'town/zones/gate', { ...door(3, 4), active: false });
  await must('PUT', 'town/places/quay', { at: ACROSS.to, label: 'Le quai', data: { berths: 2 } });
  await must('PUT', 'town/links/lift', { from: ACROSS.from, to: ACROSS.to, cost: 1, active: false });
  await must('PUT', 'town/zones/spill', { ...door(0, 4), expiresInMs: 86_400_000 });
  await must('PUT', 'town/profiles/cart?wait=index', { moves: 8 });
  await must('GET', 'town?wait=index');
  await must('PUT', 'gone?copyOf=town');
  await must('PUT', 'twin?copyOf=gone');
  await must('PUT', 'twin/zones/north', door(0, 0));
  await must('PUT', '/v1/sites/gone', { maps: ['gone'] });
  await must('DELETE', '/v1/sites/gone');
  await must('DELETE', 'gone');
  await must('PUT', '/v1/sites/towns', ferryBetween('town', 'twin', 7));
}

/** All that a caller can see of what `furnish` made. */
export async function furnishings({ call, must, route }) {
  return {
    list: (await call('GET', '/v1/maps')).body,
    zones: await must('GET', 'town/zones'),
    links: await must('GET', 'town/links'),
    places: await must('GET', 'town/places'),
    profiles: await must('GET', 'town/profiles'),
    twin: await Promise.all(['baked', 'source'].map((part) => must('GET', `twin/${part}`))),
    source: await must('GET', 'town/source'),
    baked: await must('GET', 'town/baked'),
    route: await route('town'),
    sites: await must('GET', '/v1/sites'),
    crossing: (await must('POST', '/v1/sites/towns/route', acrossBoth('town', 'twin'))).cost,
  };
}
