import type * as z from 'zod';
import { messageOf, PermitError } from '../model/errors.ts';
import type { JsonPointer, Parsed } from './parsed.ts';

/** A fault is named by its line. The engine's excerpt of the file is left out, since it may hold a secret. */
export function parseJsonFile(path: string, text: string, next = 'Fix the syntax.'): Parsed {
  try {
    return { root: JSON.parse(text), linesOf: (pointers) => linesOf(text, pointers) };
  } catch (error) {
    const message = messageOf(error);
    const line = text.slice(0, faultOffset(text, message)).split('\n').length;
    const why = message.replace(/(, (\.{3})?"| in JSON| at position)[\s\S]*/, '');
    throw new PermitError('UNREADABLE', `${path}:${line}: not valid JSON (${why}). ${next}`);
  }
}

/** A value of the wrong shape is named by its line too. `next` says what to do about either. */
export function parseJsonFileAs<T>(schema: z.ZodType<T>, path: string, text: string, next: string): T {
  const parsed = parseJsonFile(path, text, next);
  const result = schema.safeParse(parsed.root);
  if (result.success) return result.data;
  const pointer = result.error.issues[0]?.path.map(String) ?? [];
  const place = `${path}:${parsed.linesOf([pointer])[0]}`;
  const what = pointer.length > 0 ? `${pointer.join('.')} is missing or of the wrong type` : 'not a JSON object';
  throw new PermitError('UNREADABLE', `${place}: ${what}. ${next}`);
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
