import { messageOf, PermitError } from '../../../core/model/errors.ts';
import type { JsonPointer, Parsed } from './parsed.ts';

export function parseContractJson(path: string, text: string): Parsed {
  try {
    return { root: JSON.parse(text), linesOf: (pointers) => linesOf(text, pointers) };
  } catch (cause) {
    const message = messageOf(cause);
    const line = text.slice(0, faultOffset(text, message)).split('\n').length;
    const why = message.replace(/(,| in JSON| at position) [\s\S]*/, '');
    throw new PermitError('UNREADABLE', `${path}:${line}: not valid JSON (${why}). Fix the syntax.`, { cause });
  }
}

/** V8 gives either an offset or the ten characters on each side of the fault. */
function faultOffset(text: string, message: string): number {
  const position = /at position (\d+)/.exec(message);
  if (position) return Number(position[1]);
  const [, token = '', cut, excerpt] = /token '(.)', (\.{3})?"(.*)"(?:\.{3})? is not valid/s.exec(message) ?? [];
  if (excerpt === undefined) return text.trimEnd().length;
  return cut ? text.indexOf(excerpt) + 10 : excerpt.indexOf(token);
}

interface Wanted {
  line?: number;
  below: Map<string, Wanted>;
}

/** `JSON.parse` keeps no positions, and a parser that does is many times slower. So the valid text is scanned once. */
function linesOf(text: string, pointers: readonly JsonPointer[]): number[] {
  const top: Wanted = { line: 1, below: new Map() };
  const trails = pointers.map((pointer) => {
    let parent = top;
    return pointer.map((key) => {
      const wanted: Wanted = parent.below.get(key) ?? { below: new Map() };
      parent.below.set(key, wanted);
      parent = wanted;
      return wanted;
    });
  });
  scan(text, top);
  return trails.map((trail) => trail.findLast((wanted) => wanted.line)?.line ?? 1);
}

function scan(text: string, top: Wanted): void {
  const open: { wanted: Wanted | undefined; isList: boolean; index: number }[] = [];
  let current: Wanted | undefined = top;
  let startsMember = false;
  let line = 1;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 32) {
      if (code === 10) line++;
      continue;
    }
    const character = text[at];
    const end = character === '"' ? stringEnd(text, at) : at;
    if (startsMember && character !== '}' && character !== ']') {
      const parent = open.at(-1);
      current = parent?.wanted?.below.get(parent.isList ? String(parent.index++) : JSON.parse(text.slice(at, end + 1)));
      if (current) current.line = line;
    }
    startsMember = character === ',' || character === '{' || character === '[';
    if (character === '{' || character === '[') open.push({ wanted: current, isList: character === '[', index: 0 });
    else if (character === '}' || character === ']') open.pop();
    at = end;
  }
}

function stringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); ; end = text.indexOf('"', end + 1)) {
    let slashes = 0;
    while (text[end - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return end;
  }
}
