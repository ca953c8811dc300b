import {
  type ObjectOptions,
  type SchemaOptions,
  type Static,
  type TObject,
  type TProperties,
  type TSchema,
  type TUnsafe,
  Type,
} from '@sinclair/typebox';

// A schema with a `title` becomes a named component of the OpenAPI document.

/** An object in a request: a field that it does not list is refused. */
export function Strict<Fields extends TProperties>(fields: Fields, options: ObjectOptions = {}): TObject<Fields> {
  return Type.Object(fields, { ...options, additionalProperties: false });
}

/** A plain `enum`, which validates faster and reads better in generated clients than a union of literals. */
export function Choice<const Values extends readonly (string | number)[]>(
  values: Values,
  options: SchemaOptions = {},
): TUnsafe<Values[number]> {
  return Type.Unsafe({ type: typeof values[0] === 'number' ? 'integer' : 'string', enum: [...values], ...options });
}

export function Nullable<Schema extends TSchema>(schema: Schema): TUnsafe<Static<Schema> | null> {
  if (schema.title !== undefined) return Type.Unsafe({ anyOf: [schema, { type: 'null' }] });
  return Type.Unsafe({ ...schema, type: [schema.type, 'null'] });
}

/** A shared schema with the words that fit one of its uses. */
export function Described<Schema extends TSchema>(schema: Schema, options: SchemaOptions): Schema {
  return { ...schema, ...options };
}

/** Marks a `ByName` in which a null would be meant to remove something, and so must not pass for absent. */
export const REFUSES_NULL = Symbol('refuses null');

export function ByName<Value extends TSchema>(
  value: Value,
  description: string,
  options: SchemaOptions = {},
): TUnsafe<Record<string, Static<Value>>> {
  return Type.Unsafe({ type: 'object', additionalProperties: value, description, ...options });
}
