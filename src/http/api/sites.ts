import { ListQuerySchema } from '../../contract/maps.js';
import { SiteDescriptionSchema, SiteListSchema, SitePathSchema, SiteRequestSchema } from '../../contract/sites.js';
import type { Service } from '../../service/service.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { NOT_MODIFIED, sendRevised, sentNotModified, writerOf } from '../revisions.js';
import { endpointsFor } from './questions.js';

const ONE_SITE = { path: '/v1/sites/{id}', tag: 'Sites', params: SitePathSchema } as const;

export function siteEndpoints({ sites, siteAnswerer }: Service): Endpoint[] {
  return [
    endpoint({
      method: 'GET',
      path: '/v1/sites',
      operationId: 'listSites',
      tag: 'Sites',
      summary: 'List sites',
      description: 'A page of descriptions, in the order of their ids.',
      access: 'read',
      query: ListQuerySchema,
      responses: { 200: { description: 'One page.', schema: SiteListSchema } },
      handle: ({ query }) => sites.list(query),
    }),
    endpoint({
      ...ONE_SITE,
      method: 'PUT',
      operationId: 'putSite',
      summary: 'Join maps into a site',
      description:
        'Each stays an ordinary map. A ride from stop i to stop j costs `cost + perStop · |i − j|`. The maps, and the places that stops name, must exist.',
      access: 'write',
      body: SiteRequestSchema,
      responses: {
        200: { description: 'The site was replaced.', schema: SiteDescriptionSchema },
        201: { description: 'The site is new.', schema: SiteDescriptionSchema },
      },
      async handle(call, reply) {
        const { description, isNew } = await sites.put(call.params.id, call.readBody(), writerOf(reply));
        return sendRevised(reply.code(isNew ? 201 : 200), description);
      },
    }),
    endpoint({
      ...ONE_SITE,
      method: 'GET',
      operationId: 'getSite',
      summary: 'Describe a site',
      description: 'Its maps and connectors, with the defaults filled in.',
      access: 'read',
      responses: { 200: { description: 'The latest revision.', schema: SiteDescriptionSchema }, ...NOT_MODIFIED },
      refusals: ['SITE_NOT_FOUND'],
      async handle({ params }, reply) {
        const { description } = await sites.fresh(params.id);
        return sentNotModified(reply, description.revision) ? reply : sendRevised(reply, description);
      },
    }),
    endpoint({
      ...ONE_SITE,
      method: 'DELETE',
      operationId: 'deleteSite',
      summary: 'Delete a site',
      description: 'Its maps stay. A later site with its id goes on counting revisions.',
      access: 'write',
      responses: { 204: { description: 'The site is gone.' } },
      refusals: ['SITE_NOT_FOUND'],
      async handle({ params }, reply) {
        await sites.remove(params.id, writerOf(reply));
        return reply.code(204).send();
      },
    }),
    ...endpointsFor(siteAnswerer, {
      ...ONE_SITE,
      refusals: ['SITE_NOT_FOUND', 'SITE_INCOMPLETE', 'REVISION_MISMATCH'],
    }),
  ];
}
