import { quote } from '../../contract/quote.js';
import { baseNameOf } from '../companions.js';
import { ID_MASK } from './chunks.js';
import { type Fields, Part, type Properties } from './part.js';
import type { Library } from './tilesets.js';

/** What an object can take from its template, besides a tile and properties. */
const SHAPE_FIELDS = ['width', 'height', 'rotation', 'point', 'ellipse', 'polygon', 'polyline'];

interface Template {
  readonly fields: Fields;
  readonly properties: Properties;
}

/** An object with what its template gives it. */
export interface Instance {
  readonly object: Part;
  readonly properties: Pick<Properties, 'get'>;
}

/** The templates of a map's objects. Each is read once, and an object costs the same however large its template is. */
export class Templates {
  private readonly byPath = new Map<string, Template | undefined>();
  private readonly byFile = new Map<Part, Template>();

  constructor(private readonly library: Library) {}

  /** The paths that were asked for, and did not come with the map. */
  get missing(): string[] {
    return [...this.byPath.keys()].filter((path) => this.byPath.get(path) === undefined);
  }

  /** Undefined where the object has no template, or its template did not come with the map. */
  of(object: Part): Template | undefined {
    if (!object.has('template')) return undefined;
    const path = object.text('template');
    if (!this.byPath.has(path)) this.byPath.set(path, this.open(path));
    return this.byPath.get(path);
  }

  /** Undefined where the object's template did not come with the map. */
  instanceOf(object: Part): Instance | undefined {
    const own = object.properties();
    if (!object.has('template')) return { object, properties: own };
    const template = this.of(object);
    return (
      template && {
        object: new Part({ ...template.fields, ...object.fields }, object.label),
        properties: { get: (name) => own.get(name) ?? template.properties.get(name) },
      }
    );
  }

  private open(path: string): Template | undefined {
    const file = this.library.open(path, 'template');
    if (file && !this.byFile.has(file)) this.byFile.set(file, this.read(file));
    return file && this.byFile.get(file);
  }

  private read(file: Part): Template {
    const object = new Part(file.fields.object, file.label);
    const shape = Object.fromEntries(SHAPE_FIELDS.map((name) => [name, object.fields[name]]));
    return { fields: { ...shape, gid: this.tileOf(object, file) }, properties: object.properties() };
  }

  /** A template numbers its tile by its own tileset, not by the map's. */
  private tileOf(object: Part, file: Part): number | undefined {
    if (!object.has('gid')) return undefined;
    const own = new Part(file.fields.tileset, file.label);
    const name = baseNameOf(own.text('source'));
    const tileset = this.library.tilesets.find(({ source }) => baseNameOf(source) === name);
    if (tileset === undefined) throw file.fault(`uses tileset ${quote(name)}, and the map does not`);
    return tileset.firstId + (object.whole('gid', 0) & ID_MASK) - own.whole('firstgid', 1);
  }
}
