import { type ParserOptions, parseXml, XmlElement } from '@rgrove/parse-xml';
import type { Limits } from '../base/limits.js';
import { Refusal, unreadable } from '../base/refusal.js';
import { ensureFewNodes } from './footprint.js';
import { causeOf } from './wording.js';

/** What `read` makes of a document's root. `subject` opens a sentence: "The Tiled map". No entity is ever fetched. */
export function readXml<Result>(
  text: string,
  subject: string,
  limits: Limits,
  read: (root: XmlElement) => Result,
  options?: ParserOptions,
): Result {
  ensureFewNodes(text, /<(?!\/)|["']\s/g, subject, limits);
  try {
    // XML allows nothing before its declaration, but editors and mail add blank lines there.
    return read(parseXml(text.replace(/^(\s+)(<\?xml[^>]*>)/, '$2$1'), options).root as XmlElement);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = error instanceof RangeError ? 'it is nested too deeply' : causeOf(error);
    throw unreadable(`${subject} is not valid XML: ${cause}. Mend it, or send the whole file.`);
  }
}

export function childrenOf(element: XmlElement): XmlElement[] {
  return element.children.filter((child) => child instanceof XmlElement);
}
