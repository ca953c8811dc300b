/** Reads one kind of value from a setting's text. It gives `undefined` for text that is not what it `expects`. */
export interface ValueReader<Value> {
  readonly expects: string;
  read(text: string): Value | undefined;
}

export function wholeNumber(least: number, most: number): ValueReader<number> {
  return {
    expects: `a whole number from ${least} to ${most}`,
    read: (text) => (/^\d+$/.test(text) && +text >= least && +text <= most ? +text : undefined),
  };
}

export function oneOf<Word extends string>(words: readonly Word[]): ValueReader<Word> {
  return { expects: `one of ${words.join(', ')}`, read: (text) => words.find((word) => word === text.toLowerCase()) };
}

function listOf(expects: string, readItem: (item: string) => string | undefined): ValueReader<readonly string[]> {
  return {
    expects: `a comma-separated list of ${expects}`,
    read(text) {
      const items = text
        .split(',')
        .map((item) => item.trim())
        .filter((item) => item !== '')
        .map(readItem);
      return items.length > 0 && items.every((item) => item !== undefined) ? items : undefined;
    },
  };
}

export const anyText: ValueReader<string> = { expects: 'text', read: (text) => text };

export const yesOrNo: ValueReader<boolean> = {
  expects: 'true or false',
  read(text) {
    if (/^(true|1|yes|on)$/i.test(text)) return true;
    return /^(false|0|no|off)$/i.test(text) ? false : undefined;
  },
};

export const postgresUrl: ValueReader<string> = {
  expects: 'a URL such as postgres://user:password@host:5432/database',
  read: (text) => (/^postgres(ql)?:\/\//.test(text) ? text : undefined),
};

export const keys = listOf('keys, each of visible ASCII characters', (key) => (/^[!-~]+$/.test(key) ? key : undefined));

export const origins = listOf('origins such as https://app.example.com, or *', (item) => {
  if (item === '*') return item;
  const url = URL.canParse(item) ? new URL(item) : undefined;
  return url?.href === `${url?.origin}/` ? url.origin : undefined;
});
