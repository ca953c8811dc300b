import type { ErrorObject } from 'ajv';
import { nearMiss } from '../base/near-miss.js';
import { NAME_PATTERN, NAME_RULE } from '../grid/name.js';
import { quote } from './quote.js';

/** The part of a request that was checked. */
export type Part = 'body' | 'query' | 'path';

/** Says what is wrong with a request, at which field, and what would be right. */
export function explain([error]: readonly ErrorObject[], part: Part): string {
  const noun = part === 'body' ? 'field' : 'option';
  const field = fieldAt(error.instancePath);
  const inside = (name: string): string => quote(field === '' ? name : `${field}.${name}`);
  const { params, parentSchema } = error;

  if (error.keyword === 'required' || error.keyword === 'additionalProperties') {
    // A missing field is found first, but is often just misspelt.
    const known = Object.keys(parentSchema?.properties ?? {});
    const given = parentSchema?.additionalProperties === false ? Object.keys(error.data as object) : [];
    const stray = given.find((name) => !known.includes(name));
    if (stray === undefined) return `The ${noun} ${inside(params.missingProperty)} is missing.`;
    const lack = error.keyword === 'required' ? `, and ${inside(params.missingProperty)} is missing` : '';
    return `There is no ${noun} ${inside(stray)}${lack}. ${suggest(stray, known)}`;
  }
  if (error.keyword === 'discriminator') {
    const kinds = parentSchema?.oneOf.flatMap((kind: ErrorObject['params']) => kind.properties[params.tag].enum);
    return `${inside(params.tag)} must be one of ${kinds.join(', ')}, not ${quote(params.tagValue)}.`;
  }
  if (part === 'query' && Array.isArray(error.data)) return `The option ${quote(field)} is given twice. Give it once.`;
  return `${field === '' ? `The ${part}` : quote(field)} ${requirement(error)}, not ${quote(error.data)}.`;
}

function requirement({ keyword, params, parentSchema, data, message }: ErrorObject): string | undefined {
  if (typeof data === 'string' && parentSchema?.enum?.includes(Number(data))) return `must be ${data}, without quotes`;
  if (parentSchema?.enum) return `must be one of ${parentSchema.enum.join(', ')}`;
  if (keyword === 'type') {
    const types = [params.type].flat().map((type) => inWords(type, parentSchema?.required));
    return `must be ${types.join(types.some((type) => type.includes(' and ')) ? ', or ' : ' or ')}`;
  }
  if (keyword === 'minItems') return `must list at least ${params.limit}`;
  if (keyword !== 'pattern') return message;
  if (params.pattern === NAME_PATTERN.source) return `must be ${NAME_RULE}`;
  return parentSchema?.examples ? `must look like ${quote(parentSchema.examples[0])}` : message;
}

function inWords(type: string, required?: readonly string[]): string {
  if (type === 'object' && required) return `an object with ${required.map(quote).join(' and ')}`;
  return `${/^[aio]/.test(type) ? 'an' : 'a'} ${type}`;
}

function suggest(name: string, known: readonly string[]): string {
  const meant = nearMiss(name, known);
  if (meant !== undefined) return `Did you mean "${meant}"?`;
  return known.length > 0 ? `Use ${known.join(', ')}.` : 'Leave it out.';
}

/** `/pairs/3/from` is `pairs[3].from`. */
function fieldAt(pointer: string): string {
  return pointer
    .replace(/\/(\d+)(?=\/|$)/g, '[$1]')
    .replaceAll('/', '.')
    .replace(/^\./, '');
}
