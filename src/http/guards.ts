import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { Refusal } from '../base/refusal.js';
import { isLoopback } from '../settings/loopback.js';
import { hasKeys, isLocalOnly, type Settings } from '../settings/settings.js';
import type { Endpoint } from './endpoint.js';

type Access = Endpoint['access'];

/** Names and values in turn, as `writeHead` takes them. */
export type HeaderList = string[];

/** A guard may refuse a request, and may add to the headers of its answer. */
type Guard = (request: IncomingMessage, access: Access, added: HeaderList) => Refusal | undefined;

export interface Verdict {
  readonly headers: HeaderList;
  readonly error: Error | undefined;
}

const EXPOSED = 'etag, retry-after, content-disposition';
const RATE_WINDOW_MS = 1000;
const COUNTED_CALLERS = 5000;

/** Decides who gets in, for Fastify and the fast lane alike. A guard that the settings do not call for costs nothing. */
export class Guards {
  private readonly guards: Guard[];
  private readonly given = new WeakMap<IncomingMessage, Verdict>();

  constructor(
    private readonly app: FastifyInstance,
    settings: Settings,
  ) {
    const hasCors = settings.corsOrigins.length > 0;
    this.guards = [
      checkHostAndOrigin(settings),
      hasCors && allowOrigin(settings),
      hasKeys(settings) && checkKey(settings),
      settings.rateLimit > 0 && limitRate(settings),
    ].filter((guard) => guard !== false);

    app.addHook('onRequest', (request, reply, done) => {
      // A browser's preflight carries no key.
      const asksLeave = hasCors && isPreflight(request.raw);
      const { headers, error } =
        this.given.get(request.raw) ?? this.judge(request.raw, asksLeave ? 'none' : accessOf(request));
      for (let at = 0; at < headers.length; at += 2) reply.header(headers[at], headers[at + 1]);
      if (asksLeave && !error) reply.code(204).headers(preflightHeaders(request.headers)).send();
      else done(error);
    });
  }

  judge(request: IncomingMessage, access: Access): Verdict {
    const headers: HeaderList = [];
    let error: Refusal | undefined;
    for (const guard of this.guards) error ??= guard(request, access, headers);
    return { headers, error };
  }

  /** Has Fastify word, count and log the error of a request that has been judged, without judging it again. */
  refuse(request: IncomingMessage, response: ServerResponse, verdict: Verdict): void {
    this.given.set(request, verdict);
    this.app.routing(request, response);
  }
}

function checkHostAndOrigin(settings: Settings): Guard {
  const localOnly = isLocalOnly(settings);
  const listed = new Set(settings.corsOrigins);
  return ({ headers: { host = '', origin } }) => {
    if (localOnly && !isLoopback(host)) {
      return forbidden('Without keys this service answers only to localhost. Set PATHBAKE_WRITE_KEYS, or pass --open.');
    }
    if (origin === undefined || listed.has(origin) || listed.has('*')) return undefined;
    if (origin === `http://${host}` || origin === `https://${host}`) return undefined;
    return forbidden('Web pages of this Origin may not call the service. List it in PATHBAKE_CORS_ORIGINS.');
  };
}

function allowOrigin({ corsOrigins }: Settings): Guard {
  const allowsAll = corsOrigins.includes('*');
  return ({ headers: { origin = '' } }, _access, added) => {
    if (!allowsAll) added.push('vary', 'Origin');
    if (allowsAll || corsOrigins.includes(origin)) {
      added.push('access-control-allow-origin', allowsAll ? '*' : origin, 'access-control-expose-headers', EXPOSED);
    }
    return undefined;
  };
}

function isPreflight({ method, headers }: IncomingMessage): boolean {
  return method === 'OPTIONS' && headers['access-control-request-method'] !== undefined;
}

function preflightHeaders(headers: IncomingHttpHeaders): Record<string, string> {
  return {
    vary: 'Origin, Access-Control-Request-Headers',
    'access-control-allow-methods': 'GET, HEAD, PUT, POST, PATCH, DELETE',
    'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
    'access-control-max-age': '600',
  };
}

function checkKey({ readKeys, writeKeys }: Settings): Guard {
  // Digests have one length, and every key is compared, so the time tells nothing of any key.
  const digestOf = (key: string): Buffer => hash('sha256', key, 'buffer');
  const [readers, writers] = [readKeys, writeKeys].map((keys) => keys.map(digestOf));
  const isAmong = (digests: Buffer[], given: Buffer): boolean =>
    digests.filter((digest) => timingSafeEqual(digest, given)).length > 0;

  return ({ headers }, access) => {
    if (access === 'none') return undefined;
    const given = digestOf(keyOf(headers));
    const mayRead = isAmong(readers, given);
    if (isAmong(writers, given) || (mayRead && access === 'read')) return undefined;
    if (mayRead) return forbidden('This key may only read. Changing a map needs one of PATHBAKE_WRITE_KEYS.');
    return new Refusal('UNAUTHORIZED', 'The key is missing or wrong. Send it as "Authorization: Bearer KEY".');
  };
}

function limitRate(settings: Settings): Guard {
  const { rateLimit } = settings;
  const windows = new LRUCache<string, { readonly endsAt: number; left: number }>({ max: COUNTED_CALLERS });
  return ({ headers, socket }, access, added) => {
    if (access === 'none') return undefined;
    const caller = hasKeys(settings) ? keyOf(headers) : (socket.remoteAddress ?? '');
    const now = performance.now();
    let window = windows.get(caller);
    if (window === undefined || window.endsAt <= now) {
      window = { endsAt: now + RATE_WINDOW_MS, left: rateLimit };
      windows.set(caller, window);
    }
    const remaining = `${Math.max(--window.left, 0)}`;
    added.push('x-ratelimit-limit', `${rateLimit}`, 'x-ratelimit-remaining', remaining, 'x-ratelimit-reset', '1');
    if (window.left >= 0) return undefined;
    return new Refusal(
      'RATE_LIMITED',
      `The limit is ${rateLimit} requests a second. Slow down, ask in batches, or raise PATHBAKE_RATE_LIMIT.`,
    );
  };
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
