import type { Static, TObject, TSchema } from '@sinclair/typebox';
import { tooLate, unlessAborted, within } from '../base/deadline.js';
import type { Limits } from '../base/limits.js';
import { Refusal } from '../base/refusal.js';
import { readBody } from '../contract/validate.js';
import type { AskContext } from '../questions/ask.js';
import { adoptReport } from '../workers/parcel.js';
import type { Pool } from '../workers/pool.js';
import type { Reply } from '../workers/question-tasks.js';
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

export type QuestionTable = Readonly<
  Record<string, { operationId: string; summary: string; description: string; request: TObject; answer: TSchema }>
>;

/** Stops work that has left the event loop. `deadline` is when the signal aborts, as `Date.now` counts. */
export interface Timing {
  readonly signal: AbortSignal;
  readonly deadline: number;
}

interface Question<Kind> {
  readonly id: string;
  readonly kind: Kind;
  readonly body: Uint8Array;
  /** The body, when it was small enough to read here. */
  readonly request: { readonly revision?: number; readonly timeoutMs?: number } | undefined;
  readonly startedAt: number;
}

/** A larger body is not even parsed on the event loop. */
const INLINE_BODY_BYTES = 8192;

/** The first question on a revision may take about 2 ms more, for the repairs that all later ones gain from. */
const UNITS_FOR_REPAIR = 20_000;

/**
 * Answers the questions of a subject: a map or a site. Each is first tried on the event loop, since an indexed route
 * costs less than a hop to a thread. One that outruns the inline meter is dropped and asked again in the pool.
 */
export abstract class Answerer<Subject extends object, Questions extends QuestionTable> {
  abstract readonly questions: Questions;
  private readonly asked = new WeakSet<Subject>();

  constructor(protected readonly parts: AnswererParts) {}

  /** The latest revision that this process knows of, if it can be had without waiting. */
  protected abstract held(id: string): Subject | undefined;
  /** With `isFresh`, the store is asked which revision that is. */
  protected abstract load(id: string, isFresh: boolean): Promise<Subject>;
  protected abstract revisionOf(subject: Subject): number;
  protected abstract mapsOf(subject: Subject): readonly Revision[];
  protected abstract askHere<Kind extends keyof Questions>(
    subject: Subject,
    kind: Kind,
    request: Static<Questions[Kind]['request']>,
    context: AskContext,
  ): { body: string; algorithm: string };
  protected abstract askInPool(
    subject: Subject,
    kind: keyof Questions,
    body: Uint8Array,
    timing: Timing,
  ): Promise<Reply>;

  async answer(id: string, kind: keyof Questions & string, body: Uint8Array, hangUp: HangUp): Promise<Answer> {
    const startedAt = performance.now();
    const request = body.length <= INLINE_BODY_BYTES ? readBody(this.questions[kind].request, body) : undefined;
    const question: Question<typeof kind> = { id, kind, body, request, startedAt };
    const held = this.held(id);
    const subject = held && (question.request?.revision ?? 0) <= this.revisionOf(held) ? held : undefined;
    return (
      (subject && this.tryInline(subject, question)) ??
      this.inTime(request ? question.request?.timeoutMs : timeoutIn(body), hangUp, (timing) =>
        this.answerSlowly(subject, question, timing),
      )
    );
  }

  /** What a question may spend on the event loop beyond the usual, where its hop to a thread would cost more too. */
  protected extraUnitsFor(_subject: Subject): number {
    return 0;
  }

  protected receive(subject: Subject, reply: Reply, kind: string, startedAt: number): Answer<Uint8Array> {
    const { repository, indexer } = this.parts;
    const maps = this.mapsOf(subject);
    for (const [at, { report, misses }] of reply.lessons.entries()) {
      adoptReport(maps[at], report, repository.cache);
      for (const miss of misses) indexer.missed(maps[at], miss);
    }
    this.record(kind, reply.algorithm, startedAt);
    return { revision: this.revisionOf(subject), body: reply.body };
  }

  protected inTime<Result>(
    timeoutMs: number | undefined,
    hangUp: HangUp,
    work: (timing: Timing) => Promise<Result>,
  ): Promise<Result> {
    const ms = Math.min(timeoutMs ?? Infinity, this.parts.limits.queryMs);
    const deadline = Date.now() + ms;
    return within({ ms, refusal: () => tooLate('queryMs', ms), hangUp: hangUp() }, (signal) =>
      work({ signal, deadline }),
    );
  }

  private tryInline(subject: Subject, question: Question<keyof Questions & string>): Answer | undefined {
    const { kind, request, startedAt } = question;
    if (request === undefined) return undefined;
    const { limits, repository } = this.parts;
    const extraUnits = this.asked.has(subject) ? this.extraUnitsFor(subject) : UNITS_FOR_REPAIR;
    const context = { meter: new InlineMeter(limits.searchBytes, extraUnits), limits, cache: repository.cache };
    this.asked.add(subject);
    try {
      const { body, algorithm } = this.askHere(subject, kind, request, context);
      this.record(kind, algorithm, startedAt);
      return { revision: this.revisionOf(subject), body };
    } catch (error) {
      if (error === TOO_LONG) return undefined;
      throw error;
    }
  }

  /** `tried` is the revision on which the question has been tried inline, if any. */
  private async answerSlowly(
    tried: Subject | undefined,
    question: Question<keyof Questions & string>,
    timing: Timing,
  ): Promise<Answer> {
    const { id, kind, body, startedAt } = question;
    const attempt = async (subject: Subject): Promise<Answer> =>
      (subject === tried ? undefined : this.tryInline(subject, question)) ??
      this.receive(subject, await this.askInPool(subject, kind, body, timing), kind, startedAt);
    const known = tried ?? (await unlessAborted(this.load(id, false), timing.signal));
    try {
      return await attempt(known);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'REVISION_MISMATCH')) throw error;
      // The caller may have seen a write to another replica that this one has not yet heard of.
      return attempt(await unlessAborted(this.load(id, true), timing.signal));
    }
  }

  private record(question: string, algorithm: string, startedAt: number): void {
    this.parts.metrics.questions.observe(question, algorithm, (performance.now() - startedAt) / 1000);
  }
}

/** The `timeoutMs` of a body that has not been parsed. Nothing else in a valid question reads like this. */
function timeoutIn({ buffer, byteOffset, length }: Uint8Array): number | undefined {
  const bytes = Buffer.from(buffer, byteOffset, length);
  const start = bytes.indexOf('"timeoutMs"');
  const ms = start < 0 ? 0 : Number(/"timeoutMs"\s*:\s*([\d.eE+]+)/.exec(bytes.toString('latin1', start))?.[1]);
  return ms >= 1 ? ms : undefined;
}
