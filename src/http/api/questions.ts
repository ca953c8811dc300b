import type { FastifyReply } from 'fastify';
import { MapPathSchema } from '../../contract/maps.js';
import { QUESTIONS, type QuestionKind } from '../../contract/questions.js';
import type { Answer } from '../../service/answerer.js';
import type { Service } from '../../service/service.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { hangUpOf } from '../hang-up.js';
import { withEtag } from '../revisions.js';

export function questionEndpoints({ answerer }: Service): Endpoint[] {
  return (Object.keys(QUESTIONS) as QuestionKind[]).map((kind) => {
    const { operationId, summary, description, request, answer } = QUESTIONS[kind];
    return endpoint({
      method: 'POST',
      path: `/v1/maps/{id}/${kind}`,
      operationId,
      tag: 'Questions',
      summary,
      description,
      access: 'read',
      params: MapPathSchema,
      body: request,
      responses: { 200: { description: 'The answer, also when there is no route.', schema: answer } },
      refusals: ['MAP_NOT_FOUND', 'REVISION_MISMATCH'],
      handle({ params, bytes }, reply) {
        const given = answerer.answer(params.id, kind, bytes, () => hangUpOf(reply));
        // Most answers are there at once, and awaiting one would cost as much as finding it.
        return given instanceof Promise ? given.then((later) => send(reply, later)) : void send(reply, given);
      },
    });
  });
}

function send(reply: FastifyReply, { revision, body }: Answer): FastifyReply {
  return withEtag(reply, revision).header('content-type', 'application/json; charset=utf-8').send(body);
}
