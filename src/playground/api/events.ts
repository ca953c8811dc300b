import { EventSourceParserStream } from 'eventsource-parser/stream';
import { answerTo, service } from './service.js';

export interface RevisionEvent {
  readonly revision: number;
  /** The cells that changed. It is left out of the first event, and null when anything may have changed. */
  readonly bounds?: object | null;
}

/** A map's events, until the stream ends. The browser's own `EventSource` cannot send a key. */
export async function* eventsOf(id: string, signal: AbortSignal): AsyncGenerator<RevisionEvent | 'deleted'> {
  const call = service.GET('/v1/maps/{id}/events', { params: { path: { id } }, parseAs: 'stream', signal });
  const bytes = (await answerTo(call)) as ReadableStream;
  const events = bytes.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  for (let next = await events.read(); !next.done; next = await events.read()) {
    if (next.value.event === 'revision') yield JSON.parse(next.value.data);
    if (next.value.event === 'deleted') yield 'deleted';
  }
}
