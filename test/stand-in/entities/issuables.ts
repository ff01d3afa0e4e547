import { canMerge } from '../services/access.ts';
import { versionDiff } from '../services/diffs.ts';
import { tasksOf } from '../services/markdown.ts';
import { checkMergeability, detailedMergeStatus, hasOpenThreads, squashesOnMerge } from '../services/merging.ts';
import {
  headOf,
  type Instance,
  type Issue,
  isDraft,
  latestVersion,
  type MergeRequest,
  type Noteable,
  type User,
  webUrl,
} from '../state.ts';
import { basicPipeline, fullPipeline } from './pipelines.ts';
import { basicUser } from './users.ts';

export function issuableIdentity(item: Noteable) {
  const { id, iid, title, description, state } = item;
  return {
    id,
    iid,
    project_id: item.project.id,
    title,
    description,
    state,
    created_at: item.createdAt,
    updated_at: item.updatedAt,
  };
}

function issuable(gl: Instance, item: Noteable) {
  const short = `${item.type === 'Issue' ? '#' : '!'}${item.iid}`;
  const tasks = tasksOf(item.description ?? '');
  return {
    ...issuableIdentity(item),
    task_completion_status: { count: tasks.length, completed_count: tasks.filter(({ checked }) => checked).length },
    closed_by: basicUser(gl, item.closedBy),
    closed_at: item.closedAt ?? null,
    user_notes_count: item.notes.filter((note) => !note.system).length,
    upvotes: 0,
    downvotes: 0,
    author: basicUser(gl, item.author),
    assignees: item.assignees.map((user) => basicUser(gl, user)),
    assignee: basicUser(gl, item.assignees[0]),
    labels: item.labels,
    milestone: null,
    discussion_locked: null,
    references: { short, relative: short, full: item.project.path + short },
    web_url: webUrl(gl, item),
    time_stats: { time_estimate: 0, total_time_spent: 0, human_time_estimate: null, human_total_time_spent: null },
    imported: false,
    imported_from: 'none',
  };
}

export function issueEntity(gl: Instance, issue: Issue) {
  const { issueType, confidential } = issue;
  return { ...issuable(gl, issue), type: issueType.toUpperCase(), issue_type: issueType, confidential, due_date: null };
}

/** A list item: no `diff_refs`, `head_pipeline` or `changes_count`, and mergeability as last checked. */
export function basicMergeRequest(gl: Instance, mr: MergeRequest) {
  return {
    ...issuable(gl, mr),
    merged_by: basicUser(gl, mr.mergedBy),
    merge_user: basicUser(gl, mr.mergedBy ?? mr.autoMerge?.user),
    merged_at: mr.mergedAt ?? null,
    target_branch: mr.targetBranch,
    source_branch: mr.sourceBranch,
    reviewers: mr.reviewers.map((user) => basicUser(gl, user)),
    source_project_id: mr.sourceProject.id,
    target_project_id: mr.project.id,
    draft: isDraft(mr),
    work_in_progress: isDraft(mr),
    merge_when_pipeline_succeeds: mr.autoMerge !== undefined,
    merge_status: mr.conflicts === undefined ? 'unchecked' : mr.conflicts ? 'cannot_be_merged' : 'can_be_merged',
    detailed_merge_status: detailedMergeStatus(mr),
    merge_after: null,
    approvals_before_merge: null,
    sha: headOf(mr),
    merge_commit_sha: mr.mergeCommit ?? null,
    squash_commit_sha: mr.squashCommit ?? null,
    should_remove_source_branch: null,
    force_remove_source_branch: mr.removeSourceBranch,
    prepared_at: mr.forcedStatus === 'preparing' ? null : mr.versions[0]!.createdAt,
    reference: `!${mr.iid}`,
    squash: mr.squash,
    squash_on_merge: squashesOnMerge(mr),
    has_conflicts: mr.conflicts === true,
    blocking_discussions_resolved: !hasOpenThreads(mr),
  };
}

export async function fullMergeRequest(gl: Instance, mr: MergeRequest, viewer: User | undefined) {
  await checkMergeability(mr);
  const version = latestVersion(mr);
  const basic = basicMergeRequest(gl, mr);
  const prepared = mr.forcedStatus !== 'preparing';
  const { files, size } = await versionDiff(gl, mr, version);
  return {
    ...basic,
    subscribed: false,
    changes_count: prepared && files.length > 0 ? size : null,
    latest_build_started_at: null,
    latest_build_finished_at: null,
    first_deployed_to_production_at: null,
    pipeline: mr.headPipeline ? basicPipeline(gl, mr.headPipeline) : null,
    head_pipeline: mr.headPipeline ? fullPipeline(gl, mr.headPipeline) : null,
    diff_refs: prepared ? { base_sha: version.base, head_sha: version.head, start_sha: version.start } : null,
    merge_error: mr.mergeError ?? null,
    first_contribution: false,
    user: { can_merge: viewer !== undefined && canMerge(mr.project, viewer, mr.targetBranch) },
  };
}
