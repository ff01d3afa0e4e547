import * as z from 'zod';
import { malformed } from '../reports/malformed.ts';
import { type Contents, emptyContents } from './contents.ts';

interface Directive {
  verb: string;
  words: string[];
  comment: string;
  line: number;
}

const Requirement = z.lazy(() => z.tuple([z.string().min(1), z.string()]));
const VERBS = ['module', 'go', 'toolchain', 'godebug', 'require', 'replace', 'exclude', 'retract', 'tool', 'ignore'];

export function readGoMod(text: string): Contents {
  const all = directives(text);
  const contents = emptyContents(all.find(({ verb }) => verb === 'module')?.words[0]);
  const replacements = new Map(all.filter(({ verb }) => verb === 'replace').map(toReplacement));
  for (const { verb, words, comment, line } of all) {
    if (!VERBS.includes(verb)) contents.opaque.push('a directive that is not known');
    if (verb !== 'require') continue;
    const [name, version] = Requirement.safeParse(words).data ?? fail(line);
    const [target, pinned] = replacements.get(`${name} ${version}`) ?? replacements.get(name) ?? [];
    const indirect = /^indirect(;|$)/.test(comment) || undefined;
    if (target && /^(\.{1,2}([\\/]|$)|\/|[A-Z]:)/.test(target)) contents.local.push(name);
    else
      contents.dependencies.push({
        name,
        version: pinned ?? version,
        source: target === name ? undefined : target,
        indirect,
      });
  }
  return contents;
}

function toReplacement({ words, line }: Directive): [string, string[]] {
  const arrow = words.indexOf('=>');
  if (arrow < 1 || arrow === words.length - 1) fail(line);
  return [words.slice(0, arrow).join(' '), words.slice(arrow + 1)];
}

function directives(text: string): Directive[] {
  const found: Directive[] = [];
  let block: string | undefined;
  for (const [index, row] of text.split('\n').entries()) {
    const [code = '', ...comment] = row.split('//');
    const words = (code.match(/"[^"]*"|[()]|[^\s()]+/g) ?? []).map((word) => word.replaceAll('"', ''));
    if (words.length === 0) continue;
    if (/^(<{7}|={7}|>{7})/.test(code)) fail(index + 1);
    if (words[0] === ')') block = undefined;
    else if (words[1] === '(') block = words[2] === ')' ? undefined : words[0];
    else found.push({ verb: block ?? words.shift() ?? '', words, comment: comment.join('//').trim(), line: index + 1 });
  }
  if (block) throw malformed('The go.mod is cut off');
  return found;
}

function fail(line: number): never {
  throw malformed(`The go.mod is malformed at line ${line}`);
}
