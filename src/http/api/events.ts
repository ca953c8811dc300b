import { PassThrough } from 'node:stream';
import { Type } from '@sinclair/typebox';
import { MapPathSchema } from '../../contract/maps.js';
import type { Listener } from '../../service/maps/events.js';
import type { Service } from '../../service/service.js';
import { type Endpoint, endpoint } from '../endpoint.js';

const EVENT_STREAM = 'text/event-stream';

/** A comment this often keeps proxies from closing a quiet stream, and shows up a reader that is gone. */
const HEARTBEAT_MS = 15_000;

/** What a stream holds for a slow reader, before its events are merged. */
const BUFFERED_BYTES = 1024;

/** `closing` ends all streams, which would otherwise keep the service from stopping. */
export function eventsEndpoint({ events }: Service, closing: AbortSignal): Endpoint {
  const streams = new Set<PassThrough>();
  const heartbeat = setInterval(() => {
    for (const stream of streams) if (stream.writable && !stream.writableNeedDrain) stream.write(':\n\n');
  }, HEARTBEAT_MS).unref();
  closing.addEventListener('abort', () => {
    clearInterval(heartbeat);
    for (const stream of streams) finish(stream);
  });

  return endpoint({
    method: 'GET',
    path: '/v1/maps/{id}/events',
    operationId: 'followMap',
    tag: 'Maps',
    summary: "Follow a map's changes",
    description:
      'Server-sent events. The first `revision` event gives the current revision. Each later one also has `bounds`: the ' +
      'least rectangle of cells that holds all that changed since the one before, or null. `deleted` ends the stream.',
    access: 'read',
    params: MapPathSchema,
    responses: {
      200: {
        description: 'Events such as `{"revision":8,"bounds":{"from":{"x":2,"y":0},"to":{"x":9,"y":4}}}`.',
        mediaType: EVENT_STREAM,
        schema: Type.String(),
      },
    },
    refusals: ['MAP_NOT_FOUND'],
    async handle({ params, request }, reply) {
      const stream = new PassThrough({ highWaterMark: BUFFERED_BYTES });
      const { resume, end } = await events.follow(params.id, listenerOn(stream));
      streams.add(stream);
      stream.on('drain', resume).on('close', () => {
        streams.delete(stream);
        end();
      });
      if (reply.raw.destroyed) stream.destroy();
      else if (closing.aborted || request.method === 'HEAD') finish(stream);
      return reply
        .type(EVENT_STREAM)
        .headers({ 'cache-control': 'no-cache, no-transform', 'x-accel-buffering': 'no' })
        .send(stream);
    },
  });
}

function listenerOn(stream: PassThrough): Listener {
  return {
    revised: (event) =>
      stream.writable && stream.write(`event: revision\nid: ${event.revision}\ndata: ${JSON.stringify(event)}\n\n`),
    deleted: () => stream.writable && stream.end('event: deleted\ndata: {}\n\n'),
  };
}

/** One that has stopped reading would never take the end. */
function finish(stream: PassThrough): void {
  if (stream.writableNeedDrain) stream.destroy();
  else stream.end();
}
