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

export const ProblemSchema = Type.Object(
  {
    type: Type.String({ description: 'Always `about:blank`: rely on `code`.' }),
    title: Type.String({ description: 'The name of the HTTP status.' }),
    status: Type.Integer(),
    code: Choice(Object.keys(HTTP_STATUS) as RefusalCode[], {
      title: 'ProblemCode',
      description: 'Stable between releases. New codes may be added.',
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
