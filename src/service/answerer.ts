import { tooLate, unlessAborted, within } from '../base/deadline.js';
import type { Limits } from '../base/limits.js';
import { Refusal } from '../base/refusal.js';
import type { ImageRequest } from '../contract/image-view.js';
import { QUESTIONS, type QuestionKind, type QuestionRequests } from '../contract/questions.js';
import { readBody } from '../contract/validate.js';
import { answerJson } from '../questions/answer-json.js';
import { ask } from '../questions/ask.js';
import { ensureRevision } from '../workers/ensure-revision.js';
import { wantedProfiles } from '../workers/open-parcel.js';
import type { Pool } from '../workers/pool.js';
import { algorithmOf, type Reply } from '../workers/question-tasks.js';
import { InlineMeter, TOO_LONG } from './inline-meter.js';
import type { Library } from './library.js';
import type { Metrics } from './metrics.js';
import type { Snapshot } from './snapshot.js';

export interface AnswererParts {
  readonly library: Library;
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

/**
 * Answers questions. Each is first tried on the event loop, since an indexed route costs less than a hop to a thread.
 * One that outruns the inline meter is dropped and asked again in the pool.
 */
export class Answerer {
  constructor(private readonly parts: AnswererParts) {}

  async answer(id: string, kind: QuestionKind, body: Uint8Array, hangUp: HangUp): Promise<Answer> {
    const startedAt = performance.now();
    const request = body.length <= INLINE_BODY_BYTES ? readBody(QUESTIONS[kind].request, body) : undefined;
    const question = { id, kind, body, request, startedAt };
    const held = this.parts.library.cache.held(id);
    const snapshot = held && (request?.revision ?? 0) <= held.revision ? held : undefined;
    return (
      (snapshot && this.tryInline(snapshot, question)) ??
      this.inTime(request ? request.timeoutMs : timeoutIn(body), hangUp, (signal) =>
        this.answerSlowly(snapshot, question, signal),
      )
    );
  }

  draw(id: string, request: ImageRequest, hangUp: HangUp): Promise<Answer<Uint8Array>> {
    const { library, pool } = this.parts;
    return this.inTime(undefined, hangUp, async (signal) => {
      const startedAt = performance.now();
      const snapshot = await unlessAborted(library.snapshot(id), signal);
      const reply = await pool.run('draw', { parcel: snapshot.parcel, request }, signal);
      return this.receive(snapshot, reply, 'image', startedAt);
    });
  }

  /** The map as a baked file, with its zones and links. */
  encode(id: string, hangUp: HangUp): Promise<Answer<Uint8Array>> {
    const { library, pool } = this.parts;
    return this.inTime(undefined, hangUp, async (signal) => {
      const { revision, parcel } = await unlessAborted(library.freshSnapshot(id), signal);
      return { revision, body: await pool.run('encode', parcel, signal) };
    });
  }

  private tryInline(snapshot: Snapshot, { kind, request, startedAt }: Question): Answer | undefined {
    if (request === undefined) return undefined;
    const { limits } = this.parts;
    ensureRevision(request.revision, snapshot.revision);
    try {
      const answer = ask(snapshot.atlas, kind, request, { meter: new InlineMeter(limits.searchBytes), limits });
      const body = answerJson(kind, answer);
      this.record(kind, algorithmOf(answer), startedAt);
      return { revision: snapshot.revision, body };
    } catch (error) {
      if (error === TOO_LONG) return undefined;
      throw error;
    }
  }

  /** `tried` is the snapshot on which the question has been tried inline, if any. */
  private async answerSlowly(tried: Snapshot | undefined, question: Question, signal: AbortSignal): Promise<Answer> {
    const { library } = this.parts;
    const attempt = async (snapshot: Snapshot): Promise<Answer> =>
      (snapshot === tried ? undefined : this.tryInline(snapshot, question)) ?? this.inPool(snapshot, question, signal);
    const known = tried ?? (await unlessAborted(library.snapshot(question.id), signal));
    try {
      return await attempt(known);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'REVISION_MISMATCH')) throw error;
      // The caller may have seen a write to another replica that this one has not yet heard of.
      return attempt(await unlessAborted(library.freshSnapshot(question.id), signal));
    }
  }

  private async inPool(snapshot: Snapshot, { kind, body, startedAt }: Question, signal: AbortSignal): Promise<Answer> {
    const reply = await this.parts.pool.run('answer', { parcel: snapshot.parcel, kind, body }, signal);
    return this.receive(snapshot, reply, kind, startedAt);
  }

  private receive(
    snapshot: Snapshot,
    { body, algorithm, findings }: Reply,
    kind: string,
    startedAt: number,
  ): Answer<Uint8Array> {
    const { library } = this.parts;
    for (const [key, entry] of findings.made) library.shelve(snapshot, key, entry);
    for (const profile of wantedProfiles(findings, snapshot.map)) library.wantIndex(snapshot, profile);
    this.record(kind, algorithm, startedAt);
    return { revision: snapshot.revision, body };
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
