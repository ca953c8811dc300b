import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { NAME_PATTERN } from '../grid/name.js';
import type { Answer, HangUp } from '../service/answerer.js';
import type { Service } from '../service/service.js';
import type { Settings } from '../settings/settings.js';
import { JSON_TYPE } from './api/questions.js';
import type { Guards, HeaderList } from './guards.js';
import { hangUpOf } from './hang-up.js';
import { logReadWhenSent, logsReads } from './request-log.js';
import { etagOf } from './revisions.js';
import { isSmall, type Transit } from './transit.js';

const QUESTION_URL = /^\/v1\/(maps|sites)\/([^/]+)\/(\w+)$/;

export interface LaneParts {
  readonly app: FastifyInstance;
  readonly service: Service;
  readonly guards: Guards;
  readonly transit: Transit;
  readonly settings: Settings;
}

interface Asked {
  readonly questions: object;
  answer(id: string, kind: string, body: Uint8Array, hangUp: HangUp): Promise<Answer>;
}

interface Waiting {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly answerer: Asked;
  readonly id: string;
  readonly kind: string;
}

/**
 * Answers ordinary questions ahead of Fastify, whose router, hooks and body stream cost as much as a route does. All
 * else goes on to Fastify untouched, and so does every refusal, to be worded, counted and logged in one place.
 */
export function fastLane({ app, service, guards, transit, settings }: LaneParts): RequestListener {
  const waiting: Waiting[] = [];
  const isLogged = logsReads(settings);

  const send = (response: ServerResponse, added: HeaderList, { revision, body }: Answer): void => {
    const pieces = isSmall(body) ? undefined : transit.piecesOf(body, response, { mayRefuse: true });
    const length = `${Buffer.byteLength(body)}`;
    response.writeHead(200, [...added, 'etag', etagOf(revision), 'content-type', JSON_TYPE, 'content-length', length]);
    if (pieces) pieces.pipe(response);
    else response.end(body);
  };

  const serve = async ({ request, response, answerer, id, kind }: Waiting): Promise<void> => {
    const isWhole = request.complete && request.readableLength > 0;
    if (!isWhole || request.readableLength > settings.limits.bodyBytes || !app.server.listening) {
      return app.routing(request, response);
    }
    const { headers, error } = guards.judge(request, 'read');
    try {
      if (error) throw error;
      if (isLogged) logReadWhenSent(app.log, request, response);
      send(response, headers, await answerer.answer(id, kind, request.read(), () => hangUpOf(response)));
    } catch (cause) {
      guards.refuse(request, response, { headers, error: cause as Error });
    }
  };
  // Questions that arrive together are all read, then all answered, then all sent. Taken one by one, the system calls
  // between them would push the engine out of the processor's caches each time.
  const serveWaiting = (): void => waiting.splice(0).forEach(serve);

  return (request, response) => {
    const match = request.method === 'POST' ? QUESTION_URL.exec(request.url ?? '') : null;
    if (!match) return app.routing(request, response);
    const [, collection, id, kind] = match;
    const answerer = collection === 'maps' ? service.answerer : service.siteAnswerer;
    if (!NAME_PATTERN.test(id) || !Object.hasOwn(answerer.questions, kind)) app.routing(request, response);
    else if (waiting.push({ request, response, answerer, id, kind }) === 1) setImmediate(serveWaiting);
  };
}
