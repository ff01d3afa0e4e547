import { MAKE_ASSIGNMENT, readMakefile, rulesFor } from '../../formats/makefile.ts';
import type { DiffLine } from '../../model/change.ts';
import type { Picker } from './shared-files.ts';

const namesIn = (lines: readonly DiffLine[]): Set<string> =>
  new Set(lines.flatMap(({ text }) => text.match(/(?<=\$[({])[\w.-]+/g) ?? []));

/** The lines of a makefile that bear on the goals: all but the other rules, and the variables that only those use. */
export function makeLinesFor(goals: readonly string[]): Picker {
  return (lines) => {
    const file = readMakefile(lines);
    const used = rulesFor([file], goals).rules.flatMap((rule) => rule.lines);
    const [needed, inRules] = [
      namesIn([...used, ...file.otherLines]),
      namesIn(file.rules.flatMap((rule) => rule.lines)),
    ];
    const shared = file.otherLines.filter(({ text }) => {
      const name = MAKE_ASSIGNMENT.exec(text)?.[1] ?? '';
      return needed.has(name) || !inRules.has(name) || /^\s*export\b|^(?:SHELL|MAKEFLAGS)\b/.test(text);
    });
    return [...shared, ...used];
  };
}
