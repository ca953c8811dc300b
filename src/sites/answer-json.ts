import type { Ride, SiteAnswers, SiteQuestionKind, Walk } from '../contract/site-questions.js';
import { pathJson } from '../questions/answer-json.js';

/** As `answerJson`: the text that `JSON.stringify` gives, and for a plain route in much less time. */
export function siteAnswerJson(kind: SiteQuestionKind, answer: SiteAnswers[SiteQuestionKind]): string {
  if (kind !== 'route') return JSON.stringify(answer);
  const { parts, ...others } = answer as SiteAnswers['route'];
  return `${JSON.stringify(others).slice(0, -1)},"parts":[${parts.map(partJson).join()}]}`;
}

function partJson(part: Walk | Ride): string {
  if (!('map' in part) || part.geometry || part.linksUsed) return JSON.stringify(part);
  const { map, revision, cost, length, path } = part;
  // An id needs no escaping.
  return `{"map":"${map}","revision":${revision},"cost":${cost},"length":${length},"path":${pathJson(path)}}`;
}
