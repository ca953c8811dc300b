import { isDeepStrictEqual } from 'node:util';

type Json = Record<string, unknown>;

/** Keys under which lies data, not schemas. */
const DATA = new Set(['example', 'examples', 'default', 'enum']);

/** Moves each schema that has a `title` out of `tree` into `components`, and leaves a reference in its place. */
export function nameSchemas(tree: unknown, components: Map<string, Json>): unknown {
  if (Array.isArray(tree)) return tree.map((item) => nameSchemas(item, components));
  if (typeof tree !== 'object' || tree === null) return tree;
  const node = Object.fromEntries(
    Object.entries(tree).map(([key, value]) => [key, DATA.has(key) ? value : nameSchemas(value, components)]),
  );
  if (typeof node.title !== 'string') return node;

  const schema = node.discriminator ? { ...node, discriminator: withMapping(tree as Discriminated) } : node;
  const known = components.get(node.title) ?? schema;
  if (!isDeepStrictEqual(known, schema)) throw new Error(`Two different schemas have the title ${node.title}.`);
  components.set(node.title, schema);
  return { $ref: referenceTo(node.title) };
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
