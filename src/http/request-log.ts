import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { type FastifyBaseLogger, type FastifyReply, type FastifyRequest, LogController } from 'fastify';
import type { Refusal } from '../base/refusal.js';
import type { Settings } from '../settings/settings.js';

type Logged = Pick<IncomingMessage, 'method' | 'url'>;

const PROCESS_TAG = randomBytes(4).toString('hex');
let requests = 0;

/** The caller's `X-Request-Id` if it is a plain word, else one that is unique among replicas. */
export function requestIdOf({ headers }: IncomingMessage): string {
  const given = headers['x-request-id'];
  return typeof given === 'string' && /^[\w.:-]{1,128}$/.test(given) ? given : `${PROCESS_TAG}-${++requests}`;
}

/** Without the query string, where a caller may have put a key by mistake. */
export function pathOf({ url = '' }: Logged): string {
  return url.split('?', 1)[0];
}

export function logsReads({ logLevel }: Settings): boolean {
  return logLevel === 'debug' || logLevel === 'trace';
}

/**
 * One line for each write and each error. A read that succeeds has its line at `debug`: at `info`, writing it would
 * cost more than the route.
 */
export class RequestLog extends LogController {
  constructor(private readonly logsReads: boolean) {
    super({ disableRequestLogging: true });
  }

  override requestCompleted(_error: Error | null | undefined, request: FastifyRequest, reply: FastifyReply): void {
    const isRead = request.method === 'GET' || request.routeOptions.config.access !== 'write';
    if (reply.statusCode >= 400 || (isRead && !this.logsReads)) return;
    const fields = fieldsOf(request.id, request, reply.statusCode);
    logAnswer(request.log, isRead ? 'debug' : 'info', fields, reply.elapsedTime);
  }
}

/** The same line, for a read that is answered without Fastify. */
export function logReadWhenSent(log: FastifyBaseLogger, request: IncomingMessage, response: ServerResponse): void {
  const startedAt = performance.now();
  response.once('finish', () => {
    if (response.statusCode >= 400) return;
    const fields = fieldsOf(requestIdOf(request), request, response.statusCode);
    logAnswer(log, 'debug', fields, performance.now() - startedAt);
  });
}

export function logRefusal({ status, code, message }: Refusal, cause: unknown, reply: FastifyReply): void {
  const fields = { ...fieldsOf(reply.request.id, reply.request, status), code };
  if (code === 'INTERNAL') reply.log.error({ ...fields, err: cause }, message);
  else reply.log[status >= 500 ? 'warn' : 'info'](fields, message);
}

function logAnswer(log: FastifyBaseLogger, level: 'debug' | 'info', fields: object, ms: number): void {
  log[level]({ ...fields, ms: Math.round(ms * 100) / 100 }, 'answered');
}

function fieldsOf(reqId: string, request: Logged, status: number): object {
  return { reqId, method: request.method, path: pathOf(request), status };
}
