import type { DiffLine } from '../model/change.ts';

interface MakeRule {
  targets: string[];
  needs: string[];
  recipe: string[];
  lines: DiffLine[];
}

export interface Makefile {
  rules: MakeRule[];
  variables: Map<string, string[]>;
  includes: string[];
  /** Assignments, conditions, `define` blocks and the like. */
  otherLines: DiffLine[];
}

export const MAKE_ASSIGNMENT = /^\s*(?:(?:export|override)\s+)?([\w.-]+)\s*[:?+!]{0,3}=\s*(.*)/;

const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

export function readMakefile(lines: readonly DiffLine[]): Makefile {
  const file: Makefile = { rules: [], variables: new Map(), includes: [], otherLines: [] };
  let rule: MakeRule | undefined;
  let defining: string[] | undefined;
  for (const own of continued(lines)) {
    const text = own.map((line) => line.text.trimEnd().replace(/\\$/, '')).join(' ');
    if (/^\s*(?:#|$)/.test(text)) continue;
    if (rule && text.startsWith('\t')) {
      rule.recipe.push(text.replace(/^[\s@+-]+/, ''));
      for (const line of own) rule.lines.push(line);
      continue;
    }
    const [, name, value = ''] = MAKE_ASSIGNMENT.exec(text) ?? [];
    const [, defined] = /^define\s+([\w.-]+)/.exec(text) ?? [];
    const [, included] = /^\s*[-s]?include\s(.*)/.exec(text) ?? [];
    const [, targets, needs = '', inline] = /^(?!\s*(?:if|else\b))([^:#=]+)::?([^;#]*)(?:;(.*))?/.exec(text) ?? [];
    if (defining) {
      if (/^endef\b/.test(text)) defining = undefined;
      else defining.push(text.replace(/^[\s@+-]+/, ''));
    } else if (defined) {
      defining = [];
      file.variables.set(defined, defining);
    } else if (name) file.variables.set(name, [...(file.variables.get(name) ?? []).slice(-8), value]);
    else if (included) file.includes.push(included);
    else if (targets) {
      rule = { targets: wordsOf(targets), needs: wordsOf(needs), recipe: inline ? [inline] : [], lines: own };
      file.rules.push(rule);
      continue;
    }
    for (const line of own) file.otherLines.push(line);
  }
  return file;
}

function continued(lines: readonly DiffLine[]): DiffLine[][] {
  const groups: DiffLine[][] = [];
  for (const line of lines) {
    const last = groups.at(-1);
    if (last?.at(-1)?.text.trimEnd().endsWith('\\')) last.push(line);
    else groups.push([line]);
  }
  return groups;
}

/** The rules that making the goals may use. An empty goal is the default one. */
export function rulesFor(files: readonly Makefile[], goals: readonly string[]): { rules: MakeRule[]; names: string[] } {
  const all = files.flatMap(({ rules }) => rules).filter(({ targets }) => targets[0] !== '.PHONY');
  const valuesOf = (name: string): string[] => files.flatMap(({ variables }) => variables.get(name) ?? []);
  const first = all.find(({ targets }) => !/^\.|%/.test(targets[0] ?? '.'))?.targets[0];
  const names = new Set(goals);
  if (names.has('')) names.add(valuesOf('.DEFAULT_GOAL').at(-1)?.trim() ?? first ?? '');
  // Special targets such as .IGNORE bear on every rule, and a computed target may be any.
  const rules = new Set(all.filter(({ targets }) => targets.some((target) => /^\.[A-Z_]+$|[%$]/.test(target))));
  const byTarget = new Map<string, MakeRule[]>();
  for (const rule of all)
    for (const target of rule.targets) byTarget.set(target, [...(byTarget.get(target) ?? []), rule]);
  for (const name of names) {
    const isUnknown = name.includes('*');
    for (const rule of isUnknown ? all : (byTarget.get(name) ?? [])) {
      rules.add(rule);
      const called = rule.recipe.flatMap((line) => /(?:\$[({]MAKE[)}]|\bmake)\s(.*)/.exec(line)?.[1] ?? []);
      for (const need of [...rule.needs, ...called.flatMap(wordsOf)]) names.add(need);
    }
    for (const word of valuesOf(/^\$[({]([\w.-]+)/.exec(name)?.[1] ?? '').flatMap(wordsOf)) names.add(word);
  }
  return { rules: [...rules], names: [...names] };
}
