import type { Dependency } from '../../model/manifest.ts';
import { addChecksums } from './checksums.ts';
import { type Contents, emptyContents } from './contents.ts';
import { manifestKind } from './names.ts';
import { addRequirement } from './python-requirement.ts';
import { sourceOf } from './source.ts';

const OPTION = /^(--[a-z-]+|-[a-z])[\s=]*(.*)/;
/** In a `# via` note, pip-compile and uv name an input file as `-r requirements.in` or `shop (pyproject.toml)`. */
const INPUT_FILE = /(^|\s)-r\s|\(.+\)/;

export function readRequirements(text: string, path: string): Contents {
  const contents = emptyContents();
  const notes = new Map<Dependency, string[]>();
  let latest: string[] = [];
  let index: string | undefined;

  for (const line of logicalLines(text)) {
    const [, code = '', comment] = /^(.*?)(?:(?:^|\s)#(.*))?$/s.exec(line) ?? [];
    const [, option, quoted = ''] = OPTION.exec(code.trim()) ?? [];
    const value = quoted.replace(/^["']|["']$/g, '');
    // A note is indented under its requirement, or shares its line.
    if (code.trim() !== '' || !/^\s/.test(line)) latest = [];
    if (option === '-r' || option === '--requirement') addInclude(contents, value, path);
    else if (option === '-i' || option === '--index-url') index = sourceOf(value);
    else if (option === '-e' || option === '--editable' || (!option && code.trim() !== '')) {
      const dependency = addRequirement(contents, (option ? value : code).replace(/\s--[a-z].*/s, ''));
      if (dependency) {
        notes.set(dependency, latest);
        for (const [, hash] of code.matchAll(/\s--hash[=\s]+(\S+)/g))
          addChecksums(contents, { name: dependency.name, version: dependency.version }, hash);
      }
    }
    if (comment) latest.push(comment.trim());
  }

  // A constraint installs nothing by itself.
  const constraints = /constraints[^/]*$/i.test(path);
  for (const [dependency, lines] of notes) {
    const note = lines.join(' ');
    if (constraints || (/^via\s/.test(note) && !INPUT_FILE.test(note))) dependency.indirect = true;
    dependency.source ??= index;
  }
  return contents;
}

function logicalLines(text: string): string[] {
  // As in pip, a backslash does not continue a comment.
  return text
    .replace(/^([ \t]*#.*)\\$/gm, '$1')
    .replace(/\\\n/g, '')
    .split('\n');
}

/** An included file with a known name is read in its own right when it changes. */
function addInclude(contents: Contents, target: string, from: string): void {
  const remote = target.includes('://');
  const path = `${from.slice(0, from.lastIndexOf('/') + 1)}${target}`;
  if (remote || !manifestKind(path)) contents.opaque.push(`the included file ${remote ? sourceOf(target) : target}`);
}
