import { MapPathSchema } from '../../contract/maps.js';
import type { Answerer, QuestionTable } from '../../service/answerer.js';
import type { Service } from '../../service/service.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { hangUpOf } from '../hang-up.js';
import { withEtag } from '../revisions.js';

export const JSON_TYPE = 'application/json; charset=utf-8';

export function questionEndpoints({ answerer }: Service): Endpoint[] {
  const ofMaps = { path: '/v1/maps/{id}', tag: 'Questions', params: MapPathSchema } as const;
  return endpointsFor(answerer, { ...ofMaps, refusals: ['MAP_NOT_FOUND', 'REVISION_MISMATCH'] });
}

/** A call for each kind of question, below the path of what is asked. */
export function endpointsFor<Subject extends object, Questions extends QuestionTable>(
  answerer: Answerer<Subject, Questions>,
  { path, ...shared }: Pick<Endpoint, 'path' | 'tag' | 'refusals'> & { params: typeof MapPathSchema },
): Endpoint[] {
  return Object.entries(answerer.questions).map(([kind, { operationId, summary, description, request, answer }]) => {
    return endpoint({
      ...shared,
      method: 'POST',
      path: `${path}/${kind}`,
      operationId,
      summary,
      description,
      access: 'read',
      body: request,
      responses: { 200: { description: 'The answer, also when there is no route.', schema: answer } },
      async handle({ params, bytes }, reply) {
        const { revision, body } = await answerer.answer(params.id, kind, bytes, () => hangUpOf(reply.raw));
        withEtag(reply, revision).header('content-type', JSON_TYPE);
        return body;
      },
    });
  });
}
