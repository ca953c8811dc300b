import { type TSchema, Type } from '@sinclair/typebox';

/** Marks the branch of a choice that stands for what a later release may add. */
const FUTURE = { description: 'One that a later release adds.', 'x-future': true };

/**
 * The schema of an answer, with each choice in it open to new values, on which generated clients would otherwise throw.
 * The known ones stay a schema of their own, so that clients still name them and requests can share it.
 */
export function withOpenChoices(schema: TSchema, name = ''): TSchema {
  const { type, properties, items, anyOf, discriminator, title = name } = schema;
  if (discriminator || schema.enum?.length > 1)
    return Type.Unsafe({
      anyOf: [
        { ...schema, title },
        { type, ...FUTURE },
      ],
    });
  if (items) return { ...schema, items: withOpenChoices(items, title) };
  if (anyOf) return { ...schema, anyOf: anyOf.map((branch: TSchema) => withOpenChoices(branch, title)) };
  if (!properties) return schema;
  const fields = Object.entries<TSchema>(properties).map(([field, inner]) => [
    field,
    withOpenChoices(inner, title + field[0].toUpperCase() + field.slice(1)),
  ]);
  return { ...schema, properties: Object.fromEntries(fields) };
}
