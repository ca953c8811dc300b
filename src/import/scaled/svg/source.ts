import { XmlElement, XmlText } from '@rgrove/parse-xml';
import { type Limits, overLimit } from '../../../base/limits.js';
import type { Upload } from '../../reader.js';
import { declaredTextOf } from '../../text.js';
import { readXml } from '../../xml.js';

// An SVG file's XML, as it was written.

const MOST_CLASSES = 64;

export function rootOf({ file, limits }: Upload): XmlElement {
  const text = declaredTextOf(file.bytes, (start) => /encoding=["']([-\w]+)/.exec(start)?.[1] ?? '');
  return readXml(text, 'The SVG', limits, (root) => root, { resolveUndefinedEntity: entitiesIn(text, limits) });
}

export function classesOf({ attributes }: XmlElement): string[] {
  return attributes.class?.trim().split(/\s+/, MOST_CLASSES) ?? [];
}

export function tagOf({ name }: XmlElement): string {
  return name.replace(/^svg:/, '');
}

/** The words of a text, with a space where a part of it is given a place of its own. */
export function wordsOf(element: XmlElement): string {
  return spacedTextOf(element).replace(/\s+/g, ' ');
}

function spacedTextOf(element: XmlElement): string {
  const pieces = element.children.map((child) => {
    if (child instanceof XmlText) return child.text;
    if (!(child instanceof XmlElement) || ['title', 'desc'].includes(tagOf(child))) return '';
    const { x, y, dy } = child.attributes;
    const text = spacedTextOf(child);
    // Kerned letters each have a place too.
    return (x ?? y ?? dy) !== undefined && text.length > 1 ? ` ${text}` : text;
  });
  return pieces.join('');
}

/** Illustrator names its namespaces and styles with entities. One that is external or holds markup stays undefined. */
function entitiesIn(text: string, limits: Limits): (reference: string) => string | undefined {
  const declared = text.slice(0, 2 ** 16).matchAll(/<!ENTITY\s+([-\w.]+)\s+(?:"([^"&<]*)"|'([^'&<]*)')/g);
  const values = new Map(Array.from(declared, ([, name, double, single]) => [`&${name};`, double ?? single]));
  let bytes = 0;
  return (reference) => {
    bytes += values.get(reference)?.length ?? 0;
    if (bytes > limits.uploadBytes)
      throw overLimit(limits, 'uploadBytes', `The SVG's entities come to over ${bytes} bytes`);
    return values.get(reference);
  };
}
