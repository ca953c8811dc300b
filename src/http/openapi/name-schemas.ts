import { isDeepStrictEqual } from 'node:util';

type Json = Record<string, unknown>;

/** Keys under which lies data, not schemas. */
const DATA = new Set(['example', 'examples', 'default', 'enum']);

/** Moves each schema that has a `title` out of `tree` into `components`, and leaves a reference in its place. */
export function nameSchemas(tree: unknown, components: Map<string, Json>): unknown {
  // Most schemas are used in many places.
  const done = new Map<object, unknown>();
  const visit = (part: unknown): unknown => {
    if (typeof part !== 'object' || part === null) return part;
    if (!done.has(part)) done.set(part, Array.isArray(part) ? part.map(visit) : named(part));
    return done.get(part);
  };
  const named = (part: object): Json => {
    const node = Object.fromEntries(
      Object.entries(part).map(([key, value]) => [key, DATA.has(key) ? value : visit(value)]),
    );
    if (typeof node.title !== 'string') return node;

    const schema = node.discriminator ? { ...node, discriminator: withMapping(part as Discriminated) } : node;
    const known = components.get(node.title) ?? schema;
    if (!isDeepStrictEqual(known, schema)) throw new Error(`Two different schemas have the title ${node.title}.`);
    components.set(node.title, schema);
    return { $ref: referenceTo(node.title) };
  };
  return visit(tree);
}

interface Discriminated {
  readonly discriminator: { readonly propertyName: string };
  readonly oneOf: readonly { readonly title: string; readonly properties: Record<string, { enum: string[] }> }[];
}

/** Ajv refuses a `mapping`, and generated clients need one. */
function withMapping({ discriminator: { propertyName }, oneOf }: Discriminated): Json {
  const mapping = oneOf.map(({ title, properties }) => [properties[propertyName].enum[0], referenceTo(title)]);
  return { propertyName, mapping: Object.fromEntries(mapping) };
}

function referenceTo(title: string): string {
  return `#/components/schemas/${title}`;
}
