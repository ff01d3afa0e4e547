import { COMPUTED, type Contents, emptyContents } from './contents.ts';
import { addRequirement, pythonName, requirementNames } from './python-requirement.ts';
import { allTokens, isToken, scriptTokens, splitTokens, statementsOf, type Token } from './script.ts';

const GROUPS = ['install_requires', 'tests_require', 'extras_require'];
const MAX_VARIABLES = 50;

/** A setup.py is a program. Literals and the variables that hold them are read, and all else is computed. */
export function readSetupPy(text: string): Contents {
  const tokens = scriptTokens(text, 'python');
  const all = allTokens(tokens);
  const calls = all.filter((token, at) => isToken(token, '(') && /(^|\.)setup$/.test(all[at - 1]?.text ?? ''));
  const contents = emptyContents();
  const values = new Values(tokens);
  let isWhole = calls.length > 0;

  for (const [key, equals, ...value] of calls.flatMap(({ inner }) => splitTokens(inner, ','))) {
    if (key?.kind !== 'word' || !isToken(equals, '=')) isWhole = false;
    else if (key.text === 'name') {
      const [name] = new Values(tokens).strings(value);
      contents.self = name && pythonName(name);
    } else if (key.text === 'setup_requires') contents.build.push(...requirementNames(values.strings(value)));
    else if (key.text === 'dependency_links' && values.strings(value).length > 0) isWhole = false;
    else if (GROUPS.includes(key.text)) {
      const lines = values.strings(value).flatMap((entry) => entry.split(/\n|\\n/));
      for (const line of lines.map((entry) => entry.replace(/(^|\s)#.*/, '').trim())) {
        if (/[{%]/.test(line)) isWhole = false;
        else if (line) addRequirement(contents, line);
      }
    }
  }
  if (!isWhole || !values.areCertain(all)) contents.opaque.push(COMPUTED);
  return contents;
}

/** Finds the strings in an expression, and remembers whether there may be more. */
class Values {
  private readonly assigned = new Map<string, { name: Token; value: Token[] }>();
  private readonly followed = new Set<string>();
  private readonly seen = new Set<Token>();
  private isLiteral = true;

  constructor(tokens: Token[]) {
    for (const [name, ...rest] of statementsOf(tokens)) {
      const equals = rest.findIndex((token) => isToken(token, '='));
      if (name?.kind === 'word' && equals !== -1 && isToken(rest[0], '=', ':') && !this.assigned.has(name.text))
        this.assigned.set(name.text, { name, value: rest.slice(equals + 1) });
    }
  }

  strings(expression: Token[]): string[] {
    return splitTokens(expression, '+').flatMap((term) => {
      if (term.every(({ kind }) => kind === 'string')) {
        // A sum of strings is one string, which its parts do not name.
        return term.length === expression.length ? [term.map(({ text }) => text).join('')] : this.unknown();
      }
      const [only, more] = isToken(term[0], '*', '**') ? term.slice(1) : term;
      if (!only || more) return this.unknown();
      if (only.kind === 'word') return this.variable(only);
      return splitTokens(only.inner, ',').flatMap((item) => {
        const colon = item.findIndex((token) => isToken(token, ':'));
        return this.strings(item.slice(colon + 1));
      });
    });
  }

  /** A variable that is named anywhere else may be changed there, as by `append`. */
  areCertain(all: Token[]): boolean {
    const keywords = new Set(all.flatMap(({ inner }) => inner.filter((_, at) => isToken(inner[at + 1], '='))));
    const isOtherUse = (token: Token): boolean =>
      token.kind === 'word' &&
      this.followed.has(token.text.replace(/\..*/, '')) &&
      !this.seen.has(token) &&
      !keywords.has(token);
    return this.isLiteral && !all.some(isOtherUse);
  }

  private variable(use: Token): string[] {
    this.seen.add(use);
    if (use.text === 'None' || this.followed.has(use.text)) return [];
    const found = this.assigned.get(use.text);
    if (!found || this.followed.size >= MAX_VARIABLES) return this.unknown();
    this.followed.add(use.text);
    this.seen.add(found.name);
    return this.strings(found.value);
  }

  private unknown(): string[] {
    this.isLiteral = false;
    return [];
  }
}
