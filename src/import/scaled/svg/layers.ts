import { invalid } from '../../../base/refusal.js';
import type { Suggestion } from '../../../base/suggestion.js';
import { quote } from '../../../contract/quote.js';
import type { Warning } from '../../../grid/grid-map.js';
import { plain } from '../../collision-names.js';
import { suggest } from '../../suggestions.js';
import { quoteAll } from '../../wording.js';
import { soundsLikeBarriers, soundsLikeClutter, soundsLikeWalls } from '../doubts.js';
import { nameOf } from './landmarks.js';
import { type Figure, isHidden, shownIn } from './scene.js';

const FLOOR = /(floor|level|storey|[eé]tage|stock|piso|этаж)[-_ ]?-?\d|(ground|first|second|third|top)[-_ ]?floor/i;

/** The scene with only the groups that option `layer` names, hidden or not. Texts beside them stay, for their places. */
export function withLayers(scene: Figure, asked: readonly string[]): Figure {
  const wanted = new Set(asked.map(plain));
  const found = new Set<string>();
  const keep = (figure: Figure, isInside: boolean): Figure | undefined => {
    const names = [figure.node.attributes.id, nameOf(figure)]
      .map((name) => plain(name ?? ''))
      .filter((name) => wanted.has(name));
    for (const name of names) found.add(name);
    const isWanted = isInside || names.length > 0;
    const kept = figure.children.map((child) => keep(child, isWanted));
    const holdsWanted = kept.some((child) => child !== undefined);
    if (!isWanted && !holdsWanted) return undefined;
    const children = figure.children.flatMap(
      (child, index) => kept[index] ?? (isWanted || isAllText(child) ? child : []),
    );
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

/** Warns where groups that sound like no walls, or like other floors, have put walls on the map. */
export function* doubtsOfLayers(scene: Figure, isWall: (figure: Figure) => boolean): Generator<Warning> {
  const hasWalls = (figure: Figure): boolean => [...shownIn(figure)].some(isWall);
  const sounding = (like: (name: string) => boolean): Figure[] => [
    ...outermost(scene, (figure) => like(labelOf(figure))),
  ];
  const floors = sounding((name) => FLOOR.test(name));
  const walls = sounding(soundsLikeWalls).filter(hasWalls);
  const standing = [...walls, ...sounding(soundsLikeBarriers).filter(hasWalls)];
  const layers = topLayersOf(scene);
  const plainLayers = layers.filter(
    (layer) => !soundsLikeClutter(labelOf(layer)) && [...shownIn(layer)].some(({ geometry }) => geometry),
  );
  const count = (figures: readonly Figure[]): number =>
    new Set(figures.flatMap((figure) => [...shownIn(figure)].filter(isWall))).size;
  const isFewer = (figures: readonly Figure[]): boolean => count(figures) > 0 && count(figures) < count([scene]);
  const hasClutter = layers.some((layer) => soundsLikeClutter(labelOf(layer)) && hasWalls(layer));
  const choices =
    floors.length > 1
      ? floors.slice(0, 4).map((floor) => [floor])
      : [walls.length > 0 ? standing : [], hasClutter ? plainLayers : []].filter(isFewer);
  if (choices.length === 0) return;
  yield {
    code: 'AMBIGUOUS_LAYERS',
    message: `All that the SVG shows was drawn. Keep some groups with layer: ${quoteAll([...choices.flat(), ...layers].map(labelOf))}.`,
    suggestions: choices.map(only),
  };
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
  return nameOf(figure) ?? figure.node.attributes.id ?? '';
}

function isAllText({ geometry, children }: Figure): boolean {
  return geometry === undefined && children.every(isAllText);
}
