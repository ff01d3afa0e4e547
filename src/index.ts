// The package's API. Each function loads its work on first use, so importing the package costs almost nothing.
import type {
  A11yOptions,
  ApiOptions,
  ApiReplayOptions,
  FlakyOptions,
  GitLabOptions,
  I18nOptions,
  LedgerOptions,
  LevelsOptions,
  MigrationsOptions,
  PerfOptions,
  ProofOptions,
  ReadLedgerOptions,
  UpgradeOptions,
  VerifyOptions,
} from './core/model/api-options.ts';
import type { AuditReport, LevelsReport, LogReport } from './core/model/ledger-reports.ts';
import type { RunContext, VerifierResult } from './core/model/verdict.ts';
import type { Verification } from './core/model/verification.ts';

export type * from './core/model/api-options.ts';
export { type ErrorCode, PermitError } from './core/model/errors.ts';
export type { GuardFinding } from './core/model/guard.ts';
export type { AuditReport, LevelRow, LevelsReport, LogReport } from './core/model/ledger-reports.ts';
export type { Level } from './core/model/level.ts';
export type { LedgerProblem, LedgerRecord, RecordType } from './core/model/record.ts';
export type { Outcome, Progress, RunContext, Verdict, VerifierResult } from './core/model/verdict.ts';
export type { ClaimResult, ClaimVerdict, DecisionWord, Verification } from './core/model/verification.ts';

/** Checks the claims of a local change, as for an agent with no record. Runs no tests and writes nothing. */
export async function verify(options: VerifyOptions = {}): Promise<Verification> {
  return (await import('./features/verify/local.ts')).verifyLocal(options);
}

/** Checks the claims of a GitLab merge request. Writes nothing. */
export async function verifyMergeRequest(url: string, options: GitLabOptions = {}): Promise<Verification> {
  return (await import('./features/verify/request.ts')).verifyRequest(url, options);
}

/** The trusted records, newest first. Damage does not throw: check `problems`. */
export async function readLedger(options: ReadLedgerOptions = {}): Promise<LogReport> {
  return (await import('./features/ledger/log.ts')).ledgerLog(options);
}

/** Checks every record, signature and commit of the ledger. */
export async function auditLedger(options: LedgerOptions = {}, context: RunContext = {}): Promise<AuditReport> {
  return (await import('./features/ledger/audit.ts')).ledgerAudit(options, context);
}

/** What each agent has earned in each category. Damage does not throw: check `problems`. */
export async function levels(options: LevelsOptions = {}): Promise<LevelsReport> {
  return (await import('./features/ledger/levels.ts')).readLevels(options);
}

/** Classes each change to an OpenAPI or Swagger contract as breaking (FAIL), additive or cosmetic. */
export function verifyApi(options: ApiOptions = {}, context: RunContext = {}): Promise<VerifierResult> {
  return judged('api', async () => (await import('./verifiers/api/run.ts')).verdictApi(options, context));
}

/** Checks translations against their source. */
export function verifyI18n(options: I18nOptions = {}, context: RunContext = {}): Promise<VerifierResult> {
  return judged('i18n', async () => (await import('./verifiers/i18n/run.ts')).verdictI18n(options, context));
}

/** Finds the lines that break with a new version of an npm dependency. Downloads both versions and runs neither. */
export function verifyUpgrade(options: UpgradeOptions = {}, context: RunContext = {}): Promise<VerifierResult> {
  return judged('upgrade', async () => (await import('./verifiers/upgrade/run.ts')).verdictUpgrade(options, context));
}

/** Says whether a change fixes a flaky test. Runs shell commands. */
export function verifyFlaky(options: FlakyOptions = {}, context: RunContext = {}): Promise<VerifierResult> {
  return judged('flaky', async () => (await import('./verifiers/flaky/run.ts')).verdictFlaky(options, context));
}

/** Says whether a change slows a command down. Runs shell commands. */
export function verifyPerf(options: PerfOptions = {}, context: RunContext = {}): Promise<VerifierResult> {
  return judged('perf', async () => (await import('./verifiers/perf/run.ts')).verdictPerf(options, context));
}

/** Says whether the tests catch small faults in the changed lines. Runs shell commands. */
export function verifyProof(options: ProofOptions = {}, context: RunContext = {}): Promise<VerifierResult> {
  return judged('proof', async () => (await import('./verifiers/proof/run.ts')).verdictProof(options, context));
}

/** Says whether a change's migrations break or hold up an existing PostgreSQL table. Runs shell commands. */
export function verifyMigrations(options: MigrationsOptions = {}, context: RunContext = {}): Promise<VerifierResult> {
  return judged('migrations', async () =>
    (await import('./verifiers/migrations/run.ts')).verdictMigrations(options, context),
  );
}

/** Lists the accessibility violations that a change adds to some pages. Runs shell commands and a browser. */
export function verifyA11y(options: A11yOptions = {}, context: RunContext = {}): Promise<VerifierResult> {
  return judged('a11y', async () => (await import('./verifiers/a11y/run.ts')).verdictA11y(options, context));
}

/** Sends the same requests to base and head, and classes what differs as `verifyApi` does. Runs shell commands. */
export function verifyApiByReplay(options: ApiReplayOptions = {}, context: RunContext = {}): Promise<VerifierResult> {
  return judged('api', async () => (await import('./verifiers/api/replay/run.ts')).verdictReplay(options, context));
}

async function judged(verifier: string, run: () => Promise<VerifierResult>): Promise<VerifierResult> {
  return (await import('./verifiers/verdict.ts')).orBroken(verifier, run);
}
