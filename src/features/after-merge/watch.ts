import { setTimeout as sleep } from 'node:timers/promises';
import { PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import type { Production } from '../../core/policy/after-merge.ts';
import { durationMs } from '../../core/policy/fields.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../../io/git/remote.ts';
import { isAncestor, listCommits } from '../../io/git/revisions.ts';
import { Refusal } from '../../io/gitlab/requester.ts';
import type { Executor } from '../executor/index.ts';
import { lookAt } from './gather/production.ts';
import { tell, untold } from './issues.ts';
import type { DeployedReport, MonitorReport, ProductionAction, Sighting } from './model/production.ts';
import { deploymentsTo } from './stories.ts';

/** One run of `deployed` or `monitor`. */
export interface ProductionRun extends Executor, RunContext {
  report: DeployedReport | MonitorReport;
}

/** A run in a project whose policy names a production. */
export interface Watch extends ProductionRun {
  production: Production;
  branch: string;
  /** The deployed branch's commits as last fetched, newest first. */
  history: string[];
}

export async function startWatch(run: ProductionRun, production: Production): Promise<Watch> {
  run.report.environment = production.environment;
  const watch = { ...run, production, branch: production.branch ?? run.project.defaultBranch, history: [] };
  await fetchHistory(watch);
  return watch;
}

async function fetchHistory(watch: Watch): Promise<void> {
  const { project, branch } = watch;
  await fetchRefs(project.repo, [branchSpec(branch)]);
  const tip = await fetchedTip(project.repo, branch);
  if (!tip)
    throw new PermitError('NOT_FOUND', `There is no branch ${branch}. Correct production.branch in the policy.`);
  if (tip !== watch.history[0]) watch.history = await listCommits(project.repo, [tip]);
}

/** The commit that the ledger names as live. */
export function recordedCommit({ ledger, production }: Watch): string | undefined {
  return deploymentsTo(ledger.records, production.environment).at(-1)?.body.commit;
}

/** Anything but a step back. A rollback looks like a fault until a person says that it was meant. */
export async function isCurrentDeployment(watch: Watch, commit: string): Promise<boolean> {
  const recorded = recordedCommit(watch);
  if (recorded === undefined || recorded === commit) return true;
  // A hotfix that was deployed from elsewhere is followed by the branch's tip, which need not hold it.
  return commit === watch.history[0] || isAncestor(watch.project.repo, recorded, commit);
}

export async function look(watch: Watch, expected?: string): Promise<Sighting> {
  const among = (ids: readonly string[]): string[] => {
    const known = [...watch.history, recordedCommit(watch) ?? '', expected ?? ''];
    return [...new Set(known.filter((commit) => ids.some((id) => commit.startsWith(id))))];
  };
  const sighting = await lookAt(watch.production, async (ids) => {
    if (among(ids).length === 0) await fetchHistory(watch);
    return among(ids);
  });
  watch.report.last = sighting;
  watch.onProgress?.({ message: `${watch.production.environment}: ${sighting.seen}` });
  return sighting;
}

/** Waits for the next look, which is at the deadline at the latest. False when that has passed. */
export async function pause({ production, signal }: Watch, deadline = Infinity): Promise<boolean> {
  const left = deadline - Date.now();
  if (left > 0) await sleep(Math.min(durationMs(production.interval), left), undefined, { signal });
  return left > 0;
}

/** The address for notes and the ledger. Its query may hold a key. */
export function publicUrl({ url }: Production): string {
  const { origin, pathname } = new URL(url);
  return `${origin}${pathname}`;
}

export async function actOnProduction<T>(
  run: ProductionRun,
  action: ProductionAction,
  write: () => Promise<T>,
): Promise<T | undefined> {
  const result = run.report.dryRun ? undefined : await write();
  run.report.actions.push(action);
  return result;
}

/** One note for those of the facts that the issue has not been told. */
export async function noteOnce(
  run: ProductionRun,
  issue: number,
  facts: readonly string[],
  render: (news: string[]) => string,
): Promise<void> {
  await unlessRefused(run, `write on issue #${issue}`, async () => {
    const news = await untold(run.project, run.self, issue, facts);
    if (news.length > 0)
      await actOnProduction(run, { action: 'note', issue }, () => tell(run.project, issue, news, render(news)));
  });
}

/** A refusal that would come again at every run is a warning. A passing fault throws, and the next run finishes the work. */
export async function unlessRefused<T>(
  run: ProductionRun,
  what: string,
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Refusal && [400, 403, 404, 422].includes(error.status))) throw error;
    run.report.warnings.push(`Could not ${what}. ${error.message}`);
    return undefined;
  }
}
