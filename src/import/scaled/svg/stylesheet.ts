import type { XmlElement } from '@rgrove/parse-xml';

/** A property and its value, and whether it is `!important`. */
export type Declaration = readonly [name: string, value: string, isImportant: boolean];

/** An element, and those round it. */
export interface Lineage {
  readonly tag: string;
  readonly attributes: XmlElement['attributes'];
  readonly classes: ReadonlySet<string>;
  readonly parent?: Lineage;
}

/** A step of a selector, such as `rect.room[data-floor="1"]`. */
interface Compound {
  readonly tests: ((element: Lineage) => boolean)[];
  /** It follows `>`. */
  readonly isChild: boolean;
}

interface Rule {
  readonly compounds: readonly Compound[];
  readonly specificity: number;
  readonly order: number;
  readonly declarations: readonly Declaration[];
}

const TOKEN = /\s*>\s*|\s+|\*|:root|[.#]?(?:[-\w\P{ASCII}]|\\.)+|\[([-\w:]+)(?:([~^$*]?)=["']?([^"'\]]*)["']?)?\]/uy;

const COMPARISONS: Record<string, (value: string, wanted: string) => boolean> = {
  '': (value, wanted) => value === wanted,
  '~': (value, wanted) => value.split(/\s+/).includes(wanted),
  '^': (value, wanted) => value.startsWith(wanted),
  $: (value, wanted) => value.endsWith(wanted),
  '*': (value, wanted) => value.includes(wanted),
};

const WEIGHTS = { id: 2 ** 20, class: 2 ** 10, tag: 1 };
const LONGEST_SELECTOR = 1024;
/** Of the declarations in a block, and of the selectors before it. */
const LONGEST_LIST = 2 ** 16;
/** What is kept costs more steps than what is only looked at. */
const STEPS_TO_KEEP = 8;

/** The CSS that drawing programs write: selectors by tag, class, id, attribute and ancestry. At-rules are passed by. */
export class Stylesheet {
  /** Selectors of other kinds, but for those that wait for the pointer. */
  readonly skipped: string[] = [];
  /** By a tag, `.class` or `#id` that their elements must have, or else `*`. */
  private readonly rules = new Map<string, Rule[]>();

  /** `spend` hears of all work whose amount the file's size does not bound. */
  constructor(
    css: string,
    private readonly spend: (steps: number) => void,
  ) {
    const bare = withoutComments(css);
    let [depth, start, order, prelude] = [0, 0, 0, ''];
    for (const { 0: mark, index } of bare.matchAll(/[{};]/g)) {
      if (depth === 0 && mark === '{') prelude = bare.slice(start, index).trim();
      if (depth === 1 && mark === '}' && !prelude.startsWith('@')) {
        const declarations = declarationsIn(bare.slice(start, index));
        spend(STEPS_TO_KEEP * declarations.length);
        for (const selector of prelude.split(',', LONGEST_LIST)) this.add(selector.trim(), order++, declarations);
      }
      const wasOutside = depth === 0;
      depth = Math.max(depth + Number(mark === '{') - Number(mark === '}'), 0);
      if (wasOutside || depth === 0) start = index + 1;
    }
  }

  /** Those of the stylesheet and of the element's own `style`. The later win. */
  declarationsOf(element: Lineage): Declaration[] {
    const { tag, classes, attributes } = element;
    const keys = ['*', tag, `#${attributes.id}`, ...[...classes].map((name) => `.${name}`)];
    const rules = keys
      .flatMap((key) => this.rules.get(key) ?? [])
      .filter(({ compounds }) => this.matches(compounds, compounds.length - 1, element))
      .sort((one, other) => one.specificity - other.specificity || one.order - other.order);
    for (const { declarations } of rules) this.spend(declarations.length);
    const all = [
      ...rules.flatMap(({ declarations }) => declarations),
      ...declarationsIn(withoutComments(attributes.style ?? '')),
    ];
    return all.sort((one, other) => Number(one[2]) - Number(other[2]));
  }

  private matches(compounds: readonly Compound[], last: number, element: Lineage): boolean {
    const { tests, isChild } = compounds[last];
    this.spend(1 + tests.length);
    if (!tests.every((test) => test(element))) return false;
    if (last === 0) return true;
    for (let outer = element.parent; outer; outer = isChild ? undefined : outer.parent) {
      if (this.matches(compounds, last - 1, outer)) return true;
    }
    return false;
  }

  private add(selector: string, order: number, declarations: readonly Declaration[]): void {
    this.spend(STEPS_TO_KEEP * (1 + selector.length));
    const compounds: Compound[] = [{ tests: [], isChild: false }];
    let [key, specificity] = ['*', 0];
    for (TOKEN.lastIndex = 0; TOKEN.lastIndex < selector.length; ) {
      const [token, attribute, operator, wanted] = (selector.length <= LONGEST_SELECTOR && TOKEN.exec(selector)) || [];
      if (token === undefined) {
        if (!/:(hover|active|focus|target|visited)|::/.test(selector)) this.skipped.push(selector);
        return;
      }
      const { tests } = compounds.at(-1) as Compound;
      const name = token.replace(/^[.#]|\\(?=.)/g, '');
      if (/^[\s>]/.test(token)) {
        compounds.push({ tests: [], isChild: token.includes('>') });
        key = '*';
      } else if (attribute !== undefined) {
        tests.push(({ attributes: { [attribute]: value } }) => {
          this.spend((value?.length ?? 0) / 16);
          return value !== undefined && (wanted === undefined || COMPARISONS[operator](value, wanted));
        });
        specificity += WEIGHTS.class;
      } else if (token === ':root') {
        tests.push(({ parent }) => parent === undefined);
        specificity += WEIGHTS.class;
      } else if (token !== '*') {
        const kind = token[0] === '#' ? 'id' : token[0] === '.' ? 'class' : 'tag';
        tests.push(({ tag, classes, attributes }) =>
          kind === 'class' ? classes.has(name) : name === (kind === 'id' ? attributes.id : tag),
        );
        key = kind === 'tag' ? name : token[0] + name;
        specificity += WEIGHTS[kind];
      }
    }
    if (selector === '') return;
    if (!this.rules.has(key)) this.rules.set(key, []);
    this.rules.get(key)?.push({ compounds, specificity, order, declarations });
  }
}

function declarationsIn(block: string): Declaration[] {
  return block.split(';', LONGEST_LIST).flatMap((declaration) => {
    const colon = declaration.indexOf(':');
    const name = declaration.slice(0, colon).trim();
    const [value, flag = ''] = declaration.slice(colon + 1).split('!', 2);
    return colon < 0
      ? []
      : [[name.startsWith('--') ? name : name.toLowerCase(), value.trim(), /important/i.test(flag)] as const];
  });
}

function withoutComments(css: string): string {
  return css.replace(/\/\*.*?(\*\/|$)/gs, '');
}
