import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { PermitError } from '../../core/model/errors.ts';
import { briefResult, type RunContext, type VerifierName, type VerifierResult } from '../../core/model/verdict.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { loadPolicyAt } from '../../io/gather/policy.ts';
import { type Range, type RangeOptions, withRange } from '../../io/git/range.ts';
import { git } from '../../io/git/repository.ts';
import { resolveCommit } from '../../io/git/revisions.ts';
import { judgeApiChange } from '../../verifiers/api/run.ts';
import { combineFlakyShards, measureFlakyShard } from '../../verifiers/flaky/modes/shards.ts';
import { verdictFlaky } from '../../verifiers/flaky/run.ts';
import { judgeI18nChange } from '../../verifiers/i18n/run.ts';
import { verdictPerf } from '../../verifiers/perf/run.ts';
import { policyFor } from '../../verifiers/running/measured-settings.ts';
import { judgeUpgradeChange } from '../../verifiers/upgrade/run.ts';
import { inTurn, type PlannedRun } from '../../verifiers/verdict.ts';
import { type Choice, chooseVerifiers, type RequestHints } from './choose.ts';

export interface VerdictAutoOptions extends RangeOptions, RequestHints {
  /** The revision whose policy gives the settings. Default: the default branch. */
  policyAt?: string;
  /** The directory where parallel jobs leave their shares of the flaky runs. */
  counts?: string;
}

/** A committed change, with what every verifier takes to judge it. */
interface Job {
  range: Range;
  options: { repo?: string; base: string; head: string; policy: Policy };
  counts?: string;
}

const RUNS: Record<VerifierName, (job: Job, context: RunContext) => Promise<VerifierResult>> = {
  api: ({ range, options }) => judgeApiChange(range, options.policy.verifiers.api),
  i18n: ({ range, options }) => judgeI18nChange(range, options.policy.verifiers.i18n),
  upgrade: ({ range, options: { repo, policy } }, context) =>
    judgeUpgradeChange(range, { repo, ...policy.verifiers.upgrade }, context),
  perf: ({ options }, context) => verdictPerf(options, context),
  flaky: async ({ options, counts }, context) => {
    const flaky = { ...options, command: commandOf('flaky', options.policy) };
    return counts ? combineFlakyShards({ ...flaky, files: await sharesIn(counts) }) : verdictFlaky(flaky, context);
  },
};

/** The verifiers that a merge request calls for. The change chooses among them, and sets none of their settings. */
export async function planAuto(options: VerdictAutoOptions): Promise<PlannedRun[]> {
  const { job, choices } = await prepare(options);
  return choices.map(({ verifier, reason, asked }) => ({
    name: verifier,
    reason,
    async run(context) {
      const result = withoutCommand(verifier, job) ?? (await inTurn(verifier, () => RUNS[verifier](job, context)));
      return asked || !result.verdict.vacuous ? result : undefined;
    },
  }));
}

/** One parallel job's share of the flaky runs, if the merge request calls for them. Returns the report. */
export async function measureAutoShard(
  { shard, ...given }: VerdictAutoOptions & { shard: string },
  context: RunContext = {},
): Promise<string[]> {
  const { job, choices } = await prepare(given);
  const command = commandOf('flaky', job.options.policy);
  if (!command || !choices.some(({ verifier }) => verifier === 'flaky')) return ['There is no flaky test to measure.'];
  return (await measureFlakyShard({ ...job.options, command, shard, counts: job.counts }, context)).report;
}

function prepare(given: VerdictAutoOptions): Promise<{ job: Job; choices: Choice[] }> {
  const { repo, head = 'HEAD', policyAt, counts } = given;
  return withRange({ ...given, head }, async (range) => {
    const policy =
      policyAt === undefined
        ? await policyFor(range, {})
        : await loadPolicyAt(range.repo, await resolveCommit(range.repo, policyAt));
    const branch = given.branch ?? (await git(range.repo, ['branch', '--show-current']));
    const job = { range, options: { repo, base: range.base, head: range.head, policy }, counts };
    return { job, choices: chooseVerifiers({ ...given, branch }) };
  });
}

function commandOf(verifier: 'flaky' | 'perf', { verifiers }: Policy): string | undefined {
  const { quarantined } = verifiers.flaky;
  const onlyCandidate = verifier === 'flaky' && quarantined.length === 1 ? quarantined[0] : undefined;
  return verifiers[verifier].command ?? onlyCandidate;
}

function withoutCommand(verifier: VerifierName, { options: { policy, base, head } }: Job): VerifierResult | undefined {
  if ((verifier !== 'flaky' && verifier !== 'perf') || commandOf(verifier, policy)) return undefined;
  const detail = `There is no command to measure. Set verifiers.${verifier}.command in the default branch's policy.`;
  return briefResult(verifier, { outcome: 'UNSURE', detail, vacuous: true, base, head });
}

async function sharesIn(dir: string): Promise<string[]> {
  const names = await readdir(dir).catch((cause: unknown) => {
    throw new PermitError('NOT_FOUND', `No job left its counts in ${dir}. See the logs of the measuring jobs.`, {
      cause,
    });
  });
  return names.map((name) => join(dir, name));
}
