import type { IncomingMessage, ServerResponse } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { QUESTIONS, type QuestionKind } from '../contract/questions.js';
import { NAME_PATTERN } from '../grid/name.js';
import type { Answer, Answerer } from '../service/answerer.js';
import type { Settings } from '../settings/settings.js';
import { JSON_TYPE } from './api/questions.js';
import { needsPlugins, readerTest } from './guards.js';
import { hangUpOf } from './hang-up.js';
import { logsReads } from './request-log.js';
import { etagOf } from './revisions.js';

const QUESTION_URL = new RegExp(`^/v1/maps/([^/]+)/(${Object.keys(QUESTIONS).join('|')})$`);

interface Waiting {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly id: string;
  readonly kind: QuestionKind;
}

/**
 * Answers ordinary questions ahead of Fastify, whose router, hooks and body stream cost as much as a route does. All
 * else goes on to Fastify untouched, and so does every refusal, to be worded, counted and logged in one place.
 */
export function openFastLane(app: FastifyInstance, answerer: Answerer, settings: Settings): void {
  if (needsPlugins(settings) || logsReads(settings)) return;
  const mayRead = readerTest(settings);
  const failures = new WeakMap<IncomingMessage, Error>();
  const waiting: Waiting[] = [];
  app.addHook('onRequest', ({ raw }, _reply, done) => done(failures.get(raw)));

  const serve = ({ request, response, id, kind }: Waiting): void => {
    const isWhole = request.complete && request.readableLength > 0;
    if (!isWhole || request.readableLength > settings.limits.bodyBytes || !app.server.listening) {
      app.routing(request, response);
      return;
    }
    const fail = (error: Error): void => {
      failures.set(request, error);
      app.routing(request, response);
    };
    answerer.answer(id, kind, request.read(), () => hangUpOf(response)).then((answer) => send(response, answer), fail);
  };
  // Questions that arrive together are all read, then all answered, then all sent. Taken one by one, the system calls
  // between them would push the engine out of the processor's caches each time.
  const serveWaiting = (): void => waiting.splice(0).forEach(serve);

  app.server.removeAllListeners('request').on('request', (request, response) => {
    const match = request.method === 'POST' ? QUESTION_URL.exec(request.url ?? '') : null;
    if (!match || !NAME_PATTERN.test(match[1]) || !mayRead(request.headers)) app.routing(request, response);
    else if (waiting.push({ request, response, id: match[1], kind: match[2] as QuestionKind }) === 1) {
      setImmediate(serveWaiting);
    }
  });
}

function send(response: ServerResponse, { revision, body }: Answer): void {
  const length = `${Buffer.byteLength(body)}`;
  response.writeHead(200, ['etag', etagOf(revision), 'content-type', JSON_TYPE, 'content-length', length]).end(body);
}
