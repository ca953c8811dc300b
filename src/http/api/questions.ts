import { endOfTurn } from '../../base/end-of-turn.js';
import { MapPathSchema } from '../../contract/maps.js';
import { QUESTIONS, type QuestionKind } from '../../contract/questions.js';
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
      async handle({ params, bytes }, reply) {
        // Questions that arrive together are all read, then all answered, then all sent. Taken one by one, the
        // system calls between them would push the engine out of the processor's caches each time.
        await endOfTurn();
        const { revision, body } = await answerer.answer(params.id, kind, bytes, () => hangUpOf(reply));
        withEtag(reply, revision).header('content-type', 'application/json; charset=utf-8');
        return body;
      },
    });
  });
}
