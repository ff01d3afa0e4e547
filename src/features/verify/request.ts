import { verifySnapshot } from '../../core/decide/verify.ts';
import { standingOf } from '../../core/ledger/levels.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { Verification } from '../../core/model/verification.ts';
import { gatherMergeRequest } from '../../io/gather/merge-request.ts';
import { rememberRuns } from '../../io/gather/pipeline-jobs.ts';
import { loadPolicyFile } from '../../io/gather/policy.ts';
import { choosePolicy, withProject } from '../../io/gather/project.ts';
import { resolveAddress } from '../../io/gitlab/connection.ts';
import { eventLog } from '../../io/gitlab/events.ts';
import { showMergeRequest } from '../../io/gitlab/merge-requests.ts';
import { fetchRecords } from '../../io/ledger/of-project.ts';
import { recompute } from '../../verifiers/recompute.ts';
import { readBranch } from '../executor/index.ts';

export interface VerifyRequestOptions {
  /** A policy file to try out in place of the default branch's. */
  policy?: string;
  /** Where `GITLAB_HOST` and `GITLAB_TOKEN` are read. Default: this process's environment. */
  env?: NodeJS.ProcessEnv;
}

/** Verifies a GitLab merge request. Writes nothing. */
export async function verifyRequest(
  url: string,
  { env = process.env, ...options }: VerifyRequestOptions = {},
): Promise<Verification> {
  const { iid } = resolveAddress(url, env);
  if (iid === undefined) {
    throw new PermitError(
      'USAGE',
      'That is no merge request address. Pass one that ends in /-/merge_requests/NUMBER, or --repo DIR for a local repository.',
    );
  }
  return withProject(url, env, async (project) => {
    rememberRuns(project);
    const request = await showMergeRequest(project, iid);
    const given = options.policy === undefined ? undefined : await loadPolicyFile(options.policy);
    const policy = await choosePolicy(project, given);
    const events = eventLog(project);
    const { records, problems } = await fetchRecords(project, policy, events);
    const now = Date.now();
    const { snapshot } = await gatherMergeRequest(
      {
        project,
        policy,
        records,
        events,
        now,
        recompute,
        branch: (tip) => readBranch(project, tip, records),
      },
      request,
    );
    const frozen = problems[0] && `the ledger needs repair: ${problems[0].message}`;
    return verifySnapshot(snapshot, policy, { ...standingOf(records), ...(frozen && { frozen }) }, now).verification;
  });
}
