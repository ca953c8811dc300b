import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { type FastifyReply, type FastifyRequest, LogController } from 'fastify';
import type { Refusal } from '../base/refusal.js';
import type { Settings } from '../settings/settings.js';

const PROCESS_TAG = randomBytes(4).toString('hex');
let requests = 0;

/** The caller's `X-Request-Id` if it is a plain word, else one that is unique among replicas. */
export function requestIdOf({ headers }: IncomingMessage): string {
  const given = headers['x-request-id'];
  return typeof given === 'string' && /^[\w.:-]{1,128}$/.test(given) ? given : `${PROCESS_TAG}-${++requests}`;
}

/** Without the query string, where a caller may have put a key by mistake. */
export function pathOf({ url }: FastifyRequest): string {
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
    const fields = { ...fieldsOf(request), status: reply.statusCode, ms: Math.round(reply.elapsedTime * 100) / 100 };
    request.log[isRead ? 'debug' : 'info'](fields, 'answered');
  }
}

export function logRefusal({ status, code, message }: Refusal, cause: unknown, reply: FastifyReply): void {
  const fields = { ...fieldsOf(reply.request), status, code };
  if (code === 'INTERNAL') reply.log.error({ ...fields, err: cause }, message);
  else reply.log[status >= 500 ? 'warn' : 'info'](fields, message);
}

function fieldsOf(request: FastifyRequest): object {
  return { reqId: request.id, method: request.method, path: pathOf(request) };
}
