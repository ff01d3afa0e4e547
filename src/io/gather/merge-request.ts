import { isSourceChange, productChanges } from '../../core/coverage/code-changes.ts';
import { clearedClaims } from '../../core/decide/excuses.ts';
import { identify } from '../../core/decide/identity.ts';
import { withRequiredChecks, withStandingClaims, withStatements } from '../../core/decide/standing-claims.ts';
import { knownFlakes } from '../../core/decide/withdrawals.ts';
import { readClaims } from '../../core/formats/claims-section.ts';
import { proseClaims } from '../../core/formats/description.ts';
import { touchedPaths } from '../../core/model/change.ts';
import { PermitError } from '../../core/model/errors.ts';
import { ofType } from '../../core/model/record.ts';
import type { Account } from '../../core/model/record-bodies.ts';
import type { Pushers } from '../../core/model/request.ts';
import type { Snapshot } from '../../core/model/snapshot.ts';
import { categorizer, requiredClaims } from '../../core/policy/categories.ts';
import { patchId } from '../git/changes.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../git/remote.ts';
import { findCommit, mergeBase } from '../git/revisions.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { authorOf, type EventLog, findEvent } from '../gitlab/events.ts';
import type { MergeRequest, Note } from '../gitlab/merge-requests.ts';
import { gatherApprovals } from './approvals.ts';
import type { GatherContext } from './context.ts';
import { gatherDiff } from './diff.ts';
import { policyNotices } from './policy.ts';
import type { Project } from './project.ts';
import { findPushers } from './pushers.ts';
import { withQueueRebase } from './rebases.ts';
import { recentSizesFor } from './recent-sizes.ts';
import { gatherCi } from './request-ci.ts';
import { gatherReview } from './review.ts';
import { findStacked } from './stacked.ts';
import { gatherTarget } from './target.ts';
import { compareWithTarget } from './target-changes.ts';
import { readTimeline, type Timeline } from './timeline.ts';

export interface Gathered {
  snapshot: Snapshot;
  /** Newest first, to spare the caller a second listing. */
  notes: Note[];
  /** Tells later whether a thread or a review has changed. */
  reviewMark: string;
}

/**
 * Everything is tied to `request.sha`, so a push during the work cannot mix two heads. To judge an earlier moment,
 * pass the request as it was then, and that time as `until`.
 */
export async function gatherMergeRequest(
  context: GatherContext,
  request: MergeRequest,
  until?: number,
): Promise<Gathered> {
  const { project, policy, events, now } = context;
  const { head, sourceTip, targetTip } = await fetchCommits(project, request);
  const [timeline, forkPoint] = await Promise.all([
    readTimeline(project, request, head, until),
    mergeBase(project.repo, targetTip, head),
  ]);
  // Once merged, the head is its own merge base.
  const recorded =
    timeline.versions.find((version) => version.head_commit_sha === head)?.base_commit_sha ??
    request.diff_refs?.base_sha;
  const base = forkPoint === head && recorded ? recorded : forkPoint;
  const range = { repo: project.repo, base, head, tree: head, dirty: false };

  const written = readClaims(request.description);
  const [diff, pushers] = await Promise.all([
    gatherDiff({ ...range, target: until === undefined ? targetTip : base, ciPath: project.ciPath }),
    findPushers({ project, request, timeline, events, policy, base, head, now }),
  ]);
  const agent = context.agent ?? identify(pushers, policy, written.claims.length > 0).agent;
  const made = withStandingClaims(written.claims, policy.agents[agent ?? '']?.standingClaims ?? []);
  const said = withStatements(context.suppose?.(made, diff.changes) ?? made, proseClaims(request.description));
  const categories = touchedPaths(diff.changes).map(categorizer(policy, diff.pipelineFiles));
  const claims = withRequiredChecks(said, agent ? requiredClaims(policy, [...new Set(categories)]) : []);
  const open = request.state === 'opened';
  const mayMerge = open && until === undefined && request.target_branch === project.defaultBranch;
  const withNames = mayMerge && agent !== undefined && policy.merge.upToDate === 'overlap';
  const changesCode =
    productChanges(diff.changes, categorizer(policy)).some(isSourceChange) &&
    (agent !== undefined || claims.length > 0);
  const [ci, approvals, writer, sinceBase] = await Promise.all([
    gatherCi(context, request, range, targetTip, claims, changesCode),
    gatherApprovals(project, request.iid, timeline, context.records),
    findWriter(events, request, timeline, pushers),
    compareWithTarget(project.repo, { base, target: targetTip, changes: diff.changes }, withNames),
  ]);

  const newest = timeline.versions[0]?.head_commit_sha ?? head;
  const trailing = until === undefined && (!request.diff_refs?.base_sha || (sourceTip ?? head) !== head);
  const [{ review, mark }, notices, branch, recentSizes, target] = await Promise.all([
    gatherReview(project, request, timeline, until),
    policyNotices(project.repo, targetTip, diff.changes, policy),
    mayMerge ? context.branch?.(targetTip) : undefined,
    // From the target's tip, as an agent could pick an old base whose budget was wider.
    recentSizesFor(diff.changes, project.repo, until === undefined ? targetTip : base, policy),
    open ? gatherTarget(context, request, range, until) : undefined,
  ]);
  const snapshot: Snapshot = {
    base,
    head,
    dirty: false,
    claims,
    claimsProblem: written.problem,
    ...diff,
    recentSizes,
    ...ci,
    notices: [...ci.notices, ...notices],
    request: {
      iid: request.iid,
      title: request.title,
      url: request.web_url,
      open,
      draft: request.draft,
      target: request.target_branch,
      defaultBranch: project.defaultBranch,
      author: request.author,
      createdAt: request.created_at,
      preparing: open && (trailing || newest !== head),
      pushedAt: timeline.pushedAt,
      firstHead: timeline.firstHead,
      retargetedAt: timeline.retargetedAt,
      editedAt: timeline.edit?.created_at,
      writer,
      pushers,
      ...withQueueRebase(request, pushers, approvals, context.records),
      review,
      clearedClaims: clearedClaims(context.records, { mr: request.iid, head, target: request.target_branch }),
      flakes: knownFlakes(context.records, context.now),
      patchId: await patchId(project.repo, base, head),
      stacked: sinceBase.overlap.length > 0 ? await findStacked(range, targetTip) : undefined,
      entryLostAt: ofType(context.records, 'inbox_lost').findLast(({ body }) => body.mr === request.iid)?.time,
      ...sinceBase,
      ...target,
      branch: branch?.health,
    },
  };
  return { snapshot, notes: timeline.notes, reviewMark: mark };
}

async function fetchCommits(
  { repo, id }: Project,
  request: MergeRequest,
): Promise<{ head: string; sourceTip?: string; targetTip: string }> {
  const sameProject = request.source_project_id === id;
  const requestRefs = `refs/merge-requests/${request.iid}/head*`;
  const branches = new Set([request.target_branch, ...(sameProject ? [request.source_branch] : [])]);
  await fetchRefs(repo, [`+${requestRefs}:${requestRefs}`, ...[...branches].map(branchSpec)]);
  const [targetTip, sourceTip] = await Promise.all([
    fetchedTip(repo, request.target_branch),
    sameProject ? fetchedTip(repo, request.source_branch) : undefined,
  ]);
  const head = request.sha ? await findCommit(repo, request.sha) : sourceTip;
  if (!targetTip)
    throw new PermitError(
      'NOT_FOUND',
      `The target branch ${request.target_branch} does not exist. Retarget the merge request.`,
    );
  if (!head)
    throw new PermitError('NOT_FOUND', `The head of !${request.iid} cannot be fetched yet. Try again in a moment.`);
  return { head, sourceTip, targetTip };
}

/** A flow's merge request is authored by the person who asked, but its opening event names the service account. */
async function findWriter(
  events: EventLog,
  request: MergeRequest,
  { edit }: Timeline,
  { ofHead }: Pushers,
): Promise<Account> {
  if (edit || !ofHead || ofHead.id === request.author.id) return edit?.author ?? request.author;
  const since = Date.parse(request.created_at) - 60_000;
  const opened = await ifAllowed(
    findEvent(
      events.read('created', { since }),
      (event) => event.target_type === 'MergeRequest' && event.target_iid === request.iid,
    ),
  );
  return opened ? authorOf(opened) : request.author;
}
