import type { ImageRequest } from '../contract/image-view.js';
import { QUESTIONS, type QuestionKind } from '../contract/questions.js';
import { readBody } from '../contract/validate.js';
import { answerJson } from '../questions/answer-json.js';
import { type AskContext, ask } from '../questions/ask.js';
import { sketch } from '../questions/sketch.js';
import { ensureRevision } from './ensure-revision.js';
import { type Findings, openParcel } from './open-parcel.js';
import type { Parcel } from './parcel.js';

export interface Question {
  readonly parcel: Parcel;
  readonly kind: QuestionKind;
  /** Still JSON, as the answer will be: reading and writing a large one is work too. */
  readonly body: Uint8Array;
}

export interface Reply {
  readonly body: Uint8Array;
  readonly algorithm: string;
  readonly findings: Findings;
}

export const NO_ALGORITHM = 'none';
/** The text, its points as objects, and what a question keeps for each of them. */
const ROOM_FOR_A_BODY_BYTE = 24;
const utf8 = new TextEncoder();

export function answer({ parcel, kind, body }: Question, context: AskContext): Reply {
  context.meter.makeRoom?.(ROOM_FOR_A_BODY_BYTE * body.length);
  const request = readBody(QUESTIONS[kind].request, body);
  ensureRevision(request.revision, parcel.revision);
  const { atlas, findings } = openParcel(parcel);
  const given = ask(atlas, kind, request, context);
  return { body: utf8.encode(answerJson(kind, given)), algorithm: algorithmOf(given), findings };
}

export async function draw(
  { parcel, request }: { parcel: Parcel; request: ImageRequest },
  context: AskContext,
): Promise<Reply> {
  const { renderMap } = await import('../render/render-map.js');
  const { atlas, findings } = openParcel(parcel);
  const drawing = { ...sketch(atlas, request, context), view: request.view };
  const body = await renderMap(atlas.map, drawing, request.scale, context.limits, context.meter);
  return { body, algorithm: NO_ALGORITHM, findings };
}

/** What an answer, or the first route in it, says that it was found by. */
export function algorithmOf(given: object): string {
  const { algorithm, routes } = given as { algorithm?: string; routes?: { algorithm?: string }[] };
  return algorithm ?? routes?.[0]?.algorithm ?? NO_ALGORITHM;
}
