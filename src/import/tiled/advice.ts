import { MOST_SUGGESTIONS, type Suggestion } from '../../base/suggestion.js';
import type { Warning } from '../../grid/grid-map.js';
import { soundsLikeCollision } from '../collision-names.js';
import type { UploadOptions } from '../options.js';
import { MOST_TRIALS, trial } from '../other-readings.js';
import { suggest } from '../suggestions.js';
import { quoteAll } from '../wording.js';
import {
  type BlockRule,
  COLLISION_PROPERTIES,
  matcherOf,
  NOTHING,
  ONE_SIDE,
  RULE_OPTIONS,
  type Rulebook,
  type Term,
} from './block-rule.js';
import type { Layer } from './layers.js';
import { idsAlong, idsOn, marksWith, type TiledMap } from './tiled-map.js';

const MOST_NAMED = 20;

/** More would make too long an address. */
const MOST_WAY_TILES = 200;

/** Properties that say where one can go, and so block where they are false. */
const FLOOR_PROPERTY = /^(is|can)?.?(walk|pass|travers)(able)?$/;

/** Properties whose value says what a thing is. */
const KIND_PROPERTY = /^(class|type|kind|tag|terrain)$/;

/** Layers that are drawn behind or over the player. */
const SCENERY = /back|bg|parallax|sky|cloud|shad|light|deco|above|over|fringe|foreground/i;

/** Layers that mark where one goes. */
const WAY = /^(walk(able|ways?)?|paths?|way.?points?|nav(igation|mesh)?)$/i;

type RuleOptions = Pick<UploadOptions, (typeof RULE_OPTIONS)[number] | 'collisions'>;

/** Another way to say what blocks. It replaces all the caller's options for that. */
type Proposal = readonly [label: string, options: RuleOptions];

/** A map that is being read, and the way to try a rule on it. */
interface Subject {
  readonly map: TiledMap;
  readonly rulebook: Rulebook;
  readonly options: UploadOptions;
  wallsBy(rules: readonly BlockRule[]): Uint8Array;
}

/** What else in a map could say what blocks. Each reading is tried before it is suggested. */
export class Advice {
  private readonly placedIds: readonly number[];

  constructor(private readonly subject: Subject) {
    this.placedIds = idsOn(subject.map.tileLayers);
  }

  /** `blocked` has 1 for each wall that the `chosen` rules found. */
  warnings(chosen: readonly BlockRule[], blocked: Uint8Array): Warning[] {
    const [first] = chosen;
    return [
      ...this.disagreement(first, blocked),
      ...this.strayObjects(first, blocked),
      ...this.unusedProperties(chosen, blocked),
    ];
  }

  /** For a map that has no rule, or whose rule leaves no wall or no floor. */
  guesses(): Suggestion[] {
    const { map, rulebook, options } = this.subject;
    const likely = this.suspectLayers();
    const upper = map.layers.filter(({ path }, index) => index > 0 && !path.some((name) => SCENERY.test(name)));
    const isOverruled = RULE_OPTIONS.filter((name) => options[name] !== undefined).length > 1;
    const singly = (terms: readonly Term[]): Proposal[] => terms.map((term) => byTerms([term]));
    const layered = (layers: readonly Layer[]): Proposal[] => [
      byLayers(layers),
      ...layers.map((one) => byLayers([one])),
    ];
    const named: Proposal[] = [
      ...(isOverruled ? [['All of these block', { ...options, collisions: 'all' }] as const] : []),
      ...(rulebook.conventions.length > 0 ? [["The map's own collisions block", {}] as const] : []),
      ...singly(this.placedTerms(isSuspect)),
      ...layered(likely),
      ...this.byWays(),
      ...layered(upper.slice(0, MOST_NAMED)),
      ...singly(this.placedTerms(([, value]) => value === 'true')),
    ];
    const [commonest = 0] = this.placedIds;
    return this.tried([
      ...named.slice(0, MOST_TRIALS),
      byLayers(map.layers.slice(0, 1)),
      [`Only tile ${commonest}, the commonest, is floor`, { walkable: String(commonest) }],
    ]);
  }

  private get hasAskedRule(): boolean {
    const { options } = this.subject;
    return options.collisions !== undefined || RULE_OPTIONS.some((name) => options[name] !== undefined);
  }

  /** A layer of objects that are named as obstacles may also hold the spawns and triggers. */
  private *strayObjects({ layers = [] }: BlockRule, blocked: Uint8Array): Generator<Warning> {
    if (this.hasAskedRule) return;
    const blocking = new Set(layers);
    const objects = this.subject.map.objects.filter(({ layer }) => blocking.has(layer));
    const names = objects.map(({ marks }) => marks.find((one) => one.has('name'))?.get('name') ?? '');
    const obstacles = names.filter(soundsLikeCollision);
    const strays = new Set(names.filter((name) => name !== '' && !soundsLikeCollision(name)));
    if (strays.size === 0 || 2 * obstacles.length <= names.length) return;
    const terms = [...new Set(obstacles)].slice(0, MOST_NAMED).map((name): Term => ['name', name]);
    const suggestions = this.tried([byTerms(terms)], blocked);
    const message = `All objects on ${describe({ name: 'layer', layers })} block, though some are named ${quoteAll(strays)}.`;
    if (suggestions.length > 0) yield { code: 'AMBIGUOUS_COLLISIONS', message, suggestions };
  }

  private *disagreement(chosen: BlockRule, blocked: Uint8Array): Generator<Warning> {
    const { rulebook, wallsBy } = this.subject;
    if (this.hasAskedRule) return;
    const claimed = new Set(rulebook.conventions.flatMap(({ layers = [] }) => layers));
    // Beside a layer that is made for collisions, one named for walls holds only their looks.
    const isLooks = ({ path }: Layer): boolean => Boolean(chosen.layers?.length) && /wall/i.test(path.join());
    const suspects = {
      name: 'layer',
      layers: this.suspectLayers().filter((one) => !claimed.has(one) && !isLooks(one)),
    };
    const others = rulebook.conventions.filter((rule) => rule !== chosen);
    const rivals: BlockRule[] = suspects.layers.length > 0 ? [...others, suspects] : others;
    if (rivals.length === 0) return;
    const passedOver = rivals.filter((rule) => (trial(() => countBeyond(wallsBy([rule]), blocked)) ?? 0) > 0);
    const terms = rivals.flatMap((rule) => rule.terms ?? []).slice(0, MOST_NAMED);
    const isMixed = this.marksOnlySome(chosen, terms);
    if (passedOver.length === 0 && !isMixed) return;
    const findings = [`What blocks was taken from ${describe(chosen)}.`];
    if (isMixed) findings.push(`Only some of the tiles there have ${namesOf(terms)}, yet all of them block.`);
    if (passedOver.length > 0) {
      const more = trial(() => countBeyond(wallsBy(passedOver), blocked));
      findings.push(`${more ?? 'Some'} more cells would block by ${passedOver.map(describe).join(', and ')}.`);
    }
    const layers = passedOver.flatMap((rule) => rule.layers ?? []).slice(0, MOST_NAMED);
    const alsoSuspects = { layer: pathsOf(suspects.layers), collisions: 'all' } as const;
    const proposals: (Proposal | false)[] = [
      passedOver.some((rule) => rule !== suspects) && ['Whatever any rule finds blocks', { collisions: 'all' }],
      passedOver.includes(suspects) && [`Layer ${quoteAll(alsoSuspects.layer)} blocks too`, alsoSuspects],
      terms.length > 0 && byTerms(terms),
      passedOver.some((rule) => rule !== suspects) && byLayers(layers),
    ];
    const suggestions = this.tried(
      proposals.filter((proposal) => proposal !== false),
      blocked,
    );
    yield { code: 'AMBIGUOUS_COLLISIONS', message: findings.join(' '), suggestions };
  }

  /** Whether a layer that blocks as a whole has tiles with the terms and tiles without. */
  private marksOnlySome({ layers = [] }: BlockRule, terms: readonly Term[]): boolean {
    const { tileLayers, library } = this.subject.map;
    const isMarked = matcherOf(terms);
    const blocking = new Set(layers);
    const ids = idsOn(tileLayers.filter(({ layer }) => blocking.has(layer)));
    return new Set(ids.map((id) => isMarked([library.tileOf(id).tile?.marks]))).size > 1;
  }

  private *unusedProperties(chosen: readonly BlockRule[], blocked: Uint8Array): Generator<Warning> {
    const { rulebook, options, wallsBy } = this.subject;
    const isKnown = matcherOf([...chosen, ...rulebook.conventions].flatMap(({ terms = [] }) => terms));
    const terms = this.placedTerms((term) => isSuspect(term) && !isKnown([new Map([term])]));
    if (terms.length === 0 || !trial(() => countBeyond(wallsBy([{ name: 'property', terms }]), blocked))) return;
    const property = [options.property ?? [], terms.map(spell)].flat().join(',');
    const { layer, walkable } = options;
    // Beside anything but other properties, a property needs `collisions=all`.
    const isAlone = options.property !== undefined && !options.collisions;
    const together: RuleOptions = isAlone ? { property } : { layer, walkable, property, collisions: 'all' };
    yield {
      code: 'UNUSED_PROPERTIES',
      message:
        `These properties look like collisions, but what has them was left open: ${namesOf(terms)}. ` +
        'A cell is open or blocked as a whole, and never on one side only.',
      suggestions: this.tried([[`Whatever has ${namesOf(terms)} blocks too`, together]], blocked),
    };
  }

  private byWays(): Proposal[] {
    const { map } = this.subject;
    const way = map.tileLayers.find(({ layer }) => WAY.test(layer.path.at(-1) ?? ''));
    if (way === undefined) return [];
    const ids = idsAlong(map, way);
    if (ids.length > MOST_WAY_TILES) return [];
    return [
      [`Only the kinds of tile along layer ${quoteAll(pathsOf([way.layer]))} are floor`, { walkable: ids.join() }],
    ];
  }

  private suspectLayers(): Layer[] {
    return this.subject.map.layers.filter(({ path }) => path.some(soundsLikeCollision)).slice(0, MOST_NAMED);
  }

  /** The first few terms that pass a test, of all that is on the map and not only in a tileset. */
  private placedTerms(passes: (term: Term) => boolean): Term[] {
    const { map } = this.subject;
    const tiles = this.placedIds.map((id) => map.library.tileOf(id).tile);
    const terms = marksWith(map, tiles).flatMap((marks) => [...marks].filter(passes));
    return [...new Map(terms.map((term) => [spell(term), term])).values()].slice(0, MOST_NAMED);
  }

  /** The proposals that give walls and floor, and a map that is neither `current` nor an earlier one's. */
  private tried(proposals: readonly Proposal[], current?: Uint8Array): Suggestion[] {
    const { rulebook, options, wallsBy } = this.subject;
    const seen = current ? [current] : [];
    const suggestions: Suggestion[] = [];
    for (const [label, { layer, property, walkable, collisions }] of proposals) {
      // No option can name a layer that has no name.
      if (layer?.length === 0 || layer?.includes('')) continue;
      const changes = { layer, property, walkable, collisions };
      const walls = trial(() => wallsBy(rulebook.choose({ ...options, ...changes }) ?? []));
      if (!walls?.includes(0) || !walls.includes(1) || seen.some((one) => Buffer.compare(one, walls) === 0)) continue;
      seen.push(walls);
      if (suggestions.push(suggest(label, changes)) === MOST_SUGGESTIONS) break;
    }
    return suggestions;
  }
}

function isSuspect([name, value]: Term): boolean {
  if (FLOOR_PROPERTY.test(name)) return value === 'false';
  if (/^body.?(type)?$/.test(name)) return value === 'static';
  if (KIND_PROPERTY.test(name)) return soundsLikeCollision(value) && !NOTHING.test(value);
  if (COLLISION_PROPERTIES.includes(name)) return !NOTHING.test(value);
  return soundsLikeCollision(name) && (value === 'true' || soundsLikeCollision(value) || ONE_SIDE.test(value));
}

function countBeyond(walls: Uint8Array, blocked: Uint8Array): number {
  let count = 0;
  for (let cell = 0; cell < walls.length; cell++) count += walls[cell] & ~blocked[cell];
  return count;
}

/** As option `property` takes it. */
function spell([name, value]: Term): string {
  return value === 'true' ? name : `${name}:${value}`;
}

function namesOf(terms: readonly Term[]): string {
  return quoteAll(terms.map(spell));
}

function pathsOf(layers: readonly Layer[]): string[] {
  return [...new Set(layers.map(({ path }) => path.join('/')))];
}

function byTerms(terms: readonly Term[]): Proposal {
  return [`Only what has ${namesOf(terms)} blocks`, { property: terms.map(spell).join(',') }];
}

function byLayers(layers: readonly Layer[]): Proposal {
  return [`Only what is on layer ${quoteAll(pathsOf(layers))} blocks`, { layer: pathsOf(layers) }];
}

function describe({ layers = [], terms = [], heedsShapes, floorProperty }: BlockRule): string {
  const parts = [
    layers.length > 0 && `layer ${quoteAll(pathsOf(layers))}`,
    terms.length > 0 && `property ${namesOf(terms)}`,
    heedsShapes && "the tiles' collision shapes",
    floorProperty && `the lack of a tile that is ${floorProperty}`,
  ];
  return parts.filter(Boolean).join(' and ') || 'option terrain';
}
