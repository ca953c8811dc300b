import { invalid } from '../../../base/refusal.js';
import { MOST_SUGGESTIONS, type Suggestion } from '../../../base/suggestion.js';
import { quote } from '../../../contract/quote.js';
import type { Warning } from '../../../grid/grid-map.js';
import { plain } from '../../names.js';
import { suggest } from '../../suggestions.js';
import { quoteAll } from '../../wording.js';
import {
  soundsLikeBarriers,
  soundsLikeClutter,
  soundsLikeLabels,
  soundsLikeStorey,
  soundsLikeWalls,
} from '../layer-names.js';
import { nameOf } from './landmarks.js';
import { boxRound, type Figure, isHidden, lengthOfAll, shownIn } from './scene.js';
import { classesOf } from './source.js';

/** The scene with only the groups that option `layer` names, hidden or not. Texts beside them stay, for their places. */
export function withLayers(scene: Figure, asked: readonly string[]): Figure {
  const wanted = new Set(asked.map(plain));
  const found = new Set<string>();
  const keep = (figure: Figure, isInside: boolean): Figure | undefined => {
    const names = [figure.node.attributes.id, nameOf(figure), ...classesOf(figure.node.source)]
      .map((name) => plain(name ?? ''))
      .filter((name) => wanted.has(name));
    for (const name of names) found.add(name);
    const isWanted = isInside || names.length > 0;
    const kept = figure.children.map((child) => keep(child, isWanted));
    const holdsWanted = kept.some((child) => child !== undefined);
    if (!isWanted && !holdsWanted) return undefined;
    const children = figure.children.flatMap((child, index) => kept[index] ?? (isWanted ? child : labelsIn(child)));
    const node = { ...figure.node, attributes: { ...figure.node.attributes, display: undefined } };
    return names.length > 0 || holdsWanted ? { ...figure, node, children } : undefined;
  };
  const layered = keep(scene, false);
  const unknown = asked.find((name) => !found.has(plain(name)));
  if (layered && unknown === undefined) return layered;
  const layers = [...layersIn(scene)];
  throw invalid(
    `Option layer names ${quote(unknown)}, which the SVG lacks. Its groups are ${quoteAll(layers.map(labelOf))}.`,
  ).suggesting(suggest('All that is shown is drawn', { layer: null }));
}

/** Warns where groups that sound like no walls, or like other storeys, have put some of `all` the walls on the map. */
export function* doubtsOfLayers(scene: Figure, all: ReadonlySet<Figure>): Generator<Warning> {
  const wallsIn = (groups: readonly Figure[]): Figure[] => [
    ...new Set(groups.flatMap((group) => [...shownIn(group)].filter((figure) => all.has(figure)))),
  ];
  const hasWalls = (group: Figure): boolean => wallsIn([group]).length > 0;
  const sounding = (like: (name: string) => boolean): Figure[] => [
    ...outermost(scene, (figure) => like(labelOf(figure))),
  ];
  // A storey may be hidden. A button that switches to one is named like it too, but has no walls.
  const storeys = sounding(soundsLikeStorey).filter((storey) => isHidden(storey) || hasWalls(storey));
  const walls = sounding(soundsLikeWalls).filter(hasWalls);
  const standing = canSpan(wallsIn(walls), all) ? [...walls, ...sounding(soundsLikeBarriers).filter(hasWalls)] : [];
  const layers = topLayersOf(scene).filter((layer) => !isAllText(layer));
  // A layer of few walls stays, since its white doors may open those of another.
  const isClutter = (layer: Figure): boolean =>
    soundsLikeClutter(labelOf(layer)) &&
    2 * wallsIn([layer]).length >= [...shownIn(layer)].filter(({ geometry }) => geometry).length;
  const uncluttered = layers.filter((layer) => !isClutter(layer));
  const isFewer = (groups: readonly Figure[]): boolean => ![0, all.size].includes(wallsIn(groups).length);
  const choices =
    storeys.length > 1
      ? storeys.slice(0, MOST_SUGGESTIONS).map((storey) => [storey])
      : [standing, uncluttered.length < layers.length ? uncluttered : []].filter(isFewer);
  if (choices.length === 0) return;
  yield {
    code: 'AMBIGUOUS_LAYERS',
    message: `All that the SVG shows was drawn. Keep some groups with layer: ${quoteAll([...choices.flat(), ...layers].map(labelOf))}.`,
    suggestions: choices.map(only),
  };
}

/** Some walls are too short to be those of the whole plan, whatever their group is called. */
function canSpan(walls: readonly Figure[], all: Iterable<Figure>): boolean {
  const { width, height } = boxRound(all);
  return lengthOfAll(walls) >= width + height;
}

function only(layers: readonly Figure[]): Suggestion {
  const names = layers.map(labelOf);
  return suggest(`Only ${quoteAll(names)} is drawn`, { layer: names });
}

/** The groups of the first level that has more than one. */
function topLayersOf({ children }: Figure): Figure[] {
  const groups = children.filter((child) => child.children.length > 0 && !isHidden(child));
  return groups.length === 1 ? topLayersOf(groups[0]) : groups.filter((group) => labelOf(group) !== '');
}

function* outermost(figure: Figure, is: (figure: Figure) => boolean): Generator<Figure> {
  for (const child of figure.children) {
    if (is(child) && (child.children.length > 0 || child.geometry)) yield child;
    else yield* outermost(child, is);
  }
}

function* layersIn({ children }: Figure): Generator<Figure> {
  const groups = children.filter((child) => child.children.length > 0);
  yield* groups.filter((group) => labelOf(group) !== '');
  for (const group of groups) yield* layersIn(group);
}

function labelOf(figure: Figure): string {
  return nameOf(figure) ?? figure.node.attributes.id ?? classesOf(figure.node.source)[0] ?? '';
}

/** The texts of a group that is left out, unless they may name the rooms of another plan. */
function labelsIn(figure: Figure): Figure[] {
  const withoutShapes = ({ children, ...rest }: Figure): Figure => ({
    ...rest,
    children: children.filter(({ geometry }) => !geometry).map(withoutShapes),
  });
  return isAllText(figure) || (!figure.geometry && soundsLikeLabels(labelOf(figure))) ? [withoutShapes(figure)] : [];
}

function isAllText({ geometry, children }: Figure): boolean {
  return geometry === undefined && children.every(isAllText);
}
