// Preloaded into a service: it marks each answer that went through Fastify with a log line.
import { subscribe } from 'node:diagnostics_channel';

subscribe('fastify.initialization', ({ fastify }) => {
  fastify.addHook('onRequest', async ({ url }) => fastify.log.info({ throughFastify: url }));
});
