import { makeVerdict, type Outcome, type VerifierResult } from '../../core/model/verdict.ts';
import { clip, count } from '../../core/model/words.ts';
import { type TranslationFinding, worstFirst } from './finding.ts';

const SHOWN_PER_KIND = { error: 20, warning: 3 };

interface Scope {
  /** What was judged, to end a sentence: "120 messages of de.json". */
  subject: string;
  /** Only what a change made worse is counted. */
  range?: { base: string; head: string };
}

export function toResult(findings: readonly TranslationFinding[], { subject, range }: Scope): VerifierResult {
  const evidence = worstFirst(findings);
  const errors = evidence.filter(({ severity }) => severity === 'error');
  const doubt = evidence.find(({ kind }) => kind === 'unchecked');
  const outcome: Outcome = errors.length > 0 ? 'FAIL' : doubt ? 'UNSURE' : 'PASS';
  const age = range ? 'new ' : '';
  const totals = `${count(errors.length, `${age}error`)} and ${count(evidence.length - errors.length, `${age}warning`)}`;
  const worst = errors[0] ?? doubt;
  const detail = `${totals} in ${subject}.${worst ? ` ${describe(worst)}.` : ''}`;
  const report = [...listing(evidence), `${outcome}: ${totals} in ${subject}. Meaning and wording were not judged.`];
  return { verdict: makeVerdict('i18n', { outcome, detail, evidence, ...range }), report };
}

function listing(findings: readonly TranslationFinding[]): string[] {
  const groups = new Map<string, TranslationFinding[]>();
  for (const finding of findings) {
    const title = `${finding.severity}: ${finding.kind}`;
    if (!groups.get(title)?.push(finding)) groups.set(title, [finding]);
  }
  return [...groups].flatMap(([title, group]) => {
    const shown = group.slice(0, SHOWN_PER_KIND[group[0]?.severity ?? 'warning']);
    const rest = group.length - shown.length;
    const lines = shown.flatMap((finding) => [
      `  ${describe(finding)}`,
      ...(finding.target ? [`      source: ${finding.source}`, `      target: ${finding.target}`] : []),
    ]);
    return [
      `${title} (${group.length})`,
      ...lines,
      ...(rest > 0 ? [`  and ${rest} more; --out FILE lists all`] : []),
      '',
    ];
  });
}

function describe({ file, line, key, reason }: TranslationFinding): string {
  return `${file}${line ? `:${line}` : ''}: ${key && `"${clip(key, 80)}" `}${clip(reason, 200)}`;
}
