import { errorIf, type Fault } from '../finding.ts';
import type { Printf } from '../formats/catalog.ts';
import type { MessagePair } from './comparison.ts';

/** What each formatter reads after a percent sign. The space flag is left out: "50% done" is never meant as one. */
const DIRECTIVES: Record<Printf, RegExp> = {
  java: /%(?:\d+\$ ?)?[-#+,(<]*\d*(?:\.\d+)?(?:[bBhHsScCdoxXeEfgGaAn%]|[tT][A-Za-z])/g,
  python: /%(?:\([^()]*\))?[-#+]*(?:\*|\d*)(?:\.(?:\*|\d*))?[hlL]?[diouxXeEfFgGcrsa%]/g,
  c: /%#@\w+@|%(?:\d+\$)?[-#+'I]*(?:\*(?:\d+\$)?|\d*)(?:\.(?:\*(?:\d+\$)?|\d*))?(?:<PRI\w+>|(?:hh?|ll?|[Lqjzt])?[diouxXeEfFgGaAcCsSpm@DUO%])/g,
};

export const LONE_PERCENT = 'has a % that starts no placeholder, so it cannot be formatted: write %%';

export function hasLonePercent(text: string, printf: Printf): boolean {
  return text.replace(DIRECTIVES[printf], '').includes('%');
}

function argumentsIn(text: string, printf: Printf): string[] {
  return (text.match(DIRECTIVES[printf]) ?? []).filter((directive) => !/[%n]$/.test(directive));
}

/** What the formatter itself refuses, in the translation of a text that is surely formatted. */
export function checkPrintf({ source, target, dialect }: MessagePair): Fault | undefined {
  const declared = source.unit.printf ?? target.unit.printf;
  const printf = declared ?? (dialect.format === 'strings' ? 'c' : undefined);
  if (!printf || source.unit.literal || target.unit.literal) return undefined;
  const wanted = source.texts.map((text) => argumentsIn(text, printf));
  if (wanted.flat().length === 0 || source.texts.some((text) => hasLonePercent(text, printf))) return undefined;
  // A source such as "100%sure" or an encoded address only looks like a format.
  if (source.args.needed.size === 0) return undefined;
  if (target.texts.some((text) => hasLonePercent(text, printf))) {
    // Apple's formatter drops the sign and goes on.
    return { kind: 'syntax', severity: errorIf(declared !== undefined), reason: LONE_PERCENT };
  }
  return printf === 'python' ? checkUnnamed(wanted, target.unit.forms) : undefined;
}

/** Python raises TypeError for an unnamed argument that is left over, so no plural form may spell the number out. */
function checkUnnamed(wanted: string[][], forms: Record<string, string>): Fault | undefined {
  const [first = []] = wanted;
  const isFixed = wanted.every((one) => one.length === first.length && one.every((name) => !name.includes('(')));
  const filled = Object.entries(forms).filter(([, text]) => text.trim() !== '');
  const counts = filled.map(([, text]) => argumentsIn(text, 'python').length);
  // What every form loses is reported by the placeholder check.
  if (!isFixed || !counts.includes(first.length)) return undefined;
  const short = filled.filter((_, at) => (counts[at] ?? 0) < first.length).map(([form]) => `msgstr[${form}]`);
  if (short.length === 0) return undefined;
  const reason = `needs ${first.join(' ')} in ${short.join(', ')} too, or Python raises TypeError`;
  return { kind: 'syntax', severity: 'error', reason, lacks: short };
}
