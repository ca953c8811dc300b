import colour from '@img/colour';
import { distanceBetween } from '../../../grid/point.js';
import { Box } from '../../box.js';
import type { Color } from '../../picture/color.js';
import { IDENTITY, type Matrix, product, translation } from '../matrix.js';
import type { SvgDocument, SvgNode } from './document.js';
import { fitting, frameOf, lengthOf, matrixOf, outlineOf, pageOf, viewBoxOf } from './geometry.js';
import { GROUPS, INHERITED, RESOURCES, SHAPES } from './vocabulary.js';

/** The package's types describe its ES module, but it ships as CommonJS. */
const parseColor = colour as unknown as typeof colour.default;

/** An element where it is drawn. One that several `use` elements draw is several figures. */
export interface Figure {
  readonly node: SvgNode;
  /** From its own coordinates to the drawing's. */
  readonly matrix: Matrix;
  /** What its percentages are of. */
  readonly viewport: Box;
  /** The properties that are inherited, with the product of all opacities so far as `opacity`. */
  readonly style: Readonly<Record<string, string | undefined>>;
  readonly children: readonly Figure[];
  /** Of a shape or a picture. */
  readonly geometry?: Geometry;
}

/** In the drawing's coordinates. */
interface Geometry {
  readonly box: Box;
  readonly length: number;
  /** All its sides run along the axes. */
  readonly isUpright: boolean;
  readonly isClosed: boolean;
}

/** A document as it is drawn, with the hidden elements too. Its coordinates are those inside the root. */
export function sceneOf(document: SvgDocument): Figure {
  const figureOf = (node: SvgNode, outer: Omit<Figure, 'node' | 'children'>): Figure => {
    const { tag, attributes } = node;
    const isRoot = node === document.root;
    let matrix = isRoot || !attributes.transform ? outer.matrix : product(outer.matrix, matrixOf(attributes.transform));
    let { viewport } = outer;
    const style = styleOf(node, outer.style);
    if (SHAPES.has(tag) || tag === 'image') {
      return { node, matrix, viewport, style, children: [], geometry: geometryOf(node, viewport, matrix) };
    }
    if (tag === 'svg' && !isRoot) {
      const frame = frameOf(node, viewport);
      viewport = viewBoxOf(node) ?? Box.at(0, 0, frame.width, frame.height);
      matrix = product(matrix, fitting(viewport, frame, attributes.preserveAspectRatio));
    }
    if (tag === 'use') {
      const { x, y } = frameOf(node, viewport).least;
      matrix = product(matrix, translation(x, y));
    }
    const members = tag === 'use' ? usedBy(node, document) : GROUPS.has(tag) ? node.children : [];
    const children = members
      .filter((member) => !RESOURCES.has(member.tag))
      .map((member) => figureOf(member, { matrix, viewport, style }));
    return { node, matrix, viewport, style, children };
  };
  return figureOf(document.root, {
    matrix: IDENTITY,
    viewport: pageOf(document.root) ?? Box.at(0, 0, 0, 0),
    style: {},
  });
}

/** A symbol is drawn as an `svg` of the size that its `use` gives. */
function usedBy(use: SvgNode, document: SvgDocument): SvgNode[] {
  const target = document.targetOf(use);
  if (target?.tag !== 'symbol' && target?.tag !== 'svg') return target ? [target] : [];
  const { width = target.attributes.width, height = target.attributes.height } = use.attributes;
  return [{ ...target, tag: 'svg', attributes: { ...target.attributes, width, height } }];
}

function styleOf({ attributes }: SvgNode, outer: Figure['style']): Figure['style'] {
  const own = INHERITED.filter((name) => (attributes[name] ?? 'inherit') !== 'inherit');
  if (own.length === 0 && attributes.opacity === undefined) return outer;
  const opacity = String(shareOf(outer.opacity) * shareOf(attributes.opacity));
  return { ...outer, ...Object.fromEntries(own.map((name) => [name, attributes[name]])), opacity };
}

function geometryOf(node: SvgNode, viewport: Box, matrix: Matrix): Geometry {
  const geometry = { box: new Box(), length: 0, isUpright: true, isClosed: true };
  for (const { points, isClosed } of outlineOf(node, viewport, matrix)) {
    for (const [index, to] of points.entries()) {
      const from = index === 0 && !isClosed ? to : (points.at(index - 1) as typeof to);
      const length = distanceBetween(from, to);
      geometry.box.add(to);
      geometry.length += length;
      geometry.isUpright &&= Math.min(Math.abs(to.x - from.x), Math.abs(to.y - from.y)) <= 1e-6 * length;
    }
    geometry.isClosed &&= isClosed;
  }
  return geometry;
}

export function isHidden({ node }: Figure): boolean {
  return node.attributes.display === 'none';
}

/** A figure and all in it, but for what is hidden. */
export function* shownIn(figure: Figure): Generator<Figure> {
  if (isHidden(figure)) return;
  yield figure;
  for (const child of figure.children) yield* shownIn(child);
}

export function lengthOfAll(figures: Iterable<Figure>): number {
  return [...figures].reduce((sum, { geometry }) => sum + (geometry?.length ?? 0), 0);
}

export function boxRound(figures: Iterable<Figure>): Box {
  const box = new Box();
  for (const { geometry } of figures) if (geometry) box.join(geometry.box);
  return box;
}

/** As the file spells it. */
export function paintOf({ node, style }: Figure, part: 'fill' | 'stroke'): string {
  const paint = style[part] ?? (part === 'fill' ? 'black' : 'none');
  if (node.tag === 'image' || (node.tag === 'line' && part === 'fill') || (style.visibility ?? 'visible') !== 'visible')
    return 'none';
  return paint.toLowerCase() === 'currentcolor' ? (style.color ?? 'black') : paint;
}

/** With its opacity. A gradient or a pattern has none. */
export function colorOf(figure: Figure, part: 'fill' | 'stroke'): Color | undefined {
  const paint = paintOf(figure, part);
  if (paint === 'none' || paint.startsWith('url(') || paint.length > 64) return undefined;
  try {
    const parsed = parseColor(paint.toLowerCase());
    const [red, green, blue] = parsed.rgb().round().array();
    const alpha = parsed.alpha() * shareOf(figure.style.opacity) * shareOf(figure.style[`${part}-opacity`]);
    return red | (green << 8) | (blue << 16) | (Math.round(255 * alpha) << 24);
  } catch {
    return undefined;
  }
}

function shareOf(text: string | undefined): number {
  return Math.min(Math.max(lengthOf(text, 1, 1), 0), 1);
}
