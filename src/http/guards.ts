import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import cors from '@fastify/cors';
import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '../base/refusal.js';
import { isLoopback } from '../settings/loopback.js';
import { hasKeys, isLocalOnly, type Settings } from '../settings/settings.js';
import type { Endpoint } from './endpoint.js';

type Access = Endpoint['access'];
type Guard = (headers: IncomingHttpHeaders, access: Access) => Refusal | undefined;

/** Decides who gets in, before any of a body is read. A guard that the settings do not call for costs nothing. */
export async function guard(app: FastifyInstance, settings: Settings): Promise<void> {
  const add = (check: Guard): void =>
    void app.addHook('onRequest', (request, _reply, done) => done(check(request.headers, accessOf(request))));
  const [checkPlace, ...checksAfterCors] = headerGuards(settings);
  add(checkPlace);
  // A browser's preflight carries no key, so CORS answers it first.
  if (settings.corsOrigins.length > 0) {
    await app.register(cors, {
      methods: ['GET', 'HEAD', 'PUT', 'POST', 'PATCH', 'DELETE'],
      origin: settings.corsOrigins.includes('*') ? '*' : [...settings.corsOrigins],
      exposedHeaders: ['etag', 'retry-after', 'content-disposition'],
      maxAge: 600,
    });
  }
  checksAfterCors.forEach(add);
  if (settings.rateLimit > 0) await limitRate(app, settings);
}

/** Whether the settings call for a guard that only Fastify can run. */
export function needsPlugins({ corsOrigins, rateLimit }: Settings): boolean {
  return corsOrigins.length > 0 || rateLimit > 0;
}

/** Whether the other guards let a request with these headers read. */
export function readerTest(settings: Settings): (headers: IncomingHttpHeaders) => boolean {
  const checks = headerGuards(settings);
  return (headers) => checks.every((check) => check(headers, 'read') === undefined);
}

function headerGuards(settings: Settings): Guard[] {
  return [checkHostAndOrigin(settings), ...(hasKeys(settings) ? [checkKey(settings)] : [])];
}

function checkHostAndOrigin(settings: Settings): Guard {
  const localOnly = isLocalOnly(settings);
  const listed = new Set(settings.corsOrigins);
  return ({ host = '', origin }) => {
    if (localOnly && !isLoopback(host)) {
      return forbidden('Without keys this service answers only to localhost. Set PATHBAKE_WRITE_KEYS, or pass --open.');
    }
    if (origin === undefined || listed.has(origin) || listed.has('*')) return undefined;
    if (origin === `http://${host}` || origin === `https://${host}`) return undefined;
    return forbidden('Web pages of this Origin may not call the service. List it in PATHBAKE_CORS_ORIGINS.');
  };
}

function checkKey({ readKeys, writeKeys }: Settings): Guard {
  // Digests have one length, and every key is compared, so the time tells nothing of any key.
  const digestOf = (key: string): Buffer => hash('sha256', key, 'buffer');
  const [readers, writers] = [readKeys, writeKeys].map((keys) => keys.map(digestOf));
  const isAmong = (digests: Buffer[], given: Buffer): boolean =>
    digests.filter((digest) => timingSafeEqual(digest, given)).length > 0;

  return (headers, access) => {
    if (access === 'none') return undefined;
    const given = digestOf(keyOf(headers));
    const mayRead = isAmong(readers, given);
    if (isAmong(writers, given) || (mayRead && access === 'read')) return undefined;
    if (mayRead) return forbidden('This key may only read. Changing a map needs one of PATHBAKE_WRITE_KEYS.');
    return new Refusal('UNAUTHORIZED', 'The key is missing or wrong. Send it as "Authorization: Bearer KEY".');
  };
}

async function limitRate(app: FastifyInstance, settings: Settings): Promise<void> {
  await app.register(rateLimit, {
    max: settings.rateLimit,
    timeWindow: 1000,
    allowList: (request) => accessOf(request) === 'none',
    keyGenerator: ({ headers, ip }) => (hasKeys(settings) ? keyOf(headers) : ip),
    errorResponseBuilder: () =>
      new Refusal(
        'RATE_LIMITED',
        `The limit is ${settings.rateLimit} requests a second. Slow down, ask in batches, or raise PATHBAKE_RATE_LIMIT.`,
      ),
  });
}

function accessOf({ routeOptions, url }: FastifyRequest): Access {
  return routeOptions.config.access ?? (url.startsWith('/v1') ? 'read' : 'none');
}

function keyOf(headers: IncomingHttpHeaders): string {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
}

function forbidden(detail: string): Refusal {
  return new Refusal('FORBIDDEN', detail);
}
