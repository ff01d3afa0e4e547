import { Properties } from 'properties-file/parser';
import { messageOf } from '../../../core/model/errors.ts';
import { type Entries, MalformedCatalog, plainMessage } from './catalog.ts';

export function readProperties(text: string): Entries {
  // Java refuses the whole file for one such escape.
  const isMalformed = (line: string): boolean =>
    /^(?!\s*[#!])(?:[^\\]|\\[^u]|\\u[\da-fA-F]{4})*\\u(?![\da-fA-F]{4})/.test(line);
  const index = text.split('\n').findIndex(isMalformed);
  if (index >= 0) throw new MalformedCatalog('Invalid .properties: \\u needs four hexadecimal digits', index + 1);
  try {
    const nodes = new Properties(text).getProperties();
    return { messages: nodes.map((node) => plainMessage(node.key, node.value, node.startingLineNumber)) };
  } catch (error) {
    throw new MalformedCatalog(`Invalid .properties: ${messageOf(error)}`, 1);
  }
}
