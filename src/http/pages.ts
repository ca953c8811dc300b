import { fileURLToPath } from 'node:url';
import staticFiles from '@fastify/static';
import swagger, { type StaticDocumentSpec } from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance } from 'fastify';
import { forTryingOut } from './openapi/try-it-out.js';

const PLAYGROUND = fileURLToPath(new URL('../playground', import.meta.url));
const PLAYGROUND_POLICY = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; frame-ancestors 'none'";

/** What people look at: the playground and the API's documentation. */
export async function servePages(app: FastifyInstance, { document }: { document: object }): Promise<void> {
  app.get('/openapi.json', () => document);
  await app.register(swagger, {
    mode: 'static',
    specification: { document: forTryingOut(document) } as StaticDocumentSpec,
  });
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    theme: { title: 'pathbake API' },
    uiConfig: { layout: 'BaseLayout' },
  });
  await app.register(servePlayground);
}

async function servePlayground(app: FastifyInstance): Promise<void> {
  app.addHook('onRequest', async (_request, reply) => {
    reply.headers({ 'content-security-policy': PLAYGROUND_POLICY, 'x-content-type-options': 'nosniff' });
  });
  await app.register(staticFiles, { root: PLAYGROUND, prefix: '/playground/' });
  app.get('/', (_request, reply) => reply.sendFile('index.html'));
}
