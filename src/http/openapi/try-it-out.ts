import { YARD } from './document.js';

interface Operation {
  parameters: { in: string; example?: string }[];
  requestBody?: { content: object };
}

const SCRATCH_MAP = 'my-yard';

/**
 * The document as the page at /docs needs it, whose "Try it out" sends the examples as they are. It cannot fill in a
 * file, so an upload is offered as text first. And the calls that would take away the sample get a map of their own.
 */
export function forTryingOut(document: object): object {
  // Not a structured clone, which would keep parts shared between operations.
  const copy: { paths: Record<string, Record<string, Operation>> } = JSON.parse(JSON.stringify(document));
  for (const method of ['put', 'post', 'delete']) {
    const { parameters, requestBody } = copy.paths['/v1/maps/{id}'][method];
    for (const parameter of parameters) if (parameter.in === 'path') parameter.example = SCRATCH_MAP;
    if (requestBody) {
      requestBody.content = { 'text/plain': { schema: { type: 'string' }, example: YARD }, ...requestBody.content };
    }
  }
  return copy;
}
