import { Type } from '@sinclair/typebox';
import type { Service } from '../../service/service.js';
import { type Endpoint, endpoint } from '../endpoint.js';

const PROBE = { method: 'GET', tag: 'Service', access: 'none' } as const;

const HealthSchema = Type.Object({ status: Type.String() }, { title: 'Health', examples: [{ status: 'ok' }] });

export function healthEndpoints(service: Service): Endpoint[] {
  return [
    endpoint({
      ...PROBE,
      path: '/healthz',
      operationId: 'getHealth',
      summary: 'Is the process alive?',
      description: 'Answers as long as the event loop turns, whatever the state of the database.',
      responses: { 200: { description: 'It is alive.', schema: HealthSchema } },
      handle: () => ({ status: 'ok' }),
    }),
    endpoint({
      ...PROBE,
      path: '/readyz',
      operationId: 'getReadiness',
      summary: 'Can it serve every call?',
      description: 'Asks the database. While that is down this is 503, although cached maps still answer questions.',
      responses: { 200: { description: 'It is ready.', schema: HealthSchema } },
      refusals: ['STORE_UNAVAILABLE'],
      handle: () => service.ping().then(() => ({ status: 'ok' })),
    }),
    endpoint({
      ...PROBE,
      path: '/metrics',
      operationId: 'getMetrics',
      summary: 'Metrics for Prometheus',
      description: "Latency by question and algorithm, the cache, the queues and the bakes. No label holds a map's id.",
      responses: { 200: { description: 'The text format.', mediaType: 'text/plain', schema: Type.String() } },
      async handle(_call, reply) {
        const { metrics } = service;
        return reply.type(metrics.registry.contentType).send(await metrics.scrape());
      },
    }),
  ];
}
