import { XmlElement, XmlText } from '@rgrove/parse-xml';
import { type Limits, overLimit } from '../../../base/limits.js';
import { type Refusal, unreadable } from '../../../base/refusal.js';
import { quote } from '../../../contract/quote.js';
import type { Upload } from '../../reader.js';
import { textOf } from '../../text.js';
import { childrenOf, readXml } from '../../xml.js';
import { type Lineage, Stylesheet } from './stylesheet.js';
import { ATTRIBUTES, PROPERTIES, TAGS } from './vocabulary.js';

const DEEPEST = 100;
/** About what an element takes to keep and to draw, besides its attributes. */
const ELEMENT_BYTES = 256;
/** Steps of matching and applying styles, for each byte that an upload may have. */
const STEPS_A_BYTE = 1 / 8;

const EMBEDDED_PICTURE = /^data:image\/(png|jpe?g|gif|webp)[;,]/i;
const LOCAL_URL = /^url\(\s*["']?#([^"')\s]+)["']?\s*\)/;

/** An element that is drawn, or helps to draw, with only the attributes that bear on that. CSS is already among them. */
export interface SvgNode {
  readonly tag: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: readonly SvgNode[];
  /** As the file has it, with its names and words. */
  readonly source: XmlElement;
}

/** An SVG file, reduced to what is safe to draw: it refers to nothing outside itself, and comes to a bounded size. */
export class SvgDocument {
  readonly root: SvgNode;
  /** What is outside the file, or in a kind of CSS that is not read. */
  readonly skipped: string[] = [];
  private readonly byId = new Map<string, SvgNode>();
  private readonly stylesheet: Stylesheet;
  private readonly limits: Limits;
  private steps = 0;

  constructor({ file, limits }: Upload) {
    this.limits = limits;
    const text = textOf(file.bytes);
    const root = readXml(text, 'The SVG', limits, (element) => element, {
      resolveUndefinedEntity: entitiesIn(text, limits),
    });
    this.stylesheet = new Stylesheet([...stylesIn(root, 0)].join('\n'), (steps) => this.spend(steps));
    this.root = this.nodeOf(root, undefined, new Map());
    this.skipped = [...this.skipped, ...this.stylesheet.skipped];
    const { elements, bytes } = this.measure(this.root, 0, new Map());
    if (elements * ELEMENT_BYTES + bytes > limits.uploadBytes) {
      const subject = `With all that it refers to, the SVG has ${elements} elements of ${ELEMENT_BYTES} bytes, and ${bytes} bytes more`;
      throw overLimit(limits, 'uploadBytes', subject);
    }
  }

  /** What a `use` draws. */
  targetOf({ attributes: { href } }: SvgNode): SvgNode | undefined {
    return href?.startsWith('#') ? this.byId.get(href.slice(1)) : undefined;
  }

  private nodeOf(source: XmlElement, parent: Lineage | undefined, inherited: ReadonlyMap<string, string>): SvgNode {
    const tag = tagOf(source);
    const classes = new Set(source.attributes.class?.split(/\s+/));
    const lineage = { tag, classes, attributes: source.attributes, parent };
    const declarations = this.stylesheet.declarationsOf(lineage);
    const own = declarations.filter(([name]) => name.startsWith('--')).map(([name, value]) => [name, value] as const);
    if (own.length > 0) this.spend(4 * inherited.size);
    const variables = own.length > 0 ? new Map([...inherited, ...own]) : inherited;

    const attributes: Record<string, string> = {};
    const set = (name: string, written: string): void => {
      this.spend(written.length / 16);
      const [, variable, fallback = ''] = /^var\((--[-\w]+)(?:,(.*))?\)$/s.exec(written) ?? [];
      const value = this.confined(name, (variable ? (variables.get(variable) ?? fallback) : written).trim());
      if (value !== '') attributes[name] = value;
    };
    for (const [qualified, value] of Object.entries(source.attributes)) {
      const name = qualified.endsWith(':href') ? 'href' : qualified;
      if ((ATTRIBUTES.has(name) || PROPERTIES.has(name)) && !(name === 'href' && tag === 'a')) set(name, value);
    }
    for (const [name, value] of declarations) {
      if (PROPERTIES.has(name)) set(name, name === 'transform' ? value.replace(/px|deg/g, '') : value);
    }
    const known = childrenOf(source).filter((child) => TAGS.has(tagOf(child)));
    const drawn = tag === 'switch' ? known.filter(isUnconditional).slice(0, 1) : known;
    const children: SvgNode[] = [];
    const node = { tag, attributes, children, source };
    if (attributes.id !== undefined && !this.byId.has(attributes.id)) this.byId.set(attributes.id, node);
    for (const child of drawn) children.push(this.nodeOf(child, lineage, variables));
    return node;
  }

  /** A value as it is, unless it points outside the file. An escape could hide that it does. */
  private confined(name: string, value: string): string {
    if (
      name === 'href'
        ? value.startsWith('#') || EMBEDDED_PICTURE.test(value)
        : name === 'id' || !/url\(|\\/i.test(value)
    ) {
      return value;
    }
    const [, id] = (name !== 'href' && LOCAL_URL.exec(value)) || [];
    if (id !== undefined && !id.includes('\\')) return `url(#${id})`;
    if (value !== '') this.skipped.push(value);
    return name === 'fill' || name === 'stroke' ? 'none' : '';
  }

  /** What an element comes to with all that it holds and refers to. `known` has null for those that are under way. */
  private measure(node: SvgNode, depth: number, known: Map<SvgNode, Measure | null>): Measure {
    const found = known.get(node);
    if (found === null) throw unreadable(`The SVG's element ${quote(node.attributes.id)} refers to itself. Mend it.`);
    if (depth + (found?.height ?? 0) > DEEPEST) throw tooDeep();
    if (found) return found;
    known.set(node, null);
    const values = Object.values(node.attributes) as string[];
    const total = { elements: 1, bytes: values.reduce((sum, { length }) => sum + length, 0), height: 0 };
    const target = this.targetOf(node);
    const resources = values.flatMap((value) => (value.startsWith('url(#') && this.byId.get(value.slice(5, -1))) || []);
    for (const [index, part] of [...resources, ...node.children, ...(target ? [target] : [])].entries()) {
      const { elements, bytes, height } = this.measure(part, depth + 1, known);
      total.elements += elements;
      // A pattern or a clip is drawn each time, but is not copied.
      total.bytes += index < resources.length ? 0 : bytes;
      total.height = Math.max(total.height, height + 1);
    }
    known.set(node, total);
    return total;
  }

  private spend(steps: number): void {
    this.steps += steps;
    if (this.steps <= STEPS_A_BYTE * this.limits.uploadBytes) return;
    throw overLimit(this.limits, 'uploadBytes', "The SVG's styles are too many for its elements");
  }
}

interface Measure {
  readonly elements: number;
  readonly bytes: number;
  readonly height: number;
}

export function tagOf({ name }: XmlElement): string {
  return name.replace(/^svg:/, '');
}

/** The words of a text, with a space where a part of it is given a place of its own. */
export function wordsOf(element: XmlElement): string {
  const pieces = element.children.map((child) => {
    if (child instanceof XmlText) return child.text;
    if (!(child instanceof XmlElement) || ['title', 'desc'].includes(tagOf(child))) return '';
    const { x, y, dy } = child.attributes;
    // Kerned letters each have a place too.
    return ((x ?? y ?? dy) !== undefined && child.text.length > 1 ? ' ' : '') + wordsOf(child);
  });
  return pieces.join('').replace(/\s+/g, ' ');
}

function isUnconditional({ attributes }: XmlElement): boolean {
  return (attributes.requiredExtensions ?? attributes.systemLanguage) === undefined;
}

/** As it passes every element, it also bounds their depth. */
function* stylesIn(element: XmlElement, depth: number): Generator<string> {
  if (depth > DEEPEST) throw tooDeep();
  if (tagOf(element) === 'style') yield element.text;
  for (const child of childrenOf(element)) yield* stylesIn(child, depth + 1);
}

function tooDeep(): Refusal {
  return unreadable(`The SVG's elements and references are nested more than ${DEEPEST} deep. Ungroup some of them.`);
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
