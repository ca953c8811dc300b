import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { invalid, Refusal } from '../base/refusal.js';
import type { Problem } from '../contract/problem.js';
import { QUESTIONS } from '../contract/questions.js';
import { DamagedData } from '../store/store.js';
import { pathOf } from './request-log.js';

export const PROBLEM_TYPE = 'application/problem+json';

const RETRY_AFTER_SECONDS = 1;

export function sendProblem(refusal: Refusal, reply: FastifyReply): void {
  const { status } = refusal;
  if (status === 503 || status === 429) reply.header('retry-after', RETRY_AFTER_SECONDS);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  // An answer may be refused after it has been labelled.
  reply.removeHeader('etag').removeHeader('content-disposition');
  reply.code(status).type(PROBLEM_TYPE).send(problemOf(refusal, reply.request.id));
}

/** What to tell the caller of any error. One that we did not foresee keeps its message to the log. */
export function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof DamagedData) {
    return new Refusal('INTERNAL', 'This map is damaged in the store. Upload it again, or restore a backup.');
  }
  const { statusCode = 500, message } = error as Partial<FastifyError>;
  if (statusCode < 500) return invalid(`The request cannot be read: ${message}.`);
  return new Refusal('INTERNAL', "Something went wrong on our side. The service's log has it under this requestId.");
}

export function noSuchCall(request: FastifyRequest): Refusal {
  const path = pathOf(request).slice(0, 200);
  return new Refusal('NOT_FOUND', `There is no call ${request.method} ${path}. ${hintFor(request.method, path)}`);
}

function hintFor(method: string, path: string): string {
  const last = /^\/v1\/maps\/[^/]+\/([^/]+)\/?$/.exec(path)?.[1] ?? '';
  if (Object.hasOwn(QUESTIONS, last)) return 'Questions are asked with POST.';
  if (method === 'PUT' && last.includes('.'))
    return "curl -T adds the file's name to a URL that ends in a slash: leave the slash out.";
  return '/docs lists the calls.';
}

/** For what fails before it is a request: a sender that is too slow, or bytes that are not HTTP. */
export function refuseConnection(error: Error & { code?: string }, socket: Socket): void {
  if (socket.writable && error.code !== 'ECONNRESET') {
    const refusal =
      error.code === 'ERR_HTTP_REQUEST_TIMEOUT'
        ? new Refusal(
            'REQUEST_TIMEOUT',
            'The request came too slowly. Send it faster, or raise PATHBAKE_RECEIVE_TIMEOUT_MS.',
          )
        : invalid(`The request is not valid HTTP (${error.code}).`);
    const body = JSON.stringify(problemOf(refusal, undefined));
    socket.write(
      `HTTP/1.1 ${refusal.status} ${STATUS_CODES[refusal.status]}\r\nconnection: close\r\n` +
        `content-type: ${PROBLEM_TYPE}\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
    );
  }
  socket.destroy();
}

function problemOf({ status, code, message, suggestions }: Refusal, requestId: string | undefined): Problem {
  const problem = {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? code,
    status,
    code,
    detail: message,
    requestId,
  };
  return suggestions.length > 0 ? { ...problem, suggestions: [...suggestions] } : problem;
}
