import { failedOnBase, jobsOn } from '../claims/failure-excuses.ts';
import { ALLOWED_TO_FAIL, isAllowedFailure } from '../claims/job-results.ts';
import { lostSinceAncestor } from '../guards/tests-vanished.ts';
import { isPresent } from '../model/evidence.ts';
import { count, listOf, shortSha } from '../model/words.ts';
import { hasRole } from '../policy/jobs.ts';
import type { Case, Concern } from './case.ts';
import type { PipelineState } from './pipeline-state.ts';

/** What a green pipeline can hide. None of it is laid at the agent's door. */
export function* aboutTestRuns(facts: Case, { awaited, settledAt: since }: PipelineState): Generator<Concern> {
  const { request, onHead, onBase, policy, results, level } = facts;
  if (!request || awaited) return;

  const broken = jobsOn(onHead)
    .filter(hasRole(policy, 'tests'))
    .filter((job) => isAllowedFailure(job) && !failedOnBase(facts, job));
  const claimed = results.find(({ verdict, reason }) => verdict === 'unverifiable' && reason.endsWith(ALLOWED_TO_FAIL));
  const message =
    broken.length > 0
      ? `${listOf(broken.map(({ name }) => name))} may fail and did, but not on the base`
      : claimed?.reason;
  if (message)
    yield { code: 'allowed_failure', message, next: 'Retry the job, or have a person look at it and approve.', since };

  if (level !== 'hands_off') return;
  for (const { detail } of onHead.unreadScans ?? []) {
    const next = 'Retry the job or make its report readable, or have a person look at its findings and approve.';
    yield { code: 'scan_unread', message: `a scanner's findings are unknown: ${detail}`, next, since };
  }

  if (!isPresent(onHead.reports.tests) || isPresent(onBase.reports.tests)) return;
  const uncompared = {
    code: 'tests_uncompared',
    next: 'Run a pipeline on the target branch and rebase on it, or have a person approve.',
    since,
  };
  if (!onBase.ancestor) {
    yield {
      ...uncompared,
      message: 'no test report of the base, or of a commit before it, shows which tests should run',
    };
    return;
  }
  const { doubtful } = lostSinceAncestor(facts, policy);
  if (doubtful.length > 0) {
    const gone = `${count(doubtful.length, 'test')} ran on ${shortSha(onBase.ancestor.commit)} and not here`;
    yield { ...uncompared, message: `${gone}, which the target's own later changes may explain` };
  }
}
