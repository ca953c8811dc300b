import { MapPathSchema } from '../../contract/maps.js';
import { QUESTIONS, type QuestionKind } from '../../contract/questions.js';
import type { Service } from '../../service/service.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { hangUpOf } from '../hang-up.js';
import { withEtag } from '../revisions.js';

export const JSON_TYPE = 'application/json; charset=utf-8';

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
      async handle({ params, bytes }, reply) {
        const { revision, body } = await answerer.answer(params.id, kind, bytes, () => hangUpOf(reply.raw));
        withEtag(reply, revision).header('content-type', JSON_TYPE);
        return body;
      },
    });
  });
}
