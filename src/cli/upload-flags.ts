import { type Command, InvalidArgumentError, Option } from 'commander';
import { Refusal } from '../base/refusal.js';
import { UploadOptionsSchema } from '../contract/upload-options.js';
import { parseOptions } from '../import/options.js';

/** What was given for each upload option. */
export type UploadFlags = Partial<Record<keyof typeof UploadOptionsSchema.properties, string[]>>;

/** By option: one more value, which the command takes for itself, and the words for it. */
type Extras = Readonly<Record<string, readonly [value: string, help: string]>>;

/** Adds each upload option as a flag, spelt both as `--cell-size` and as `--cellSize`. */
export function withUploadFlags(command: Command, extras: Extras = {}): Command {
  for (const [name, schema] of Object.entries(UploadOptionsSchema.properties)) {
    const spellings = [...new Set([name, dashed(name)])].map((spelling) => `--${spelling}`).join(', ');
    const choices = schema.enum ? ` One of ${schema.enum.join(', ')}.` : '';
    const collect = (value: string, earlier: string[] = []): string[] => {
      const values = [...earlier, value];
      if (value !== extras[name]?.[0]) asUsage(() => parseOptions(values.map((text) => [name, text])));
      return values;
    };
    const option = new Option(
      `${spellings} <value>`,
      `${schema.description}${choices}${extras[name]?.[1] ?? ''}`.replaceAll('`', ''),
    );
    command.addOption(option.argParser(collect).helpGroup('Upload options, which win over an .options file:'));
  }
  return command;
}

/** A query string as flags to paste into a POSIX shell, or undefined if a value cannot be shown. */
export function asFlags(query: string): string | undefined {
  const pairs = [...new URLSearchParams(query)];
  if (pairs.some(([, value]) => /\p{C}/u.test(value))) return undefined;
  const quoted = (value: string): string =>
    /^[\w.,:/-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;
  return pairs.map(([name, value]) => `--${dashed(name)} ${quoted(value)}`).join(' ') || 'no upload options';
}

function dashed(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** A value that the API would refuse is bad usage here. */
export function asUsage<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal ? new InvalidArgumentError(error.message) : error;
  }
}
