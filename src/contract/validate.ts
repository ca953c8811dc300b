import type { Static, TSchema } from '@sinclair/typebox';
import { Ajv, type Options, type ValidateFunction } from 'ajv';
import { invalid } from '../base/refusal.js';
import { explain, type Part } from './explain.js';

/** Checks values against schemas, each compiled when it is first used. */
class Validator {
  private readonly ajv: Ajv;
  private readonly compiled = new WeakMap<TSchema, ValidateFunction>();

  constructor(options: Options) {
    this.ajv = new Ajv({
      ...options,
      discriminator: true,
      verbose: true,
      strict: false,
      strictNumbers: true,
      meta: false,
      validateSchema: false,
    });
  }

  check<Schema extends TSchema>(schema: Schema, value: unknown, part: Part): Static<Schema> {
    let validate = this.compiled.get(schema);
    if (validate === undefined) {
      validate = this.ajv.compile(schema);
      this.compiled.set(schema, validate);
    }
    if (validate(value)) return value;
    throw invalid(explain(validate.errors ?? [], part));
  }
}

const exact = new Validator({});
const coercing = new Validator({ coerceTypes: 'array' });
const utf8 = new TextDecoder();

/** A JSON body that fits its schema exactly, less its null optional fields. */
export function readBody<Schema extends TSchema>(schema: Schema, bytes: Uint8Array | undefined): Static<Schema> {
  const text = utf8.decode(bytes);
  const body = parseJson(text);
  if (text.includes('null')) dropOptionalNulls(schema, body);
  return exact.check(schema, body, 'body');
}

/** Values from a URL, turned into the types that their schema gives. */
export function readUrlValues<Schema extends TSchema>(schema: Schema, values: unknown, part: Part): Static<Schema> {
  return coercing.check(schema, values, part);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = text.trim() === '' ? 'is empty' : `is not JSON (${(error as Error).message})`;
    throw invalid(`The body ${cause}. Send a JSON object, as in curl -d '{"from":{"x":0,"y":0},…}'.`);
  }
}

function dropOptionalNulls(schema: TSchema, value: unknown): void {
  if (typeof value !== 'object' || value === null) return;
  if (Array.isArray(value)) {
    if (schema.items) for (const item of value) dropOptionalNulls(schema.items, item);
    return;
  }
  for (const [name, field] of Object.entries(value)) {
    const fieldSchema = schemaOfField(schema, name);
    if (fieldSchema && field === null && !schema.required?.includes(name)) Reflect.deleteProperty(value, name);
    else if (fieldSchema) dropOptionalNulls(fieldSchema, field);
  }
}

function schemaOfField({ properties, additionalProperties }: TSchema, name: string): TSchema | undefined {
  if (properties && Object.hasOwn(properties, name)) return properties[name];
  return typeof additionalProperties === 'object' ? additionalProperties : undefined;
}
