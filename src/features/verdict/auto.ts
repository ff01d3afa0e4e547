import { readClaims } from '../../core/formats/claims-section.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { loadPolicyAt } from '../../io/gather/policy.ts';
import { type RangeOptions, withRange } from '../../io/git/range.ts';
import { git } from '../../io/git/repository.ts';
import { resolveCommit } from '../../io/git/revisions.ts';
import { type ChangeJob, loadJob } from '../../verifiers/job.ts';
import { policyFor } from '../../verifiers/running/measured-settings.ts';
import { inTurn, type PlannedRun } from '../../verifiers/verdict.ts';
import { type Choice, chooseVerifiers, type RequestHints } from './choose.ts';

export interface VerdictAutoOptions extends RangeOptions, RequestHints {
  /** The revision whose policy gives the settings. Default: the default branch. */
  policyAt?: string;
  /** The directory where parallel jobs leave their shares of the runs. */
  counts?: string;
  /** The verifiers whose runs those jobs share. Default: flaky. */
  sharded?: readonly string[];
}

/** The verifiers that a merge request calls for. The change chooses among them, and sets none of their settings. */
export async function planAuto(options: VerdictAutoOptions): Promise<PlannedRun[]> {
  const { job, choices } = await prepare(options);
  return choices.map(({ verifier, reason, asked }) => ({
    name: verifier,
    reason,
    async run(context) {
      const counts = isSharded(verifier, options) ? job.counts : undefined;
      const result = await inTurn(verifier, async () => (await loadJob(verifier)).run({ ...job, counts }, context));
      return asked || !result.verdict.vacuous ? result : undefined;
    },
  }));
}

/** One parallel job's share of the runs that the merge request calls for. Returns the report. */
export async function measureAutoShard(
  { shard, ...given }: VerdictAutoOptions & { shard: string },
  context: RunContext = {},
): Promise<string[]> {
  const { job, choices } = await prepare(given);
  const report: string[] = [];
  for (const { verifier } of choices.filter((choice) => isSharded(choice.verifier, given)))
    report.push(...((await (await loadJob(verifier)).runShare?.(job, shard, context)) ?? []));
  return report.length > 0 ? report : ['There is nothing to measure.'];
}

function isSharded(verifier: string, { sharded = ['flaky'] }: VerdictAutoOptions): boolean {
  return sharded.includes(verifier);
}

function prepare(given: VerdictAutoOptions): Promise<{ job: ChangeJob; choices: Choice[] }> {
  const { repo, head = 'HEAD', policyAt, counts } = given;
  return withRange({ ...given, head }, async (range) => {
    const policy =
      policyAt === undefined
        ? await policyFor(range, {})
        : await loadPolicyAt(range.repo, await resolveCommit(range.repo, policyAt));
    const branch = given.branch ?? (await git(range.repo, ['branch', '--show-current']));
    const claims = readClaims(given.description ?? '').claims.map(({ claim }) => claim);
    const job = { range, options: { repo, base: range.base, head: range.head, policy }, claims, counts };
    return { job, choices: chooseVerifiers({ ...given, branch }, policy.verifiers) };
  });
}
