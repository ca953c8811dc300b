import type { Warning } from '../../../grid/grid-map.js';
import { type Color, toHex, toneOf } from '../../picture/color.js';
import type { PictureRules } from '../../picture/picture.js';
import { suggest } from '../../suggestions.js';
import type { Sheet } from '../sheet.js';
import type { SvgNode } from './document.js';
import { frameOf, lengthOf } from './geometry.js';
import { colorOf, type Figure, isHidden, lengthOfAll, paintOf } from './scene.js';
import { RESOURCES } from './vocabulary.js';

type Attributes = Readonly<Record<string, string | number | undefined>>;

/**
 * Without antialiasing a pixel has the colour at its centre. So walls are drawn wider, by these many cells, and then
 * reach the centre of each cell that they overlap: by half a cell on each side, or half a diagonal if they slant.
 */
const GROWTH = { upright: 0.98, slanting: 1.42 };
/** A hairline on a border reaches the centres on both sides. */
const THINNEST = 1.02;

/** A line that is no darker than this is not meant to be seen on white. */
const WHITISH = 240;

/** The SVG that is drawn, at a pixel a cell: the scene, with no text, and with each wall on every cell that it touches. */
export class Markup {
  readonly text: string;
  /** The shapes that were drawn as walls. */
  readonly walls = new Set<Figure>();
  private readonly pieces: string[] = [];
  /** The length of the lines that were thinner than a cell and no walls, by their colours. */
  private readonly faintLines = new Map<Color, number>();

  constructor(
    scene: Figure,
    private readonly sheet: Sheet,
    private readonly rules: PictureRules,
  ) {
    const { width, height, pitch } = sheet;
    const zero = sheet.toPicture({ x: 0, y: 0 });
    const { x, y, width: _, height: __, viewBox, transform, display, ...own } = scene.node.attributes;
    const page = { width: scene.viewport.width || 1, height: scene.viewport.height || 1, overflow: 'visible' };
    const scale = `translate(${zero.x} ${zero.y}) scale(${1 / pitch})`;
    this.element('svg', { xmlns: 'http://www.w3.org/2000/svg', width, height, 'shape-rendering': 'crispEdges' }, () =>
      this.element('g', { transform: scale }, () =>
        this.element('svg', { ...own, ...page }, () => {
          for (const child of scene.children) this.write(child);
          this.element('defs', {}, () => this.copyResources(scene.node));
        }),
      ),
    );
    this.text = this.pieces.join('');
  }

  /** The picture cannot tell of lines that were too thin to be in it. */
  *warnings(): Generator<Warning> {
    const [color, length] = [...this.faintLines].reduce((most, one) => (one[1] > most[1] ? one : most), [0, 0]);
    if (length <= lengthOfAll(this.walls) / 2) return;
    yield {
      code: 'LINES_READ_AS_FLOOR',
      message: `Thin lines of ${toHex(color)} are too light to be walls, and were left out.`,
      suggestions: [suggest('Light lines are walls', { walkable: 'light', threshold: toneOf(color) + 1 })],
    };
  }

  private write(figure: Figure): void {
    const { node, children, geometry, viewport } = figure;
    if (isHidden(figure) || node.tag === 'text' || node.tag === 'tspan') return;
    const { attributes } = node;
    if (geometry) {
      for (const changes of this.coatsOf(figure)) this.element(node.tag, { ...attributes, ...changes });
      return;
    }
    const { x, y } = frameOf(node, viewport).least;
    const shift = node.tag === 'use' && {
      href: undefined,
      transform: `${attributes.transform ?? ''} translate(${x} ${y})`,
    };
    this.element(node.tag === 'svg' ? 'svg' : 'g', { ...attributes, ...shift }, () => {
      for (const child of children) this.write(child);
    });
  }

  /** How a shape's attributes change, for each time that it is drawn. */
  private coatsOf(figure: Figure): Attributes[] {
    const { style, matrix, viewport, node } = figure;
    const { box, length, isUpright, isClosed } = figure.geometry as NonNullable<Figure['geometry']>;
    const [fill, stroke] = [colorOf(figure, 'fill'), colorOf(figure, 'stroke')];
    const scale = Math.min(Math.hypot(matrix[0], matrix[1]), Math.hypot(matrix[2], matrix[3]));
    const cell = this.sheet.pitch / scale;
    const stated = lengthOf(style['stroke-width'], Math.hypot(viewport.width, viewport.height) / Math.SQRT2, 1);
    const isFixed = node.attributes['vector-effect'] === 'non-scaling-stroke';
    const width = paintOf(figure, 'stroke') === 'none' ? 0 : (isFixed ? stated / scale : stated) / cell;
    const growth = isUpright ? GROWTH.upright : GROWTH.slanting;
    const pen = (cells: number): Attributes => ({ 'stroke-width': cells * cell, 'vector-effect': undefined });

    if (stroke !== undefined && width > 0 && this.rules.blocks(stroke, 'line')) {
      this.walls.add(figure);
      const grown = pen(Math.max(width + growth, THINNEST));
      if (isClosed || (style['stroke-linecap'] ?? 'butt') !== 'butt') return [grown];
      // A wider line is no longer, so a thin one with square ends takes it to the cells at its ends.
      return [grown, { ...pen(growth), 'stroke-linecap': 'square', fill: 'none' }];
    }
    const isFaint = stroke !== undefined && width > 0 && width < 1;
    if (isFaint && toneOf(stroke) < WHITISH && this.rules.isByDarkness) {
      this.faintLines.set(stroke, (this.faintLines.get(stroke) ?? 0) + length);
    }
    if (fill !== undefined && (width < 1 || stroke === undefined) && this.rules.blocks(fill, 'area')) {
      const thickness = Math.min(box.width, box.height) / this.sheet.pitch;
      // A straight line with a fill and no stroke draws nothing.
      if (!(thickness > 0) || (!isClosed && length <= Math.hypot(box.width, box.height) * (1 + 1e-9))) return [];
      this.walls.add(figure);
      const edge = {
        stroke: paintOf(figure, 'fill'),
        'stroke-opacity': style['fill-opacity'] ?? 1,
        'stroke-dasharray': 'none',
      };
      const hasCorners = isUpright && thickness > THINNEST - GROWTH.upright;
      return [
        { ...edge, ...pen(hasCorners ? growth : GROWTH.slanting), 'stroke-linejoin': hasCorners ? 'miter' : 'round' },
      ];
    }
    // What covers a part of a cell must not open a wall that touches the rest.
    return [isFaint ? { stroke: 'none' } : {}];
  }

  /** They are kept wherever they stand, as hidden layers hold them too. */
  private copyResources(node: SvgNode): void {
    if (RESOURCES.has(node.tag)) this.copy(node);
    else for (const child of node.children) this.copyResources(child);
  }

  private copy({ tag, attributes, children }: SvgNode): void {
    if (tag === 'text' || tag === 'tspan') return;
    this.element(tag, attributes, () => {
      for (const child of children) this.copy(child);
    });
  }

  private element(tag: string, attributes: Attributes, writeContent?: () => void): void {
    const written = Object.entries(attributes).map(([name, value]) =>
      value === undefined ? '' : ` ${name}="${String(value).replace(/[<&"]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"`,
    );
    this.pieces.push(`<${tag}${written.join('')}>`);
    writeContent?.();
    this.pieces.push(`</${tag}>`);
  }
}
