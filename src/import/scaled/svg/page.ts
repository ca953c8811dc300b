import { unreadable } from '../../../base/refusal.js';
import type { Box } from '../../box.js';
import type { Extent } from '../sheet.js';
import { doubtOfUnits, type Scale } from '../units.js';
import type { SvgNode } from './document.js';
import { isOnPaper, lengthOf, METERS_A_PIXEL, pageOf } from './geometry.js';
import { boxRound, type Figure, shownIn } from './scene.js';

const USUAL_SCALES = [100, 50, 200];

/** The page of a scene or, where it has none, the box round its shapes. */
export function extentOf(scene: Figure): Extent {
  const page = pageOf(scene.node);
  const box = page ?? boxOf(scene);
  const metersPerUnit = unitOf(scene.node, box);
  const doubt = doubtOfUnits(box, metersPerUnit, scalesOf(metersPerUnit ?? 1));
  return { box, isPage: page !== undefined, yAxis: 'down', metersPerUnit, doubt };
}

function boxOf(scene: Figure): Box {
  const box = boxRound(shownIn(scene));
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
