import { type XmlElement, XmlText } from '@rgrove/parse-xml';
import { type Limits, overLimit } from '../../../base/limits.js';
import type { Upload } from '../../reader.js';
import { childrenOf } from '../../xml.js';
import { classesOf, rootOf, tagOf } from './source.js';
import { type Lineage, Stylesheet } from './stylesheet.js';
import { ATTRIBUTES, INHERITED, PROPERTIES, TAGS } from './vocabulary.js';
import { DEEPEST, ensureDrawable, tooDeep } from './weight.js';

/** Steps of matching and applying styles, for each byte that an upload may have. */
const STEPS_A_BYTE = 1 / 8;

/** An inherited value is read and written again for each shape in its group, so its length must be bounded. */
const LONGEST_INHERITED = 256;

/** What shapes inherit with `unstyled=outlines`, in place of a black fill. */
const OUTLINES = ':root { fill: none; stroke: black; stroke-width: 1e-6 }';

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

  constructor(upload: Upload) {
    this.limits = upload.limits;
    const root = rootOf(upload);
    const css = [upload.options.unstyled ? OUTLINES : '', ...stylesIn(root, 0)].join('\n');
    this.stylesheet = new Stylesheet(css, (steps) => this.spend(steps));
    this.root = this.nodeOf(root, undefined, new Map());
    this.skipped = [...this.skipped, ...this.stylesheet.skipped];
    ensureDrawable(this, this.limits);
  }

  /** What a `use` draws. */
  targetOf({ attributes: { href } }: SvgNode): SvgNode | undefined {
    return href?.startsWith('#') ? this.byId.get(href.slice(1)) : undefined;
  }

  /** The patterns, gradients, clips, masks and markers that an element names. */
  resourcesOf({ attributes }: SvgNode): SvgNode[] {
    return Object.values(attributes).flatMap(
      (value) => (value?.startsWith('url(#') && this.byId.get(value.slice('url(#'.length, -1))) || [],
    );
  }

  private nodeOf(source: XmlElement, parent: Lineage | undefined, inherited: ReadonlyMap<string, string>): SvgNode {
    const tag = tagOf(source);
    const classes = new Set(classesOf(source));
    const lineage = { tag, classes, attributes: source.attributes, parent };
    const declarations = this.stylesheet.declarationsOf(lineage);
    const own = declarations.filter(([name]) => name.startsWith('--')).map(([name, value]) => [name, value] as const);
    if (own.length > 0) this.spend(4 * inherited.size);
    const variables = own.length > 0 ? new Map([...inherited, ...own]) : inherited;

    const attributes: Record<string, string> = {};
    const set = (name: string, written: string): void => {
      const [, variable, fallback = ''] = /^var\((--[-\w]+)(?:,(.*))?\)$/s.exec(written) ?? [];
      const meant = variable ? (variables.get(variable) ?? fallback) : written;
      this.spend(Math.max(written.length, meant.length) / 16);
      const value = this.confined(name, meant.trim());
      if (value.length > LONGEST_INHERITED && INHERITED.includes(name)) this.skipped.push(value);
      else if (value !== '') attributes[name] = value;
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
    const isInside =
      name === 'href'
        ? value.startsWith('#') || EMBEDDED_PICTURE.test(value)
        : name === 'id' || !/url\(|\\/i.test(value);
    if (isInside) return value;
    const [, id] = (name !== 'href' && LOCAL_URL.exec(value)) || [];
    if (id !== undefined && !id.includes('\\')) return `url(#${id})`;
    if (value !== '') this.skipped.push(value);
    return name === 'fill' || name === 'stroke' ? 'none' : '';
  }

  private spend(steps: number): void {
    this.steps += steps;
    if (this.steps <= STEPS_A_BYTE * this.limits.uploadBytes) return;
    throw overLimit(this.limits, 'uploadBytes', "The SVG's styles are too many for its elements");
  }
}

function isUnconditional({ attributes }: XmlElement): boolean {
  return (attributes.requiredExtensions ?? attributes.systemLanguage) === undefined;
}

/** As it passes every element, it also bounds their depth. */
function* stylesIn(element: XmlElement, depth: number): Generator<string> {
  if (depth > DEEPEST) throw tooDeep();
  // Not `element.text`, which would give the text of a nested style once for each style round it.
  if (tagOf(element) === 'style')
    yield element.children.map((child) => (child instanceof XmlText ? child.text : '')).join('');
  for (const child of childrenOf(element)) yield* stylesIn(child, depth + 1);
}
