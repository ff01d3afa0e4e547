import { setImmediate } from 'node:timers/promises';
import { PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { shortSha } from '../../core/model/words.ts';
import { POLICY_PATHS } from '../../core/policy/default.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { loadPolicyAt, loadPolicyFile } from '../../io/gather/policy.ts';
import type { GroupPolicy } from '../../io/gather/project.ts';
import { type Landing, readLandings } from '../../io/git/history.ts';
import { listFiles } from '../../io/git/objects.ts';
import { branchSpec, fetchRefs } from '../../io/git/remote.ts';
import { openRepository, type Repository } from '../../io/git/repository.ts';
import { findDefaultBranch, isShallow, resolveCommit } from '../../io/git/revisions.ts';
import { outcomesOf } from './decide/outcomes.ts';
import { startReplay } from './decide/play.ts';
import { pastCommits } from './gather/commits.ts';
import { findLaterFixes } from './gather/fixes.ts';
import type { Past, ReplayReport, UnreadChange } from './model.ts';

export interface ReplayOptions {
  /** A GitLab project, whose merged merge requests are replayed. Unset: a local repository's commits. */
  url?: string;
  /** A directory in that repository. Default: the current one. */
  repo?: string;
  /** Where its history ends. Default: HEAD. */
  head?: string;
  /** A policy file. Default: the default branch's, else the built-in one. */
  policy?: string;
  /** The group that the project is in, where the caller has read it. */
  inGroup?: GroupPolicy;
  /** Default: 1,000 commits, or 100 merge requests. */
  limit?: number;
  /** Treat each author as an agent. Default: only when the policy lists no agent. */
  allAuthors?: boolean;
  /** Take required CI claims to hold where their evidence is gone. Default: only in a local repository. */
  assumeCi?: boolean;
  /** Find the changes that a later fix rewrote. Default: true. */
  outcomes?: boolean;
  env?: NodeJS.ProcessEnv;
}

interface History {
  source: ReplayReport['source'];
  policy: Policy;
  policyName?: string;
  repo: Repository;
  /** The branch's commits, from the first change on. */
  landings: readonly Landing[];
  total: number;
  past: AsyncIterable<Past>;
  unread: UnreadChange[];
}

/** What a policy would have done with a project's past. It writes nothing, and so grants nothing. */
export async function replay(options: ReplayOptions = {}, context: RunContext = {}): Promise<ReplayReport> {
  const { url, limit = url === undefined ? 1000 : 100, env = process.env } = options;
  if (!Number.isInteger(limit) || limit < 1) throw new PermitError('USAGE', '--limit takes a number above zero.');
  if (url === undefined) return judgeAll(await localHistory(options, limit), options, context);
  if (options.repo !== undefined || options.head !== undefined)
    throw new PermitError('USAGE', '--repo and --head are for a local repository. Pass them or a project, not both.');

  // Imported here so that a local replay does not load the GitLab client.
  const { fetchPolicy, withProject } = await import('../../io/gather/project.ts');
  const { landingsSince, pastRequests } = await import('./gather/requests.ts');
  const { lastMerged } = await import('../../io/gitlab/merge-requests.ts');
  return withProject(url, env, async (project) => {
    const { repo, defaultBranch, path } = project;
    context.onProgress?.({ message: `Fetching the history of ${path}` });
    await fetchRefs(repo, [branchSpec(defaultBranch)]);
    const tip = await resolveCommit(repo, `refs/remotes/origin/${defaultBranch}`);
    const inForce = options.policy === undefined ? await fetchPolicy(project, options.inGroup) : undefined;
    const chosen = inForce?.control
      ? { policy: inForce.policy, policyName: `the policy of ${inForce.control}` }
      : await choosePolicy(repo, tip, options.policy);
    const iids = await lastMerged(project, defaultBranch, limit);
    const landings = await landingsSince(project, tip, iids[0]);
    const past = pastRequests(project, landings, iids, chosen.policy);
    const source = { kind: 'merge_requests', name: path } as const;
    return judgeAll({ ...chosen, source, repo, landings, total: iids.length, past, unread: [] }, options, context);
  });
}

async function localHistory(
  { repo: dir = '.', head = 'HEAD', policy }: ReplayOptions,
  limit: number,
): Promise<History> {
  const repo = await openRepository(dir);
  const [tip, branch, shallow] = await Promise.all([
    resolveCommit(repo, head),
    findDefaultBranch(repo),
    isShallow(repo),
  ]);
  const [chosen, landings] = await Promise.all([
    choosePolicy(repo, branch?.commit ?? tip, policy),
    readLandings(repo, tip, limit),
  ]);
  // The oldest commit of a shallow clone looks as if it had added every file.
  const cut = shallow && landings[0]?.parents.length === 0 ? landings.splice(0, 1) : [];
  const reason = 'This shallow clone ends here. Run `git fetch --unshallow` to replay more.';
  return {
    ...chosen,
    source: { kind: 'commits', name: head === 'HEAD' && branch?.commit === tip ? branch.name : head },
    repo,
    landings,
    total: landings.length,
    past: pastCommits(repo, landings, chosen.policy),
    unread: cut.map(({ commit }) => ({ change: shortSha(commit), reason })),
  };
}

async function choosePolicy(
  repo: Repository,
  commit: string,
  file?: string,
): Promise<Pick<History, 'policy' | 'policyName'>> {
  if (file !== undefined) return { policy: await loadPolicyFile(file), policyName: file };
  const [policy, [found]] = await Promise.all([loadPolicyAt(repo, commit), listFiles(repo, commit, POLICY_PATHS)]);
  return { policy, policyName: found?.path };
}

async function judgeAll(history: History, options: ReplayOptions, context: RunContext): Promise<ReplayReport> {
  const { signal, onProgress } = context;
  const { source, policy, policyName, total, unread } = history;
  const allAuthors = options.allAuthors || Object.keys(policy.agents).length === 0;
  const assumeCi = options.assumeCi ?? source.kind === 'commits';
  const run = startReplay({ policy, allAuthors, assumeCi, now: Date.now() });
  const partOf = new Map<string, string>();
  let done = 0;
  for await (const past of history.past) {
    signal?.throwIfAborted();
    if ('snapshot' in past) {
      run.add(past);
      for (const part of past.parts ?? []) partOf.set(part, past.commit);
    } else unread.push(past);
    onProgress?.({ message: 'Replaying', done: ++done, total });
    // Judging never waits, so without this neither git's output, the progress line nor Ctrl-C would get a turn.
    await setImmediate();
  }
  const agents = allAuthors ? 'authors' : 'policy';
  const report: ReplayReport = {
    schema: 'permit-replay/1',
    source,
    policy: policyName,
    agents,
    ...run.finish(),
    spotChecks: policy.merge.spotChecks,
    unread,
  };
  if (options.outcomes === false) return report;

  const fixes = await findLaterFixes(history, partOf, context);
  const changes = report.changes.map((change) => ({ ...change, fixedBy: fixes.get(change.commit) }));
  return { ...report, changes, outcomes: outcomesOf(changes, policy.merge.riskBudget) };
}
