import type { Static, TSchema } from '@sinclair/typebox';
import { invalid } from '../base/refusal.js';
import { REFUSES_NULL } from './building-blocks.js';
import { validatorOf } from './compile.js';
import { decimal } from './decimal.js';
import { explain, type Part } from './explain.js';

const utf8 = new TextDecoder();

/** A JSON body that fits its schema exactly, less its null optional fields. */
export function readBody<Schema extends TSchema>(schema: Schema, bytes: Uint8Array | undefined): Static<Schema> {
  const text = utf8.decode(bytes);
  const body = parseJson(text);
  if (text.includes('null')) dropOptionalNulls(schema, body);
  return check(schema, body, 'body');
}

/** Values from a URL, turned into the types that their schema gives. */
export function readUrlValues<Schema extends TSchema>(schema: Schema, values: unknown, part: Part): Static<Schema> {
  const typed: Record<string, unknown> = { ...(values as object) };
  for (const name in typed) typed[name] = asType(schemaOfField(schema, name)?.type, typed[name]);
  return check(schema, typed, part);
}

function check<Schema extends TSchema>(schema: Schema, value: unknown, part: Part): Static<Schema> {
  const validate = validatorOf(schema);
  if (validate(value)) return value;
  throw invalid(explain(validate.errors ?? [], part));
}

/** Text that is not of the type stays text, and so fails the check. Ajv's own coercion would let `Infinity` by. */
function asType(type: string | string[] | undefined, text: unknown): unknown {
  if (typeof text !== 'string') return text;
  if (type === 'array') return [text];
  if (type === 'boolean' && (text === 'true' || text === 'false')) return text === 'true';
  const number = type === 'number' || type?.includes('integer') ? decimal(text) : Number.NaN;
  return Number.isNaN(number) ? text : number;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = text.trim() === '' ? 'is empty' : `is not JSON (${(error as Error).message})`;
    throw invalid(`The body ${cause}. Send a JSON object, uncompressed, as in curl -d '{"from":{"x":0,"y":0},…}'.`);
  }
}

function dropOptionalNulls(schema: TSchema, value: unknown): void {
  if (typeof value !== 'object' || value === null || REFUSES_NULL in schema) return;
  if (Array.isArray(value)) {
    if (schema.items) for (const item of value) dropOptionalNulls(schema.items, item);
    return;
  }
  for (const [name, field] of Object.entries(value)) {
    const fieldSchema = schemaOfField(schema, name);
    if (fieldSchema && field === null && !schema.required?.includes(name) && !isNullable(fieldSchema))
      Reflect.deleteProperty(value, name);
    else if (fieldSchema) dropOptionalNulls(isNullable(fieldSchema) ? fieldSchema.anyOf[0] : fieldSchema, field);
  }
}

function schemaOfField({ properties, additionalProperties }: TSchema, name: string): TSchema | undefined {
  if (properties && Object.hasOwn(properties, name)) return properties[name];
  return typeof additionalProperties === 'object' ? additionalProperties : undefined;
}

function isNullable({ anyOf }: TSchema): boolean {
  return anyOf?.[1].type === 'null';
}
