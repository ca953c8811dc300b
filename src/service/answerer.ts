import { tooLate, unlessAborted, within } from '../base/deadline.js';
import type { Limits } from '../base/limits.js';
import { Refusal } from '../base/refusal.js';
import type { ImageRequest } from '../contract/image-view.js';
import { QUESTIONS, type QuestionKind, type QuestionRequests } from '../contract/questions.js';
import { readBody } from '../contract/validate.js';
import { answerJson } from '../questions/answer-json.js';
import { ask } from '../questions/ask.js';
import type { Miss } from '../questions/traveller.js';
import { ensureRevision } from '../workers/ensure-revision.js';
import { adoptReport, pack } from '../workers/parcel.js';
import type { Pool } from '../workers/pool.js';
import { algorithmOf, type Reply } from '../workers/question-tasks.js';
import type { Indexer } from './indexing/indexer.js';
import { InlineMeter, TOO_LONG } from './inline-meter.js';
import type { Revision } from './maps/outline.js';
import type { Repository } from './maps/repository.js';
import type { Metrics } from './metrics/metrics.js';

export interface AnswererParts {
  readonly repository: Repository;
  readonly indexer: Indexer;
  readonly pool: Pool;
  readonly metrics: Metrics;
  readonly limits: Limits;
}

/** An answer as it goes on the wire. */
export interface Answer<Body = string | Uint8Array> {
  readonly revision: number;
  readonly body: Body;
}

/** Gives a signal that aborts if the caller hangs up. It is made on demand, because most questions need none. */
export type HangUp = () => AbortSignal;

interface Question {
  readonly id: string;
  readonly kind: QuestionKind;
  readonly body: Uint8Array;
  /** The body, when it was small enough to read here. */
  readonly request: QuestionRequests[QuestionKind] | undefined;
  readonly startedAt: number;
}

/** A larger body is not even parsed on the event loop. */
const INLINE_BODY_BYTES = 8192;

/** The first question on a revision may take about 2 ms more, for the repairs that all later ones gain from. */
const UNITS_FOR_REPAIR = 20_000;

/**
 * Answers questions. Each is first tried on the event loop, since an indexed route costs less than a hop to a thread.
 * One that outruns the inline meter is dropped and asked again in the pool.
 */
export class Answerer {
  private readonly asked = new WeakSet<Revision>();

  constructor(private readonly parts: AnswererParts) {}

  async answer(id: string, kind: QuestionKind, body: Uint8Array, hangUp: HangUp): Promise<Answer> {
    const startedAt = performance.now();
    const request = body.length <= INLINE_BODY_BYTES ? readBody(QUESTIONS[kind].request, body) : undefined;
    const question = { id, kind, body, request, startedAt };
    const held = this.parts.repository.maps.held(id);
    const map = held && (request?.revision ?? 0) <= held.revision ? held : undefined;
    return (
      (map && this.tryInline(map, question)) ??
      this.inTime(request ? request.timeoutMs : timeoutIn(body), hangUp, (signal) =>
        this.answerSlowly(map, question, signal),
      )
    );
  }

  draw(id: string, request: ImageRequest, hangUp: HangUp): Promise<Answer<Uint8Array>> {
    const { repository, pool } = this.parts;
    return this.inTime(undefined, hangUp, async (signal) => {
      const startedAt = performance.now();
      const map = await unlessAborted(repository.map(id), signal);
      const reply = await pool.run('draw', { parcel: pack(map, this.parts.repository.cache), request }, signal);
      return this.receive(map, reply, 'image', startedAt);
    });
  }

  /** The map as a baked file, with its features. */
  encode(id: string, hangUp: HangUp): Promise<Answer<Uint8Array>> {
    const { repository, pool } = this.parts;
    return this.inTime(undefined, hangUp, async (signal) => {
      const map = await unlessAborted(repository.freshMap(id), signal);
      return { revision: map.revision, body: await pool.run('encode', pack(map, repository.cache), signal) };
    });
  }

  private tryInline(map: Revision, { kind, request, startedAt }: Question): Answer | undefined {
    if (request === undefined) return undefined;
    const { limits, repository, indexer } = this.parts;
    ensureRevision(request.revision, map.revision);
    const meter = new InlineMeter(limits.searchBytes, this.asked.has(map) ? 0 : UNITS_FOR_REPAIR);
    const misses = new Map<string, Miss>();
    this.asked.add(map);
    try {
      const answer = ask(map, kind, request, { meter, limits, cache: repository.cache, misses });
      for (const miss of misses.values()) indexer.missed(map, miss);
      const body = answerJson(kind, answer);
      this.record(kind, algorithmOf(answer), startedAt);
      return { revision: map.revision, body };
    } catch (error) {
      if (error === TOO_LONG) return undefined;
      throw error;
    }
  }

  /** `tried` is the map on which the question has been tried inline, if any. */
  private async answerSlowly(tried: Revision | undefined, question: Question, signal: AbortSignal): Promise<Answer> {
    const { repository } = this.parts;
    const attempt = async (map: Revision): Promise<Answer> =>
      (map === tried ? undefined : this.tryInline(map, question)) ?? this.inPool(map, question, signal);
    const known = tried ?? (await unlessAborted(repository.map(question.id), signal));
    try {
      return await attempt(known);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'REVISION_MISMATCH')) throw error;
      // The caller may have seen a write to another replica that this one has not yet heard of.
      return attempt(await unlessAborted(repository.freshMap(question.id), signal));
    }
  }

  private async inPool(map: Revision, { kind, body, startedAt }: Question, signal: AbortSignal): Promise<Answer> {
    const reply = await this.parts.pool.run(
      'answer',
      { parcel: pack(map, this.parts.repository.cache), kind, body },
      signal,
    );
    return this.receive(map, reply, kind, startedAt);
  }

  private receive(
    map: Revision,
    { body, algorithm, report, misses }: Reply,
    kind: string,
    startedAt: number,
  ): Answer<Uint8Array> {
    const { repository, indexer } = this.parts;
    adoptReport(map, report, repository.cache);
    for (const miss of misses) indexer.missed(map, miss);
    this.record(kind, algorithm, startedAt);
    return { revision: map.revision, body };
  }

  private record(question: string, algorithm: string, startedAt: number): void {
    this.parts.metrics.questions.observe(question, algorithm, (performance.now() - startedAt) / 1000);
  }

  private inTime<Result>(
    timeoutMs: number | undefined,
    hangUp: HangUp,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const ms = Math.min(timeoutMs ?? Infinity, this.parts.limits.queryMs);
    return within({ ms, refusal: () => tooLate('queryMs', ms), hangUp: hangUp() }, work);
  }
}

/** The `timeoutMs` of a body that has not been parsed. Nothing else in a valid question reads like this. */
function timeoutIn({ buffer, byteOffset, length }: Uint8Array): number | undefined {
  const bytes = Buffer.from(buffer, byteOffset, length);
  const start = bytes.indexOf('"timeoutMs"');
  const ms = start < 0 ? 0 : Number(/"timeoutMs"\s*:\s*([\d.eE+]+)/.exec(bytes.toString('latin1', start))?.[1]);
  return ms >= 1 ? ms : undefined;
}
