import { unlessAborted } from '../../base/deadline.js';
import { Refusal } from '../../base/refusal.js';
import type { ImageRequest } from '../../contract/image-view.js';
import { QUESTIONS, type QuestionKind, type QuestionRequests } from '../../contract/questions.js';
import type { Units } from '../../grid/frame.js';
import { answerJson } from '../../questions/answer-json.js';
import { type AskContext, ask } from '../../questions/ask.js';
import { outOfTime } from '../../questions/plan.js';
import type { Miss } from '../../questions/traveller.js';
import { ensureRevision } from '../../workers/ensure-revision.js';
import { pack } from '../../workers/parcel.js';
import { algorithmOf, NO_ALGORITHM, type Reply } from '../../workers/question-tasks.js';
import { type Answer, Answerer, type HangUp, type Timing } from '../answerer.js';
import type { Revision } from './outline.js';

/** Answers a map's questions, and draws and encodes it on the same threads. */
export class MapAnswerer extends Answerer<Revision, typeof QUESTIONS> {
  readonly questions = QUESTIONS;

  draw(id: string, request: ImageRequest, hangUp: HangUp): Promise<Answer<Uint8Array>> {
    const { repository, pool } = this.parts;
    return this.inTime(undefined, hangUp, async ({ signal }) => {
      const startedAt = performance.now();
      const map = await unlessAborted(repository.map(id), signal);
      const reply = await pool.run('draw', { parcel: pack(map, repository.cache), request }, signal);
      return this.receive(map, reply, 'image', startedAt);
    });
  }

  /** The map as a baked file, with its features. */
  encode(id: string, hangUp: HangUp): Promise<Answer<Uint8Array>> {
    const { repository, pool } = this.parts;
    return this.inTime(undefined, hangUp, async ({ signal }) => {
      const map = await unlessAborted(repository.freshMap(id), signal);
      return { revision: map.revision, body: await pool.run('encode', pack(map, repository.cache), signal) };
    });
  }

  protected held(id: string): Revision | undefined {
    return this.parts.repository.maps.held(id);
  }

  protected load(id: string, isFresh: boolean): Promise<Revision> {
    const { repository } = this.parts;
    return isFresh ? repository.freshMap(id) : repository.map(id);
  }

  protected revisionOf({ revision }: Revision): number {
    return revision;
  }

  protected mapsOf(map: Revision): Revision[] {
    return [map];
  }

  protected askHere(
    map: Revision,
    kind: QuestionKind,
    request: QuestionRequests[QuestionKind],
    { meter, limits, cache }: AskContext,
  ) {
    ensureRevision(request.revision, map.revision);
    const misses = new Map<string, Miss>();
    const answer = ask(map, kind, request, { meter, limits, cache, misses });
    for (const miss of misses.values()) this.parts.indexer.missed(map, miss);
    return { body: answerJson(kind, answer), algorithm: algorithmOf(answer) };
  }

  protected askInPool(
    map: Revision,
    kind: QuestionKind,
    body: Uint8Array,
    { signal, deadline }: Timing,
  ): Promise<Reply> {
    const { repository, pool } = this.parts;
    const reply = pool.run('answer', { parcel: pack(map, repository.cache), kind, body, deadline }, signal);
    return kind === 'plan' ? reply.catch((error) => replyToLatePlan(error, map, body)) : reply;
  }
}

/** A plan that is out of time is no error, even if its thread was too busy to say so itself. */
function replyToLatePlan(error: unknown, map: Revision, body: Uint8Array): Reply {
  if (!(error instanceof Refusal && error.code === 'DEADLINE_EXCEEDED')) throw error;
  // The body may be too large to parse here, and nothing else in a valid one reads like this.
  const text = Buffer.from(body.buffer, body.byteOffset, body.length).toString('latin1');
  const units = /"units"\s*:\s*"(cells|world|geo)"/.exec(text)?.[1] as Units | undefined;
  return { body: Buffer.from(answerJson('plan', outOfTime(map, units))), algorithm: NO_ALGORITHM, lessons: [] };
}
