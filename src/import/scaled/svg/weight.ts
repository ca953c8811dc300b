import { XmlElement, XmlText } from '@rgrove/parse-xml';
import { type Limits, overLimit } from '../../../base/limits.js';
import { type Refusal, unreadable } from '../../../base/refusal.js';
import { quote } from '../../../contract/quote.js';
import { NODE_BYTES } from '../../footprint.js';
import type { SvgDocument, SvgNode } from './document.js';

export const DEEPEST = 100;

/** About what an element takes to keep and to draw, besides its attributes. */
const ELEMENT_BYTES = 256;

/** About what an attribute takes besides its value. */
const ATTRIBUTE_BYTES = 16;

/** The attributes that are parsed into points, each of which is two numbers and one part. */
const GEOMETRY = ['d', 'points', 'transform'];
const NUMBER_OR_CLOSING = /\d*\.?\d+|z/gi;

/** What an element comes to with all that it holds and refers to. */
interface Weight {
  readonly elements: number;
  readonly bytes: number;
  readonly height: number;
}

/** Refuses a document that refers to itself, or is too deep or too large once its references are followed. */
export function ensureDrawable(document: SvgDocument, limits: Limits): void {
  // Null is for an element that is being weighed.
  const known = new Map<SvgNode, Weight | null>();
  const sourceSizes = new Map<XmlElement, number>();
  const weigh = (node: SvgNode, depth: number): Weight => {
    const found = known.get(node);
    if (found === null) throw unreadable(`The SVG's element ${quote(node.attributes.id)} refers to itself. Mend it.`);
    if (depth + (found?.height ?? 0) > DEEPEST) throw tooDeep();
    if (found) return found;
    known.set(node, null);
    const total = { elements: 1, bytes: bytesOf(node, limits.uploadBytes), height: 0 };
    const target = document.targetOf(node);
    const resources = document.resourcesOf(node);
    for (const [index, part] of [...resources, ...node.children, ...(target ? [target] : [])].entries()) {
      const { elements, bytes, height } = weigh(part, depth + 1);
      total.elements += elements;
      // A pattern or a clip is drawn each time, but is not copied.
      total.bytes += index < resources.length ? 0 : bytes;
      total.height = Math.max(total.height, height + 1);
    }
    // The names, words and data of what is drawn again are read again, though they are not drawn.
    if (target) total.bytes += sizeOfSource(target.source, sourceSizes);
    const bytes = total.elements * ELEMENT_BYTES + total.bytes;
    if (bytes > limits.uploadBytes) {
      throw overLimit(
        limits,
        'uploadBytes',
        `With its points and all that it refers to, the SVG takes over ${bytes} bytes`,
      );
    }
    known.set(node, total);
    return total;
  };
  weigh(document.root, 0);
}

export function tooDeep(): Refusal {
  return unreadable(`The SVG's elements and references are nested more than ${DEEPEST} deep. Ungroup some of them.`);
}

/** Of an element's own attributes. The count stops once it is past `most`. */
function bytesOf({ attributes }: SvgNode, most: number): number {
  let bytes = Object.values(attributes).reduce((sum, value = '') => sum + value.length, 0);
  for (const name of GEOMETRY) {
    NUMBER_OR_CLOSING.lastIndex = 0;
    while (bytes <= most && NUMBER_OR_CLOSING.test(attributes[name] ?? '')) bytes += NODE_BYTES / 2;
  }
  return bytes;
}

/** Of an element as it was written, with all that it holds. Each is measured once. */
function sizeOfSource(element: XmlElement, known: Map<XmlElement, number>): number {
  let bytes = known.get(element);
  if (bytes !== undefined) return bytes;
  bytes = element.name.length;
  for (const value of Object.values(element.attributes)) bytes += ATTRIBUTE_BYTES + value.length;
  for (const child of element.children) {
    bytes += child instanceof XmlText ? child.text.length : NODE_BYTES;
    if (child instanceof XmlElement) bytes += sizeOfSource(child, known);
  }
  known.set(element, bytes);
  return bytes;
}
