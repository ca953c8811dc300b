import type { FastifyReply } from 'fastify';
import { invalid } from '../base/refusal.js';
import type { Writer } from '../service/writes/map-writer.js';
import { hangUpOf } from './hang-up.js';

export function etagOf(revision: number): string {
  return `"${revision}"`;
}

export function withEtag(reply: FastifyReply, revision: number): FastifyReply {
  return reply.header('etag', etagOf(revision));
}

export function sendRevised(reply: FastifyReply, body: { readonly revision: number }): FastifyReply {
  return withEtag(reply, body.revision).send(body);
}

export function writerOf(reply: FastifyReply): Writer {
  const { headers } = reply.request;
  return {
    ifMatch: revisionsIn('If-Match', headers['if-match']),
    ifNoneMatch: revisionsIn('If-None-Match', headers['if-none-match']),
    hangUp: hangUpOf(reply.raw),
  };
}

export const NOT_MODIFIED = { 304: { description: 'The map is at the revision that `If-None-Match` names.' } };

/**
 * Answers 304 if the caller has this revision. Only for what a revision alone decides: the state of an index changes
 * within one.
 */
export function sentNotModified(reply: FastifyReply, revision: number): boolean {
  const text = reply.request.headers['if-none-match'];
  const isKnown = text === '*' || (text ?? '').split(',').some((part) => tagIn(part) === `${revision}`);
  if (isKnown) withEtag(reply, revision).code(304).send();
  return isKnown;
}

function revisionsIn(header: string, text: string | undefined): readonly number[] | '*' | undefined {
  if (text === undefined || text === '*') return text;
  return text.split(',').flatMap((part) => {
    const tag = tagIn(part);
    if (tag === undefined) throw invalid(`${header} must be * or a quoted revision, such as "3".`);
    return /^\d+$/.test(tag) ? [Number(tag)] : [];
  });
}

/** A proxy that compresses makes the tag weak, and a shell eats its quotes. It names the same revision either way. */
function tagIn(part: string): string | undefined {
  const [, quoted, bare] = /^\s*(?:(?:W\/)?"([^"]*)"|(\d+))\s*$/.exec(part) ?? [];
  return quoted ?? bare;
}
