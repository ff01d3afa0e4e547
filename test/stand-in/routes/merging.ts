import { fullMergeRequest, issuableIdentity } from '../entities/issuables.ts';
import { basicUser } from '../entities/users.ts';
import { flag, mergeRequestOf, Reply, type Request, route } from '../server/route.ts';
import { hasTrains } from '../services/cars.ts';
import { approve, canApprove, hasApproved, unapprove } from '../services/merge-requests.ts';
import { cancelAutoMerge, merge } from '../services/merging.ts';
import { requestRebase } from '../services/rebase.ts';
import { joinTrain } from '../services/trains.ts';

const MR = '/projects/:id/merge_requests/:iid';

function approvalsEntity(request: Request) {
  const { gl, user } = request;
  const mr = mergeRequestOf(request);
  const needed = mr.project.settings.approvals_before_merge;
  const basic = {
    user_has_approved: hasApproved(mr, user),
    user_can_approve: canApprove(mr, user),
    approved: mr.approvals.length > 0,
    approved_by: mr.approvals.map(({ user, at }) => ({
      user: basicUser(gl, user),
      ...(gl.switches.approvedAt && { approved_at: at }),
    })),
  };
  if (!gl.switches.enterprise) return basic;
  return {
    ...issuableIdentity(mr),
    ...basic,
    merge_status: mr.conflicts ? 'cannot_be_merged' : 'can_be_merged',
    approved: mr.approvals.length >= needed,
    approvals_required: needed,
    approvals_left: Math.max(0, needed - mr.approvals.length),
    require_password_to_approve: false,
    suggested_approvers: [],
    approvers: [],
    approver_groups: [],
    approval_rules_left: [],
    has_approval_rules: needed > 0,
    merge_request_approvers_available: needed > 0,
    multiple_approval_rules_available: needed > 0,
  };
}

export const mergingRoutes = [
  route(`GET ${MR}/approvals`, 'anon', approvalsEntity),
  route(`POST ${MR}/approve`, '', (request) => {
    approve(request.gl, mergeRequestOf(request), request.user, request.params.sha);
    return approvalsEntity(request);
  }),
  route(`POST ${MR}/unapprove`, '', (request) => {
    unapprove(request.gl, mergeRequestOf(request), request.user);
    return approvalsEntity(request);
  }),
  route(`PUT ${MR}/merge`, '', async (request) => {
    const { gl, user, params } = request;
    const mr = mergeRequestOf(request);
    const autoMerge = flag(params.auto_merge ?? params.merge_when_pipeline_succeeds);
    await (autoMerge && hasTrains(mr.project) ? joinTrain : merge)(gl, mr, user, {
      sha: params.sha,
      squash: flag(params.squash),
      autoMerge,
      removeSourceBranch: flag(params.should_remove_source_branch),
      mergeCommitMessage: params.merge_commit_message,
      squashCommitMessage: params.squash_commit_message,
    });
    return fullMergeRequest(gl, mr, user);
  }),
  route(`POST ${MR}/cancel_merge_when_pipeline_succeeds`, '', (request) =>
    cancelAutoMerge(request.gl, mergeRequestOf(request), request.user),
  ),
  route(`PUT ${MR}/rebase`, '', async (request) => {
    await requestRebase(request.gl, mergeRequestOf(request), request.user);
    return new Reply(202, { rebase_in_progress: true });
  }),
];
