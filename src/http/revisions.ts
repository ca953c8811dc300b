import type { FastifyReply } from 'fastify';
import { invalid } from '../base/refusal.js';
import type { Writer } from '../service/map-writer.js';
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

/** A proxy that compresses makes the tag weak, and a shell eats its quotes. It names the same revision either way. */
function revisionsIn(header: string, text: string | undefined): readonly number[] | '*' | undefined {
  if (text === undefined || text === '*') return text;
  return text.split(',').flatMap((part) => {
    const [, quoted, bare] = /^\s*(?:(?:W\/)?"([^"]*)"|(\d+))\s*$/.exec(part) ?? [];
    const tag = quoted ?? bare;
    if (tag === undefined) throw invalid(`${header} must be * or a quoted revision, such as "3".`);
    return /^\d+$/.test(tag) ? [Number(tag)] : [];
  });
}
