import type { Suggestion } from '../../../base/suggestion.js';
import type { Warning } from '../../../grid/grid-map.js';
import { TRAITS } from '../auto-rule.js';
import { byFrequency, distance, isOpaque, TRANSPARENT, toneOf } from '../color.js';
import { NEAR } from '../floor-rule.js';
import type { Evidence } from './evidence.js';

// Where `walkable=auto` may have taken the wrong thing for the floor.

/** Less transparency than this is a stray edge, and neither the floor nor all the walls. */
const LEAST_TRANSPARENCY = 0.05;

/** A background holds this share of a picture, and lies in areas over this share. */
const BACKGROUND_SHARE = 0.6;
const BACKGROUND_AREAS = 0.25;

/** A drawing with this much light paint has painted its floor, and the bare page may be the outside. */
const PAINTED_FLOOR = 0.25;

const TRANSPARENT_FLOOR = 'Transparent pixels are floor, and all that is drawn is wall';

export function blueOrWhite(evidence: Evidence): Warning | undefined {
  if (evidence.shareWith(TRAITS.whitish) === 0) return undefined;
  const { marks } = evidence;
  const marked = evidence.suggest('White and the coloured marks are floor', { walkable: 'light', ...marks });
  return ambiguous('Blue was taken for the floor, but the picture has white too.', [
    ...(hasDarkBackground(evidence) ? backgroundAsFloor(evidence) : []),
    ...(marks.floor.length > 0 ? [marked] : []),
    evidence.suggest('White is floor, and blue is wall', { walkable: 'light' }),
  ]);
}

/** The rule is `opaque`, as nothing is dark. */
export function drawnFloor(evidence: Evidence): Warning | undefined {
  if (evidence.shareWith(TRAITS.transparent) <= 0.5 || !evidence.isLinework(isOpaque)) return undefined;
  return ambiguous('The light lines on a transparent ground were taken for the floor, but they look like walls.', [
    evidence.suggest(TRANSPARENT_FLOOR, { walkable: 'transparent' }),
  ]);
}

/** The rule is `light`, which lays the picture over white. */
export function clearFloor(evidence: Evidence): Warning | undefined {
  const transparent = evidence.shareWith(TRAITS.transparent);
  const light = evidence.shareWith(0, TRAITS.transparent | TRAITS.dark);
  if (transparent === 0 || (evidence.pixels.isOnPaper && light < PAINTED_FLOOR)) return undefined;
  const isGround = transparent >= LEAST_TRANSPARENCY;
  const hasLight = light > 0;
  const offer = (applies: boolean, ...suggestion: Parameters<Evidence['suggest']>): Suggestion[] =>
    applies ? [evidence.suggest(...suggestion)] : [];
  const drawnWalls = offer(isGround && hasLight, TRANSPARENT_FLOOR, { walkable: 'transparent' });
  const others = [
    ...offer(hasLight, 'Transparent pixels are walls too', { walkable: 'light', walls: [TRANSPARENT] }),
    ...offer(isGround, 'All that is drawn is floor, and transparent pixels are walls', { walkable: 'opaque' }),
  ];
  return ambiguous(
    `Transparent pixels were taken for floor${hasLight ? ', as were the light ones that are drawn' : ''}.`,
    isGround && evidence.isLinework(isOpaque) ? [...drawnWalls, ...others] : [...others, ...drawnWalls],
  );
}

export function darkTheme(evidence: Evidence): Warning | undefined {
  if (!hasDarkBackground(evidence)) return undefined;
  const message = 'The dark background was taken for wall, which leaves only light lines for the floor.';
  return ambiguous(message, backgroundAsFloor(evidence));
}

/** Light rooms in dark rock are areas, so they make no dark theme. */
function hasDarkBackground(evidence: Evidence): boolean {
  const { sample, threshold } = evidence;
  const [ground] = byFrequency(sample.colors);
  const plain = sample.colors.filter((color) => distance(color, ground) <= NEAR / 2);
  const darkAreas = sample.shareOfPatches(({ lightest, spread }) => lightest < threshold && spread <= NEAR);
  return (
    toneOf(ground) < threshold &&
    plain.length >= BACKGROUND_SHARE * sample.colors.length &&
    darkAreas >= BACKGROUND_AREAS &&
    evidence.isLinework((color) => toneOf(color) >= threshold)
  );
}

function backgroundAsFloor(evidence: Evidence): Suggestion[] {
  return evidence.suggestFloorOf(evidence.sample.tones.commonest());
}

function ambiguous(message: string, suggestions: readonly Suggestion[]): Warning {
  return { code: 'AMBIGUOUS_COLORS', message, suggestions };
}
