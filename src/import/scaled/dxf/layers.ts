import { invalid, unreadable } from '../../../base/refusal.js';
import { MOST_SUGGESTIONS, type Suggestion } from '../../../base/suggestion.js';
import { quote } from '../../../contract/quote.js';
import type { Warning } from '../../../grid/grid-map.js';
import { Box } from '../../box.js';
import { namesOf, plain } from '../../names.js';
import { suggest, together } from '../../suggestions.js';
import { quoteAll } from '../../wording.js';
import { soundsLikeBarriers, soundsLikeClutter, soundsLikeWalls } from '../layer-names.js';
import { extremesOf, pointsOf } from './curves.js';
import type { DxfDocument } from './document.js';

/** What a layer with `wall` in its name may hold that stands under, over or in no one's way. */
const NO_OBSTACLE = /stem|found|foot|below|above|over(head)?\b|head|demo|abbruch|cent(er|re)|cntr|iden|patt|wallpaper/i;

/** Kinds of entity that draw no obstacle. */
const ANNOTATION = /^(POINT|ATTDEF|SEQEND|.*DIMENSION|.*LEADER|TOLERANCE|VIEWPORT|XLINE|RAY|WIPEOUT)$/;

interface Layer {
  readonly name: string;
  /** Round its lines. */
  readonly box: Box;
  /** The kinds of its entities that are not read, and the blocks that are in other files. */
  readonly unread: Set<string>;
}

/** The layers of a drawing that have anything on them, and which of them are its walls. */
export class Layers {
  private readonly all = new Map<string, Layer>();
  /** The same by their names as written, since each copy of a block looks up every layer that it lies in. */
  private readonly bySpelling = new Map<string, Layer>();
  private readonly drawn: readonly Layer[];
  private readonly chosen: ReadonlySet<Layer>;

  /** `rescalingOf` gives the cure for the units, if walls of that size would put them in doubt. */
  constructor(
    document: DxfDocument,
    private readonly asked: readonly string[] | undefined,
    private readonly rescalingOf: (walls: Box) => Suggestion | undefined,
  ) {
    for (const { entity, matrix, layers: names } of document.shown()) {
      const { type, paths, caption, reference } = entity;
      const layers = names.map((name) => this.layerOf(name));
      const box = Box.round((paths ?? []).flatMap((path) => pointsOf(path, matrix, extremesOf)));
      const isUnread = !paths && !caption && !ANNOTATION.test(type);
      for (const layer of layers) {
        layer.box.join(box);
        if (isUnread) layer.unread.add(reference ? `block ${reference.block}` : type);
      }
    }
    this.drawn = [...this.all.values()].filter(({ box }) => !box.isEmpty);
    this.chosen = new Set(this.choose());
  }

  /** Round the walls. */
  get box(): Box {
    return boxOf([...this.chosen]);
  }

  get names(): string {
    return namesOf([...this.chosen]);
  }

  areWalls(names: readonly string[]): boolean {
    return names.some((name) => this.chosen.has(this.layerOf(name)));
  }

  *warnings(): Generator<Warning> {
    const chosen = [...this.chosen];
    const likeliest = new Set(this.likeliest());
    const doubtful = this.drawn.filter((layer) => likeliest.has(layer) !== this.chosen.has(layer));
    if (this.asked === undefined && likeliest.size > 0 && doubtful.length > 0) {
      yield {
        code: 'AMBIGUOUS_LAYERS',
        message: `The walls were taken from layer ${this.names}, which may be wrong about ${namesOf(doubtful)}.`,
        suggestions: [asWalls([...likeliest])],
      };
    }
    const unread = chosen.flatMap((layer) => [...layer.unread]);
    if (unread.length === 0) return;
    const message = `The walls' layers also have ${quoteAll(unread)}, which were not read. Explode or bind them in CAD.`;
    yield { code: 'SKIPPED_PARTS', message };
  }

  /** The likeliest first. */
  private suggestions(): Suggestion[] {
    const reach = ({ box }: Layer): number => box.width + box.height;
    const rank = (layer: Layer): number => Number(soundsLikeWalls(layer.name)) - Number(soundsLikeClutter(layer.name));
    const singles = this.drawn.toSorted((one, other) => rank(other) - rank(one) || reach(other) - reach(one));
    const [best, ...rest] = singles.slice(0, MOST_SUGGESTIONS).map((layer) => [layer]);
    const uncluttered = this.drawn.filter(({ name }) => !soundsLikeClutter(name));
    return [this.likeliest(), best ?? [], uncluttered, ...rest]
      .filter(({ length }) => length > 0)
      .flatMap((layers, index) => {
        const rescaling = index === 0 && this.rescalingOf(boxOf(layers));
        return [...(rescaling ? [together([asWalls(layers), rescaling])] : []), asWalls(layers)];
      });
  }

  /** The walls by their names, with the windows and columns. */
  private likeliest(): Layer[] {
    // A layer of another drawing that was bound into this one has that drawing's name before its own.
    const ownName = ({ name }: Layer): string => name.split(/\$\d+\$|\|/).at(-1) as string;
    const standing = this.drawn.filter((layer) => !NO_OBSTACLE.test(ownName(layer)));
    const walls = standing.filter((layer) => soundsLikeWalls(ownName(layer)));
    return walls.length > 0
      ? [...new Set([...walls, ...standing.filter((layer) => soundsLikeBarriers(ownName(layer)))])]
      : [];
  }

  private choose(): Layer[] {
    const { asked, all, drawn } = this;
    const listing = `Its layers with lines are ${namesOf(drawn)}.`;
    const unknown = asked?.find((name) => !all.has(plain(name)));
    if (unknown !== undefined) {
      throw invalid(`Option layer names ${quote(unknown)}, on which the DXF has nothing. ${listing}`).suggesting(
        ...this.suggestions(),
      );
    }
    const chosen =
      asked?.map((name) => this.layerOf(name)) ?? [...all.values()].filter(({ name }) => /wall/i.test(name));
    if (chosen.some(({ box }) => !box.isEmpty)) return chosen;
    const unread = chosen.flatMap((layer) => [...layer.unread]);
    const cause = chosen.length > 0 ? `no lines on layer ${namesOf(chosen)}` : 'no layer with "wall" in its name';
    const cure = unread.length > 0 ? `Explode or bind its ${quoteAll(unread)} in CAD, or name` : 'Name';
    throw unreadable(`The DXF has ${cause}. ${listing} ${cure} those of the walls with layer=NAME.`).suggesting(
      ...this.suggestions(),
    );
  }

  private layerOf(name: string): Layer {
    let layer = this.bySpelling.get(name);
    if (layer === undefined) {
      layer = this.all.get(plain(name)) ?? { name, box: new Box(), unread: new Set() };
      this.all.set(plain(name), layer);
      this.bySpelling.set(name, layer);
    }
    return layer;
  }
}

function boxOf(layers: readonly Layer[]): Box {
  return Box.round(layers.flatMap(({ box }) => (box.isEmpty ? [] : box.corners)));
}

function asWalls(layers: readonly Layer[]): Suggestion {
  return suggest(`The walls are layer ${namesOf(layers)}`, { layer: layers.map(({ name }) => name) });
}
