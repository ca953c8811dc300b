import type { TSchema } from '@sinclair/typebox';
import { Ajv, type ValidateFunction } from 'ajv';

const ajv = new Ajv({
  discriminator: true,
  verbose: true,
  strict: false,
  strictNumbers: true,
  meta: false,
  validateSchema: false,
  inlineRefs: false,
});
const compiled = new WeakMap<TSchema, ValidateFunction>();
/** By a part's text. */
const references = new Map<string, { $ref: string }>();

/**
 * Each named part gets one function, which all schemas share. Written out in full, a request's function would take a
 * tenth of a second to compile, and be too long for V8 to optimise.
 */
export function validatorOf(schema: TSchema): ValidateFunction {
  let validate = compiled.get(schema);
  if (validate === undefined) {
    validate = ajv.compile(withReferences(schema));
    compiled.set(schema, validate);
  }
  return validate;
}

function withReferences(schema: TSchema): object {
  const { properties, items, additionalProperties: others, anyOf, oneOf } = schema;
  const fields = Object.entries<TSchema>(properties ?? {}).map(([name, field]) => [name, asPart(field)]);
  return {
    ...schema,
    ...(properties && { properties: Object.fromEntries(fields) }),
    ...(items && { items: Array.isArray(items) ? items.map(asPart) : asPart(items) }),
    ...(typeof others === 'object' && { additionalProperties: asPart(others) }),
    ...(anyOf && { anyOf: anyOf.map(asPart) }),
    // `explain` reads the kinds of a union, so they stay in it.
    ...(oneOf && { oneOf: oneOf.map(withReferences) }),
  };
}

function asPart(schema: TSchema): object {
  const part = withReferences(schema);
  // A choice is quicker to check than a call is to make.
  if (schema.title === undefined || schema.enum) return part;
  const text = JSON.stringify({ ...part, description: undefined });
  let reference = references.get(text);
  if (reference === undefined) {
    reference = { $ref: `part${references.size}` };
    references.set(text, reference);
    ajv.addSchema(part, reference.$ref);
  }
  return reference;
}
