import { productChanges } from '../../core/coverage/code-changes.ts';
import type { FileChange } from '../../core/model/change.ts';
import type { RunContext, VerifierResult } from '../../core/model/verdict.ts';
import { categorizer } from '../../core/policy/categories.ts';
import { readChanges } from '../../io/git/changes.ts';
import { type Range, withRange } from '../../io/git/range.ts';
import { type MeasuredOptions, overlay, policyFor, withCommand } from '../running/measured-settings.ts';
import { withNotices } from '../running/notices.ts';
import { withWorkspace } from '../running/workspace.ts';
import { tryWithoutFix } from './fix.ts';
import { type FaultPlan, planFaults } from './plan.ts';
import { type Findings, proofResult } from './result.ts';
import { ProofSettings } from './settings.ts';
import { passOnce, tryFaults } from './trials.ts';

/** A setting that is left out comes from the policy. */
export type VerdictProofOptions = MeasuredOptions & Partial<ProofSettings> & { fix?: boolean };

export interface ProofTask {
  range: Range;
  settings: ProofSettings & { command: string };
  fix: boolean;
  product: FileChange[];
  plan: FaultPlan;
}

/** Whether the tests notice small faults in the changed lines. */
export function verdictProof(options: VerdictProofOptions, context: RunContext = {}): Promise<VerifierResult> {
  return withProofTask(options, async (task) => {
    const findings = await runShareOf(task, { shard: 1, shards: 1 }, context);
    return withNotices(task.range, proofResult(task.plan, findings, task.range));
  });
}

export function withProofTask<T>(options: VerdictProofOptions, work: (task: ProofTask) => Promise<T>): Promise<T> {
  return withRange(options, async (range) => {
    const [policy, changes] = await Promise.all([
      policyFor(range, options),
      readChanges(range.repo, range.base, range.tree),
    ]);
    const settings = withCommand(overlay(ProofSettings, policy.verifiers.proof, options), 'proof');
    const categoryOf = categorizer(policy);
    const [product, plan] = [productChanges(changes, categoryOf), await planFaults(changes, categoryOf)];
    return work({ range, settings, fix: options.fix === true, product, plan });
  });
}

/** The faults are dealt out to the shards like cards, and the first shard tries the fix. */
export async function runShareOf(
  { range, settings, fix, product, plan }: ProofTask,
  { shard, shards }: { shard: number; shards: number },
  context: RunContext,
): Promise<Findings> {
  const budget = Math.floor(settings.runs / shards) + Number(shard <= settings.runs % shards);
  const queue = [...plan.faults.entries()].filter(([index]) => budget > 0 && index % shards === shard - 1);
  const triesFix = fix && shard === 1;
  if (triesFix && product.length === 0) return { trials: [], fix: 'absent' };
  if (queue.length === 0 && !triesFix) return { trials: [] };
  const head = { repo: range.repo, name: 'head', commit: range.head, tree: range.tree };
  return withWorkspace(head, settings, context, async (workspace) => {
    const passing = await passOnce(workspace, settings.command);
    const found = triesFix ? await tryWithoutFix(range, product, passing, settings, context) : undefined;
    return { trials: await tryFaults(passing, queue, budget, context), fix: found };
  });
}
