import { unreadable } from '../../../base/refusal.js';
import type { Warning } from '../../../grid/grid-map.js';
import { Box } from '../../box.js';
import { PictureRules } from '../../picture/picture.js';
import type { Reader } from '../../reader.js';
import { quoteAll } from '../../wording.js';
import { doubtOfUnits, type Scale, withJointCure } from '../doubts.js';
import { Sheet } from '../sheet.js';
import { SvgDocument, type SvgNode } from './document.js';
import { draw } from './draw.js';
import { boxAt, isOnPaper, lengthOf, METERS_A_PIXEL, viewBoxOf } from './geometry.js';
import { landmarksIn } from './landmarks.js';
import { doubtsOfLayers, withLayers } from './layers.js';
import { Markup } from './markup.js';
import { colorOf, type Figure, sceneOf, shownIn } from './scene.js';

const USUAL_SCALES = [100, 50, 200];

export const reader: Reader = {
  subject: 'an SVG drawing',
  options: ['layer', 'metersPerUnit', 'crop', 'walkable', 'threshold', 'tolerance', 'terrain', 'minWallPixels'],
  async read(upload) {
    const { options, limits } = upload;
    const rules = new PictureRules(upload);
    const document = new SvgDocument(upload);
    const page = pageOf(document.root);
    const whole = sceneOf(document, page ?? boxAt(0, 0, 0, 0));
    const scene = options.layer ? withLayers(whole, options.layer) : whole;
    const box = page ?? boxOf(scene);
    const metersPerUnit = unitOf(document.root, box);
    const doubt = doubtOfUnits(box, metersPerUnit, scalesOf(metersPerUnit ?? 1));
    const sheet = new Sheet({ box, isPage: page !== undefined, yAxis: 'down', metersPerUnit, doubt }, upload);
    const markup = new Markup(scene, sheet, rules);
    const picture = rules.read(await draw(markup.text, sheet, limits), 'svg');
    const isWall = (figure: Figure): boolean =>
      figure.geometry !== undefined &&
      [colorOf(figure, 'fill'), colorOf(figure, 'stroke')].some(
        (color) => color !== undefined && rules.blocks(color, 'line'),
      );
    const ofLayers = options.layer ? [] : [...doubtsOfLayers(scene, isWall)];
    const ofLines = [...markup.warnings()];
    const ofColors = picture.warnings.filter(({ code }) => code !== ofLines[0]?.code);
    return {
      ...picture,
      ...sheet.frame,
      warnings: [
        ...withJointCure([...ofLayers, ...sheet.warnings]),
        ...ofLines,
        ...ofColors,
        ...skippedWarnings(document),
      ],
      landmarks: sheet.place(landmarksIn(scene)),
      suggestFor: (symptom) => [
        ...(ofLines[0]?.suggestions ?? []),
        ...sheet.suggestFor(symptom),
        ...(picture.suggestFor?.(symptom) ?? []),
      ],
    };
  },
};

function pageOf(root: SvgNode): Box | undefined {
  const [width, height] = [lengthOf(root.attributes.width, 0), lengthOf(root.attributes.height, 0)];
  return viewBoxOf(root) ?? (width > 0 && height > 0 ? boxAt(0, 0, width, height) : undefined);
}

function boxOf(scene: Figure): Box {
  const box = new Box();
  for (const { geometry } of shownIn(scene)) if (geometry) box.join(geometry.box);
  if (box.isEmpty) throw unreadable('The SVG has no viewBox, no size and no shapes. Send the whole drawing.');
  return box;
}

/** In metres, where the page's size is in millimetres, inches or the like. */
function unitOf({ attributes: { width, height } }: SvgNode, page: Box): number | undefined {
  const sides = [
    [width, page.width],
    [height, page.height],
  ] as const;
  const units = sides
    .filter(([length]) => isOnPaper(length))
    .map(([length, side]) => (METERS_A_PIXEL * lengthOf(length, 0)) / side);
  const unit = Math.min(...units);
  return unit > 0 && unit < Infinity ? unit : undefined;
}

/** A page of paper holds a plan at some scale. */
function scalesOf(metersOnPaper: number): Scale[] {
  const scales = USUAL_SCALES.map((scale): Scale => [`The scale is 1:${scale}`, scale * metersOnPaper]);
  return [...scales, ["The world is in the drawing's own units", 1]];
}

function* skippedWarnings({ skipped }: SvgDocument): Generator<Warning> {
  if (skipped.length === 0) return;
  const message = `These are outside the SVG, or are CSS of a kind that is not read: ${quoteAll(skipped)}. Embed them, or export a PNG.`;
  yield { code: 'SKIPPED_PARTS', message };
}
