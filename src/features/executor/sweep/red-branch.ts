import { changesDocsOnly, isHandsOff } from '../../../core/ledger/merges.ts';
import { type LedgerRecord, ofType } from '../../../core/model/record.ts';
import { shortSha } from '../../../core/model/words.ts';
import type { Branch } from '../../../io/gather/branch.ts';
import type { CiJob } from '../../../io/gather/pipeline-jobs.ts';
import { listCommits } from '../../../io/git/revisions.ts';
import { ifAllowed } from '../../../io/gitlab/client.ts';
import { retryJob, testSuites } from '../../../io/gitlab/pipelines.ts';
import { openRevertRequest } from '../apply/revert-request.ts';
import { type FailedJob, remedyFor } from '../decide/breakage.ts';
import { renderRevertRequest } from '../render/revert-request.ts';
import { act, branchOf, record, type Session } from './session.ts';

type FirstRed = NonNullable<Branch['firstRed']>;

/** Takes the next step about a red default branch. Each is read off GitLab and the ledger, so none is taken twice. */
export async function mendBranch(session: Session): Promise<void> {
  const { project, ledger, policy, report } = session;
  const { firstRed } = await branchOf(session);
  if (!firstRed) return;
  const { commit, run, earlier } = firstRed;
  const warn = (more: string): void => {
    report.warnings.push(
      `${project.defaultBranch} is red since ${shortSha(commit)}, so every merge needs a person. ${more}`.trim(),
    );
  };
  const merge = ofType(ledger.records, 'merge').findLast(({ body }) => body.commit === commit);
  if (!merge) return warn('');
  const { mr } = merge.body;
  const [parent, url] = [await parentOf(session, merge), run.source.url ?? ''];
  const before = earlier.find((one) => one.commit === parent);
  // Reviewed merges are counted by the same rule, so that the dashboard can compare the two.
  if (before?.result === 'green' && firstRed.failing.length > 0)
    await record(session, { type: 'red_pipeline', body: { mr, merge: merge.seq, commit, url } });
  if (!isHandsOff(merge) || policy.mode !== 'enforce') return warn('');
  const isAboutIt = ({ body }: LedgerRecord<'revert' | 'revert_request'>): boolean => body.merge === merge.seq;
  if (ofType(ledger.records, 'revert').some(isAboutIt)) return warn(`!${mr} has been reverted.`);
  const proposed = ofType(ledger.records, 'revert_request').find(isAboutIt);
  if (proposed) return warn(`!${proposed.body.request} was opened to revert !${mr}.`);

  const remedy = remedyFor({
    isRunning: run.runningSince !== undefined,
    isDocsOnly: changesDocsOnly(merge),
    failed: await failedJobs(session, firstRed),
    parent: before && { result: before.result, jobs: before.run.jobs },
  });
  if (remedy.step === 'wait') return warn(`What !${mr} has to do with it is not known yet.`);
  if (remedy.step === 'report') return warn(`That is the merge of !${mr}, but nobody is blamed: ${remedy.why}.`);
  if (remedy.step === 'revert') {
    await proposeRevert(session, merge, { ...remedy, parent, url });
    return warn(`It fails twice with !${mr}, which a person should revert.`);
  }
  for (const { id, name } of remedy.jobs)
    await act(session, { action: 'retry', mr, job: name }, () => retryJob(project, id));
  warn(`That is the merge of !${mr}, whose failed jobs get one more try.`);
}

/** A fast-forward lands all of a request's commits at once. */
async function parentOf({ project, ledger }: Session, { body }: LedgerRecord<'merge'>): Promise<string> {
  if (body.onto) return body.onto;
  const base = ofType(ledger.records, 'verification').find(({ seq }) => seq === body.verification)?.body.base;
  if (body.commit === body.head && base) return base;
  return (await listCommits(project.repo, ['--max-count=1', `${body.commit}^`]))[0] ?? '';
}

function failedJobs({ project }: Session, { failing, attempts }: FirstRed): Promise<(CiJob & FailedJob)[]> {
  return Promise.all(
    failing.map(async (job) => {
      const tried = attempts.filter(({ name }) => name === job.name).length;
      const suites =
        tried > 1 && job.reports.includes('junit') ? await ifAllowed(testSuites(project, job.pipelineId)) : [];
      const failsTests = (suites ?? [])
        .filter(({ name }) => name === job.name || name === job.group)
        .some(({ test_cases }) => test_cases.some(({ status }) => status === 'failed' || status === 'error'));
      return { ...job, stage: job.item.stage, attempts: tried, failsTests };
    }),
  );
}

async function proposeRevert(
  session: Session,
  merge: LedgerRecord<'merge'>,
  { jobs, demotes, parent, url }: { jobs: FailedJob[]; demotes: boolean; parent: string; url: string },
): Promise<void> {
  const { mr, commit, agent, categories } = merge.body;
  const subject = { mr, merge: merge.seq };
  const blame = {
    commit,
    agent,
    categories: categories.map(({ name }) => name),
    jobs: jobs.map(({ name }) => name),
    url,
  };
  // The demotion comes first, so that it holds even where the request cannot be opened.
  const demotion = demotes ? await record(session, { type: 'breakage', body: { ...subject, ...blame } }) : undefined;
  const branch = `permit/revert/${mr}-${shortSha(commit)}`;
  const revert = { branch, landed: commit, parent, ...renderRevertRequest(merge, jobs, demotion) };
  await act(session, { action: 'open_revert', mr }, async () => {
    const { iid, web_url } = await openRevertRequest(session.project, session.self, revert);
    await record(session, { type: 'revert_request', body: { ...subject, request: iid, url: web_url } });
  });
}
