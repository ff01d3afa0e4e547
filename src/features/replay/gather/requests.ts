import { readClaims } from '../../../core/formats/claims-section.ts';
import { proseClaims } from '../../../core/formats/description.ts';
import { PermitError } from '../../../core/model/errors.ts';
import type { Pushers } from '../../../core/model/request.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { GatherContext } from '../../../io/gather/context.ts';
import { gatherMergeRequest } from '../../../io/gather/merge-request.ts';
import type { Project } from '../../../io/gather/project.ts';
import { readTimeline } from '../../../io/gather/timeline.ts';
import { type Landing, readLandings } from '../../../io/git/history.ts';
import { listCommits } from '../../../io/git/revisions.ts';
import { eventLog } from '../../../io/gitlab/events.ts';
import { type MergeRequest, showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { recompute } from '../../../verifiers/recompute.ts';
import { compareWithTarget } from '../../executor/index.ts';
import { supposing } from '../decide/suppose.ts';
import type { Past, PastChange } from '../model.ts';
import { revertFinder } from './reverts.ts';

/** A fast-forward keeps its commits' dates, which can lie well before the merge. */
const DATE_SLACK_MS = 90 * 86_400_000;

/** The default branch's commits up to `tip`, from before the oldest of the requests on. */
export async function landingsSince(project: Project, tip: string, oldest: number | undefined): Promise<Landing[]> {
  if (oldest === undefined) return [];
  const since = new Date(Date.parse((await showMergeRequest(project, oldest)).created_at) - DATE_SLACK_MS);
  const recent = await listCommits(project.repo, ['--first-parent', `--since=${since.toISOString()}`, tip]);
  return readLandings(project.repo, tip, recent.length);
}

/** Each of these merged requests, oldest first, as it stood when it was merged. */
export async function* pastRequests(
  project: Project,
  landings: readonly Landing[],
  iids: readonly number[],
  policy: Policy,
): AsyncGenerator<Past> {
  const { repo } = project;
  const positions = new Map(
    landings.flatMap((landing, index) => [landing, ...landing.brought].map(({ commit }) => [commit, index])),
  );
  const findRevert = revertFinder(repo, landings);
  const [events, suppose] = [eventLog(project), supposing(policy)];
  const context: GatherContext = { project, policy, events, records: [], now: Date.now(), recompute, suppose };

  let position = -1;
  for (const mr of iids) {
    try {
      const change = await asMerged(context, await showMergeRequest(project, mr));
      const { commit, snapshot } = change;
      position = positions.get(commit) ?? position;
      const revert = await findRevert({ mr, head: snapshot.head, commit, position, changes: snapshot.changes });
      yield { ...change, mr, position, revert };
    } catch (error) {
      if (!(error instanceof PermitError) || ['UNAUTHORIZED', 'NETWORK'].includes(error.code)) throw error;
      yield { change: `!${mr}`, reason: error.message };
    }
  }
}

async function asMerged(context: GatherContext, merged: MergeRequest): Promise<Omit<PastChange, 'position'>> {
  const { project } = context;
  const until = Date.parse(merged.merged_at ?? '') || context.now;
  const description = (await mayHaveChanged(project, merged, until)) ? '' : merged.description;
  const { snapshot } = await gatherMergeRequest(context, { ...merged, description, state: 'opened' }, until);
  const { request, base, head, changes } = snapshot;
  if (!request) throw new PermitError('GITLAB_FAILED', 'GitLab gave no merge request.');

  // What counts is the target as it was before the merge, not as it is today.
  const commit = merged.merge_commit_sha ?? merged.squash_commit_sha ?? head;
  const [target = base] = commit === head ? [] : await listCommits(project.repo, ['--max-count=1', `${commit}^`]);
  const withNames = context.policy.merge.upToDate === 'overlap';
  const sinceBase = await compareWithTarget(project.repo, { base, target, changes }, withNames);

  const { ofHead = merged.author, accounts, duoFlow, unknown } = request.pushers;
  const pushers: Pushers = { ofHead, accounts, duoFlow };
  // The approvals are left out, since the question is whether one would have been needed.
  const then = { pushers, approvals: [], ...sinceBase, draft: false, preparing: false };
  return {
    commit,
    // A flow's merge request is authored by the person who asked for it.
    author: ofHead.username || merged.author.username,
    mergedAt: new Date(until).toISOString(),
    pusherAssumed: unknown !== undefined,
    parts: commit === head ? await listCommits(project.repo, [`${base}..${head}`]) : undefined,
    snapshot: { ...snapshot, request: { ...request, ...then, author: ofHead } },
  };
}

/** Claims that were edited after the merge no longer tell what was claimed. */
async function mayHaveChanged(project: Project, request: MergeRequest, mergedAt: number): Promise<boolean> {
  if (readClaims(request.description).claims.length + proseClaims(request.description).length === 0) return false;
  const { edit, whole } = await readTimeline(project, request, request.sha);
  return !whole || (edit !== undefined && Date.parse(edit.created_at) > mergedAt);
}
