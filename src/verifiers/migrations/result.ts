import { makeVerdict, type Outcome, type VerifierResult } from '../../core/model/verdict.ts';
import { clip, count, listOf, shortSha } from '../../core/model/words.ts';
import { withoutSecretsOf } from '../running/environment.ts';
import type { Side } from '../running/side.ts';
import { MIGRATION_RULES } from './judge/finding.ts';
import type { MigrationsJudgement } from './judge/judge.ts';

const MAX_STATEMENT_LENGTH = 500;
const MAX_REPORTED = 50;

export function migrationsResult(
  { findings, applied }: MigrationsJudgement,
  server: string,
  { base, head }: Record<Side, string>,
): VerifierResult {
  const evidence = findings.map(({ kind, table = '', statement = '', reason, column, file }) => {
    const [severity, advice] = MIGRATION_RULES[kind];
    const shown = quotedSql(statement, MAX_STATEMENT_LENGTH);
    return { kind, table, statement: shown, severity, reason: quotedSql(reason, 300), advice, column, file };
  });
  const reasonsOf = (wanted: string): string[] => [
    ...new Set(evidence.filter(({ severity }) => severity === wanted).map(({ reason }) => reason)),
  ];
  const [outcome, detail] = conclude(reasonsOf('error'), reasonsOf('warning'), applied.length);
  const vacuous = (outcome === 'PASS' && applied.length === 0) || undefined;
  const report = [
    `base ${shortSha(base)}, head ${shortSha(head)}, on ${server}`,
    ...evidence
      .slice(0, MAX_REPORTED)
      .flatMap(({ severity, reason, statement, advice }) => [
        '',
        `${severity}: ${reason}`,
        ...(statement ? [`  ${statement}`] : []),
        `  ${advice}`,
      ]),
    ...(evidence.length > MAX_REPORTED
      ? ['', `And ${evidence.length - MAX_REPORTED} more. --out FILE keeps all.`]
      : []),
    '',
    detail,
  ];
  return { verdict: makeVerdict('migrations', { outcome, detail, evidence, base, head, vacuous }), report };
}

/** A migration may take a password from the environment into its SQL. */
export function quotedSql(text: string, most: number): string {
  return clip(withoutSecretsOf(process.env, text), most);
}

function conclude(errors: string[], warnings: string[], applied: number): [Outcome, string] {
  if (errors.length > 0) return ['FAIL', `UNSAFE: ${listOf(errors)}`];
  if (warnings.length > 0) return ['UNSURE', `NEEDS A LOOK: ${listOf(warnings)}`];
  if (applied === 0) return ['PASS', 'NOTHING TO APPLY: the head has no migration that the base lacks'];
  return ['PASS', `SAFE: ${count(applied, 'new statement')} applied, and no existing table was broken or held up`];
}
