import svgpath from 'svgpath';
import type { Point } from '../../../grid/point.js';
import { Box } from '../../box.js';
import { IDENTITY, type Matrix, moved, product, scaling, translation } from '../matrix.js';
import type { SvgNode } from './document.js';

export const METERS_A_PIXEL = 0.0254 / 96;

/** In pixels. */
const PAPER_UNITS = new Map(Object.entries({ in: 96, cm: 96 / 2.54, mm: 96 / 25.4, pt: 96 / 72, pc: 16 }));
const FONT_SIZE = 16;

const NUMBER = /[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/gi;

/** Where along a Bézier curve its outline has corners. */
const STOPS_OF_A_CURVE = [0.25, 0.5, 0.75, 1];

/** A stretch of a shape that is drawn without lifting the pen. */
export interface Subpath {
  readonly points: Point[];
  isClosed: boolean;
}

/** In user units. A percentage is of `whole`. Of a list, as a text may have, it is the first. */
export function lengthOf(text: string | undefined, whole: number, fallback = 0): number {
  const number = Number.parseFloat(text ?? '');
  if (!Number.isFinite(number)) return fallback;
  const unit = unitOf(text);
  return number * (unit === '%' ? whole / 100 : unit === 'em' ? FONT_SIZE : (PAPER_UNITS.get(unit) ?? 1));
}

export function isOnPaper(length: string | undefined): boolean {
  return PAPER_UNITS.has(unitOf(length));
}

function unitOf(length = ''): string {
  return /^[-+.\d]+(?:e[-+]?\d+)?([a-z%]*)/i.exec(length)?.[1].toLowerCase() ?? '';
}

export function matrixOf(transform: string | undefined): Matrix {
  if (transform === undefined) return IDENTITY;
  // The library gives no matrix, but shows where it takes three points.
  const [zero, across, down] = subpathsOf(svgpath('M0 0L1 0L0 1').transform(transform), IDENTITY)[0].points;
  return [across.x - zero.x, across.y - zero.y, down.x - zero.x, down.y - zero.y, zero.x, zero.y];
}

export function viewBoxOf({ attributes }: SvgNode): Box | undefined {
  const [x, y, width, height] = attributes.viewBox?.slice(0, 256).match(NUMBER)?.map(Number) ?? [];
  return width > 0 && height > 0 ? Box.at(x, y, width, height) : undefined;
}

export function pageOf(root: SvgNode): Box | undefined {
  const [width, height] = [lengthOf(root.attributes.width, 0), lengthOf(root.attributes.height, 0)];
  return viewBoxOf(root) ?? (width > 0 && height > 0 ? Box.at(0, 0, width, height) : undefined);
}

/** The box that an element's `x`, `y`, `width` and `height` give. */
export function frameOf({ attributes: { x, y, width, height } }: SvgNode, viewport: Box): Box {
  const [across, down] = [viewport.width, viewport.height];
  return Box.at(lengthOf(x, across), lengthOf(y, down), lengthOf(width, across, across), lengthOf(height, down, down));
}

/** Takes a view box into a frame, as `preserveAspectRatio` says. */
export function fitting(view: Box, frame: Box, preserve = 'xMidYMid'): Matrix {
  const stretch = [frame.width / view.width, frame.height / view.height];
  const uniform = preserve.includes('slice') ? Math.max(...stretch) : Math.min(...stretch);
  const [x, y] = preserve.includes('none') ? stretch : [uniform, uniform];
  const share = (axis: string): number =>
    preserve.includes(`${axis}Min`) ? 0 : preserve.includes(`${axis}Max`) ? 1 : 0.5;
  return product(
    translation(
      frame.least.x + share('x') * (frame.width - x * view.width),
      frame.least.y + share('Y') * (frame.height - y * view.height),
    ),
    scaling(x, y),
    translation(-view.least.x, -view.least.y),
  );
}

/** A shape's lines, with a few corners for each curve, once a matrix has moved them. */
export function outlineOf(shape: SvgNode, viewport: Box, matrix: Matrix): Subpath[] {
  return subpathsOf(svgpath(pathDataOf(shape, viewport)), matrix);
}

function pathDataOf({ tag, attributes }: SvgNode, viewport: Box): string {
  const across = (name: string): number => lengthOf(attributes[name], viewport.width);
  const down = (name: string): number => lengthOf(attributes[name], viewport.height);
  if (tag === 'path') return attributes.d ?? '';
  if (tag === 'line') return `M${across('x1')} ${down('y1')}L${across('x2')} ${down('y2')}`;
  if (tag === 'polyline' || tag === 'polygon') return `M${attributes.points}${tag === 'polygon' ? 'Z' : ''}`;
  if (tag === 'circle' || tag === 'ellipse') {
    const [rx, ry] = tag === 'circle' ? [across('r'), across('r')] : [across('rx'), down('ry')];
    const half = `a${rx} ${ry} 0 1 0`;
    return rx > 0 && ry > 0 ? `M${across('cx') - rx} ${down('cy')}${half} ${2 * rx} 0${half} ${-2 * rx} 0Z` : '';
  }
  const [width, height] = [across('width'), down('height')];
  return width > 0 && height > 0 ? `M${across('x')} ${down('y')}h${width}v${height}h${-width}Z` : '';
}

function subpathsOf(path: ReturnType<typeof svgpath>, matrix: Matrix): Subpath[] {
  const subpaths: Subpath[] = [];
  path
    .abs()
    .unshort()
    .unarc()
    .iterate(([command, ...numbers], _, x, y) => {
      if (command === 'M' || subpaths.at(-1)?.isClosed) {
        subpaths.push({ points: command === 'M' ? [] : [moved(matrix, { x, y })], isClosed: false });
      }
      const subpath = subpaths.at(-1) as Subpath;
      const pairs = command === 'H' ? [numbers[0], y] : command === 'V' ? [x, numbers[0]] : numbers;
      const controls = [{ x, y }];
      for (let at = 0; at < pairs.length; at += 2)
        controls.push({ x: pairs[at] as number, y: pairs[at + 1] as number });
      if (controls.length === 1) subpath.isClosed = true;
      else if (controls.length === 2) subpath.points.push(moved(matrix, controls[1]));
      else for (const stop of STOPS_OF_A_CURVE) subpath.points.push(moved(matrix, along(controls, stop)));
    });
  return subpaths;
}

/** By de Casteljau's algorithm. */
function along(controls: readonly Point[], share: number): Point {
  if (controls.length === 1) return controls[0];
  const between = (to: Point, at: number): Point => ({
    x: controls[at].x + share * (to.x - controls[at].x),
    y: controls[at].y + share * (to.y - controls[at].y),
  });
  return along(controls.slice(1).map(between), share);
}
