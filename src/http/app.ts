import multipart from '@fastify/multipart';
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyServerOptions } from 'fastify';
import { rehearse } from '../service/rehearsal.js';
import { openService, type Service } from '../service/service.js';
import type { Settings } from '../settings/settings.js';
import { downloadEndpoints } from './api/downloads.js';
import { featureEndpoints } from './api/features.js';
import { healthEndpoints } from './api/health.js';
import { mapEndpoints } from './api/maps.js';
import { questionEndpoints } from './api/questions.js';
import { uploadEndpoints } from './api/uploads.js';
import { drainOnClose } from './drain.js';
import { type Endpoint, serveEndpoint } from './endpoint.js';
import { openFastLane } from './fast-lane.js';
import { guard } from './guards.js';
import { openApiDocument } from './openapi/document.js';
import { servePages } from './pages.js';
import { noSuchCall, refusalFor, refuseConnection, sendProblem } from './problems.js';
import { logRefusal, logsReads, RequestLog, requestIdOf } from './request-log.js';
import { UploadDesk } from './upload-desk.js';

export interface Hosting {
  /** True when no other program adds hooks to the app, which the fast lane would pass by. */
  readonly standsAlone: boolean;
}

/** The whole service, not yet listening. Closing it closes its store and its threads. */
export async function appFor(settings: Settings, { standsAlone }: Hosting): Promise<FastifyInstance> {
  const refuse = (error: unknown, reply: FastifyReply): void => {
    const refusal = refusalFor(error, settings.limits);
    service.metrics.problems.inc({ code: refusal.code });
    logRefusal(refusal, error, reply);
    sendProblem(refusal, reply);
  };
  const app = Fastify({
    ...serverOptions(settings),
    frameworkErrors: (error, _request, reply) => refuse(error, reply),
  });
  const service = await openService(settings, app.log);
  drainOnClose(app);
  app.addHook('onListen', async () => rehearse());
  app.addHook('onClose', () => service.close());
  app.setErrorHandler((error, _request, reply) => refuse(error, reply));
  app.setNotFoundHandler((request, reply) => refuse(noSuchCall(request), reply));
  app.removeAllContentTypeParsers();
  await guard(app, settings);
  if (standsAlone) openFastLane(app, service.answerer, settings);

  const endpoints = endpointsOf(service, settings);
  await app.register(serveJsonCalls, { endpoints: endpoints.filter(({ takesUpload }) => !takesUpload) });
  await app.register(serveUploads, { endpoints: endpoints.filter(({ takesUpload }) => takesUpload) });
  await app.register(servePages, { document: openApiDocument(endpoints) });
  return app;
}

function endpointsOf(service: Service, settings: Settings): Endpoint[] {
  return [
    ...uploadEndpoints(service, new UploadDesk(settings.limits)),
    ...mapEndpoints(service),
    ...downloadEndpoints(service, settings),
    ...questionEndpoints(service),
    ...featureEndpoints(service, 'zone'),
    ...featureEndpoints(service, 'link'),
    ...healthEndpoints(service),
  ];
}

async function serveJsonCalls(app: FastifyInstance, { endpoints }: { endpoints: Endpoint[] }): Promise<void> {
  // Whatever the header says, even something malformed, the body is JSON. Each call parses it where that suits it.
  app.addHook('onRequest', ({ raw }, _reply, done) => {
    raw.headers['content-type'] = 'application/json';
    done();
  });
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  for (const endpoint of endpoints) serveEndpoint(app, endpoint);
}

async function serveUploads(app: FastifyInstance, { endpoints }: { endpoints: Endpoint[] }): Promise<void> {
  app.addHook('onRequest', async ({ raw: { headers } }) => {
    if (!/^multipart\/form-data/i.test(headers['content-type'] ?? ''))
      headers['content-type'] = 'application/octet-stream';
  });
  app.addContentTypeParser('application/octet-stream', (_request, _stream, done) => done(null));
  await app.register(multipart);
  for (const endpoint of endpoints) serveEndpoint(app, endpoint);
}

function serverOptions(settings: Settings): FastifyServerOptions {
  const { logLevel, receiveMs, limits } = settings;
  return {
    logger: { level: logLevel },
    logController: new RequestLog(logsReads(settings)),
    genReqId: requestIdOf,
    // A child logger for each request would cost more than a route; the few lines that are written add the id.
    childLoggerFactory: (logger) => logger,
    bodyLimit: limits.bodyBytes,
    requestTimeout: receiveMs,
    // Frees what a caller holds by never reading its answer.
    connectionTimeout: Math.min(receiveMs + 2 * limits.writeMs + limits.queryMs, 2 ** 31 - 1),
    clientErrorHandler: refuseConnection,
    // An id that is too long is refused by its schema, with the rule.
    routerOptions: { maxParamLength: 16_384, ignoreTrailingSlash: true },
    // What arrives on an open connection during a shutdown is served, and the connection then closes.
    return503OnClosing: false,
    ...{
      http: {
        headersTimeout: Math.min(receiveMs, 20_000),
        requestTimeout: receiveMs,
        connectionsCheckingInterval: 1000,
      },
    },
  };
}
