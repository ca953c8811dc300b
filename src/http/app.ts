import multipart from '@fastify/multipart';
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyServerOptions } from 'fastify';
import { FEATURE_KINDS } from '../contract/features.js';
import { rehearse } from '../service/rehearsal.js';
import { openService, type Service } from '../service/service.js';
import type { Settings } from '../settings/settings.js';
import { downloadEndpoints } from './api/downloads.js';
import { eventsEndpoint } from './api/events.js';
import { featureEndpoints } from './api/features.js';
import { healthEndpoints } from './api/health.js';
import { mapEndpoints } from './api/maps.js';
import { questionEndpoints } from './api/questions.js';
import { siteEndpoints } from './api/sites.js';
import { uploadEndpoints } from './api/uploads.js';
import { drainOnClose } from './drain.js';
import { type Endpoint, serveEndpoint } from './endpoint.js';
import { fastLane } from './fast-lane.js';
import { Guards } from './guards.js';
import { openApiDocument } from './openapi/document.js';
import { PacedJson } from './paced-json.js';
import { servePages } from './pages.js';
import { inOrder } from './pipelining.js';
import { noSuchCall, refusalFor, refuseConnection, sendProblem } from './problems.js';
import { logRefusal, logsReads, RequestLog, requestIdOf } from './request-log.js';
import { Transit } from './transit.js';
import { UploadDesk } from './upload-desk.js';

export interface Hosting {
  /** True when no other program adds hooks to the app, which the fast lane would pass by. */
  readonly standsAlone: boolean;
}

/** The whole service, not yet listening. Closing it closes its store and its threads. */
export async function appFor(settings: Settings, { standsAlone }: Hosting): Promise<FastifyInstance> {
  const refuse = (error: unknown, reply: FastifyReply): void => {
    const refusal = refusalFor(error);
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
  const guards = new Guards(app, settings);
  const transit = new Transit(settings, app.log);
  app.addHook('onSend', transit.sendAnswer);
  const serve = standsAlone ? fastLane({ app, service, guards, transit, settings }) : app.routing;
  app.server.removeAllListeners('request').on('request', inOrder(serve));

  const closing = new AbortController();
  app.addHook('preClose', async () => closing.abort());
  const endpoints = endpointsOf(service, settings, new UploadDesk(settings.limits, app.log), closing.signal);
  await app.register(serveJsonCalls, { transit, endpoints: endpoints.filter(({ takesUpload }) => !takesUpload) });
  await app.register(serveUploads, { endpoints: endpoints.filter(({ takesUpload }) => takesUpload) });
  await app.register(servePages, { document: openApiDocument(endpoints) });
  return app;
}

function endpointsOf(service: Service, settings: Settings, desk: UploadDesk, closing: AbortSignal): Endpoint[] {
  const json = new PacedJson(settings);
  return [
    ...uploadEndpoints(service, desk),
    ...mapEndpoints(service),
    ...downloadEndpoints(service, settings),
    ...questionEndpoints(service),
    ...siteEndpoints(service),
    ...FEATURE_KINDS.flatMap((kind) => featureEndpoints(service, json, kind)),
    eventsEndpoint(service, closing),
    ...healthEndpoints(service),
  ];
}

async function serveJsonCalls(
  app: FastifyInstance,
  { endpoints, transit }: { endpoints: Endpoint[]; transit: Transit },
): Promise<void> {
  // Whatever the header says, even something malformed, the body is JSON. Each call parses it where that suits it.
  app.addHook('onRequest', ({ raw }, _reply, done) => {
    raw.headers['content-type'] = 'application/json';
    done();
  });
  app.addContentTypeParser('application/json', (_request, stream, done) => done(null, stream));
  app.addHook('preValidation', transit.readBody);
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
    // Ends a connection that stalls on an answer too small for `Transit` to watch.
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
