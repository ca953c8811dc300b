import type { Warning } from '../../../grid/grid-map.js';
import { PictureRules } from '../../picture/picture.js';
import type { Reader } from '../../reader.js';
import { suggest } from '../../suggestions.js';
import { quoteAll } from '../../wording.js';
import { withJointCure } from '../joint-cure.js';
import { Sheet } from '../sheet.js';
import { SvgDocument } from './document.js';
import { draw } from './draw.js';
import { landmarksOf } from './landmarks.js';
import { doubtsOfLayers, withLayers } from './layers.js';
import { Markup } from './markup.js';
import { extentOf } from './page.js';
import { type Figure, sceneOf, shownIn } from './scene.js';

export const reader: Reader = {
  subject: 'an SVG drawing',
  options: [
    'layer',
    'metersPerUnit',
    'crop',
    'unstyled',
    'walkable',
    'threshold',
    'tolerance',
    'terrain',
    'minWallPixels',
  ],
  async read(upload) {
    const { options, limits } = upload;
    const rules = new PictureRules(upload);
    const document = new SvgDocument(upload);
    const whole = sceneOf(document);
    const scene = options.layer ? withLayers(whole, options.layer) : whole;
    const sheet = new Sheet(extentOf(scene), upload);
    const markup = new Markup(scene, sheet, rules);
    const picture = rules.read(await draw(markup.text, sheet, limits), 'svg');
    const ofLayers = options.layer ? [] : [...doubtsOfLayers(scene, markup.walls)];
    const ofLines = [...markup.warnings()];
    const ofColors = picture.warnings.filter(({ code }) => code !== ofLines[0]?.code);
    const ofPaint = [...doubtsOfStyles(whole), ...ofLines];
    // A doubt of colours may be about the very layers that another cure leaves out.
    const joinable = ofLayers.length + ofPaint.length === 0 ? ofColors.splice(0, 1) : [...ofLayers, ...ofPaint];
    return {
      ...picture,
      ...sheet.frame,
      warnings: [...withJointCure([...joinable, ...sheet.warnings]), ...ofColors, ...skippedWarnings(document)],
      landmarks: sheet.place(landmarksOf(scene)),
      suggestFor: (symptom) => [
        ...(ofPaint[0]?.suggestions ?? []),
        ...sheet.suggestFor(symptom),
        ...(picture.suggestFor?.(symptom) ?? []),
      ],
    };
  },
};

/** A line with no stroke shows nothing, so a file with such lines and no paint at all has its styles elsewhere. */
function* doubtsOfStyles(scene: Figure): Generator<Warning> {
  const shapes = [...shownIn(scene)].filter(({ geometry }) => geometry);
  const isPainted = ({ style }: Figure): boolean => (style.fill ?? style.stroke) !== undefined;
  if (shapes.some(isPainted) || !shapes.some(({ node }) => node.tag.endsWith('line'))) return;
  yield {
    code: 'MISSING_STYLES',
    message:
      'No shape of the SVG has a fill or a stroke, so its areas are black and its lines unseen. A web page may hold its CSS.',
    suggestions: [suggest('Shapes are drawn as outlines', { unstyled: 'outlines' })],
  };
}

function* skippedWarnings({ skipped }: SvgDocument): Generator<Warning> {
  if (skipped.length === 0) return;
  const message = `These are outside the SVG, or are CSS of a kind that is not read: ${quoteAll(skipped)}. Embed them, or export a PNG.`;
  yield { code: 'SKIPPED_PARTS', message };
}
