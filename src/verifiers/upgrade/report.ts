import { makeVerdict, type Outcome, type Verdict, type VerifierResult } from '../../core/model/verdict.ts';
import { clip, count, listOf } from '../../core/model/words.ts';
import type { Changes } from './changes/direct.ts';
import type { Upgrade, UpgradeFinding, UpgradeJudgement } from './types.ts';

const MAX_LISTED = 50;

export function reportUpgrades(
  judgements: UpgradeJudgement[],
  changes: Changes,
  commits: Pick<Verdict, 'base' | 'head'>,
): VerifierResult {
  const findings = [
    ...judgements.flatMap(({ upgrade: { from, to }, findings: own }) =>
      own.map((finding) => ({ ...finding, from, to })),
    ),
    ...changes.findings,
  ].sort(worstFirst);
  const outcome = outcomeOf(findings);
  const notes = [...judgements.flatMap((judgement) => judgement.notes), ...changes.notes];
  const detail = [summary(outcome, findings, judgements), ...notes].join(' ');
  const compared = judgements.map(({ upgrade: { name, from, to }, uses, findings: own }) => ({
    kind: 'compared',
    package: name,
    from,
    to,
    outcome: outcomeOf(own),
    uses,
  }));
  const evidence = findings.map(({ kind, file, line, reason, ...rest }) => ({
    kind,
    file,
    line,
    ...rest,
    reason: clip(reason, 400),
  }));
  const report = [
    ...judgements.flatMap((judgement) => [
      `${title(judgement.upgrade)}: ${outcomeOf(judgement.findings)}, ${count(judgement.uses, 'use')} compared`,
      ...listed(judgement.findings, ({ severity }) => `  ${severity === 'breaks' ? 'breaks' : 'check '} `),
    ]),
    ...(changes.findings.length > 0 ? ['Not compared:', ...listed(changes.findings, () => '  check  ')] : []),
    `${outcome}: ${detail}`,
    ...(outcome === 'FAIL' ? fixRequest(judgements) : []),
  ];
  const vacuous = judgements.length + findings.length === 0 || undefined;
  const verdict = makeVerdict('upgrade', {
    outcome,
    detail,
    evidence: [...evidence, ...compared],
    vacuous,
    ...commits,
  });
  return { verdict, report };
}

function outcomeOf(findings: UpgradeFinding[]): Outcome {
  if (findings.some(isBreak)) return 'FAIL';
  return findings.length > 0 ? 'UNSURE' : 'PASS';
}

function summary(outcome: Outcome, findings: UpgradeFinding[], judgements: UpgradeJudgement[]): string {
  const places = (some: UpgradeFinding[]): string[] => [...new Set(some.map(({ file, line }) => `${file}:${line}`))];
  const titles = (some: UpgradeJudgement[]): string => listOf(some.map(({ upgrade }) => title(upgrade)));
  if (outcome === 'FAIL') {
    const lines = places(findings.filter(isBreak));
    const culprits = titles(judgements.filter((judgement) => judgement.findings.some(isBreak)));
    return `${count(lines.length, 'line breaks', 'lines break')} with ${culprits}: ${listOf(lines)}.`;
  }
  if (outcome === 'UNSURE') {
    const lines = places(findings);
    return `No break found, but ${count(lines.length, 'line needs', 'lines need')} a check: ${listOf(lines)}. First: ${findings[0]?.reason}.`;
  }
  if (judgements.length === 0) return 'There is no upgrade to compare. Behaviour was not checked.';
  const uses = judgements.reduce((sum, judgement) => sum + judgement.uses, 0);
  return `No break in ${count(uses, 'use')} of ${titles(judgements)}. Behaviour was not checked: run the tests.`;
}

function fixRequest(judgements: UpgradeJudgement[]): string[] {
  const tasks = judgements
    .filter(({ findings }) => findings.some(isBreak))
    .flatMap(({ upgrade, findings }) => [
      `  Make this project work with ${upgrade.name} ${upgrade.to} (it was written for ${upgrade.from}).`,
      ...listed(findings, (finding) => `  - ${isBreak(finding) ? 'Fix' : 'Check'} `),
    ]);
  return [
    '',
    'Fix request, to paste to a coding agent:',
    ...tasks,
    "  Take each replacement from the package's changelog. Keep the behaviour, the new version and every test.",
    '  Then run the tests and `permit verdict upgrade` again.',
  ];
}

function listed(findings: UpgradeFinding[], lead: (finding: UpgradeFinding) => string): string[] {
  const lines = findings
    .toSorted(worstFirst)
    .map((finding) => `${lead(finding)}${finding.file}:${finding.line}: ${finding.reason}`);
  return lines.length > MAX_LISTED
    ? [...lines.slice(0, MAX_LISTED), `  and ${lines.length - MAX_LISTED} more; --out FILE has them all`]
    : lines;
}

function title({ name, from, to }: Upgrade): string {
  return `${name} ${from} to ${to}`;
}

function isBreak({ severity }: UpgradeFinding): boolean {
  return severity === 'breaks';
}

function worstFirst(one: UpgradeFinding, other: UpgradeFinding): number {
  const byFile = one.file < other.file ? -1 : Number(one.file > other.file);
  return Number(isBreak(other)) - Number(isBreak(one)) || byFile || one.line - other.line;
}
