import { type Static, Type } from '@sinclair/typebox';
import { HTTP_STATUS, type RefusalCode } from '../base/refusal.js';
import { Choice } from './building-blocks.js';

export const SuggestionsSchema = Type.Array(
  Type.Object(
    {
      options: Type.String({ description: 'The whole query string to send the same files with.' }),
      label: Type.String({ description: 'What that gives.' }),
    },
    { title: 'Suggestion' },
  ),
  { description: 'Other ways to send an upload, the likeliest first.' },
);

const MEANINGS: Record<RefusalCode, string> = {
  INVALID_REQUEST: 'A field, option or header is unknown or wrong.',
  UNAUTHORIZED: 'The key is missing or wrong.',
  FORBIDDEN: 'The key may only read, or the `Origin` or `Host` is not let in.',
  MAP_NOT_FOUND: 'There is no such map.',
  SITE_NOT_FOUND: 'There is no such site.',
  NOT_FOUND: 'There is no such zone, link, place, profile, source file or call.',
  REQUEST_TIMEOUT: 'The request took too long to arrive. The log and the metrics also use it for a caller who hung up.',
  REVISION_MISMATCH: "The map or site is at another revision. For a write's header the status is 412.",
  WOULD_DISCARD: 'The upload would undo changes to the map.',
  SITE_INCOMPLETE: 'A map or place of the site has been deleted, or its maps no longer agree in their units.',
  LIMIT_EXCEEDED: 'The request is past a limit, whose setting `detail` names.',
  UNSUPPORTED_FORMAT: 'The file is in no format that is read.',
  UNREADABLE_MAP: 'The file is faulty.',
  NO_WALKABLE_CELLS: 'All of the file was read as wall.',
  RATE_LIMITED: 'The caller has made too many requests. Try again after `Retry-After` seconds.',
  INTERNAL: 'A fault of the service, or damaged data. `requestId` finds it in the log.',
  OVERLOADED: 'Too much work is waiting. Try again after `Retry-After` seconds.',
  STORE_UNAVAILABLE: 'The database is down or its disk is full. Try again after `Retry-After` seconds.',
  DEADLINE_EXCEEDED: 'The work was stopped. With `wait=index`, the map may be stored and only its index late.',
};

const CODES = Object.keys(HTTP_STATUS) as RefusalCode[];
const CODE_LIST = CODES.map((code) => `- \`${code}\` (${HTTP_STATUS[code]}): ${MEANINGS[code]}`).join('\n');

export const ProblemSchema = Type.Object(
  {
    type: Type.String({ description: 'Always `about:blank`: rely on `code`.' }),
    title: Type.String({ description: 'The name of the HTTP status.' }),
    status: Type.Integer(),
    code: Choice(CODES, {
      title: 'ProblemCode',
      description: `Stable between releases. New codes may be added.\n\n${CODE_LIST}`,
    }),
    detail: Type.String({ description: 'The cause and the cure, for people. Its wording may change.' }),
    suggestions: Type.Optional(SuggestionsSchema),
    requestId: Type.Optional(Type.String({ description: "Finds the request in the service's log." })),
  },
  {
    title: 'Problem',
    description: 'An error, as RFC 9457 describes it.',
    examples: [
      {
        type: 'about:blank',
        title: 'Bad Request',
        status: 400,
        code: 'INVALID_REQUEST',
        detail: 'There is no field "movse". Did you mean "moves"?',
      },
    ],
  },
);

export type Problem = Static<typeof ProblemSchema>;
