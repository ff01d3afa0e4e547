import { EXECUTOR_BRANCH } from '../../../core/model/setup.ts';
import { listOf } from '../../../core/model/words.ts';
import type { PagesState } from '../installation.ts';
import {
  exposing,
  type InstallationFacts,
  mendedByInit,
  OR_SEPARATE,
  problem,
  type SetupCheck,
  warning,
} from './diagnosis.ts';

export const pipelines: SetupCheck<InstallationFacts> = {
  name: 'executor_pipeline',
  *faults({ home, lastRun }) {
    if (!home.ciEnabled)
      yield exposing(
        `CI/CD is off in ${home.path}`,
        `Turn it on, under Settings > General > Visibility. ${OR_SEPARATE}`,
      );
    if (!home.ciPath)
      yield exposing(
        `the CI file of ${home.path} is kept elsewhere, and ${EXECUTOR_BRANCH} would run that in place of its own`,
        `Keep it in the repository, under Settings > CI/CD > General pipelines. ${OR_SEPARATE}`,
      );
    if (lastRun?.status === 'failed')
      yield warning("the executor's latest pipeline failed", `Read its log: ${lastRun.url}`);
  },
  passed: ({ lastRun }) => lastRun && "the executor's latest pipeline passed",
};

export const schedule: SetupCheck<InstallationFacts> = {
  name: 'schedule',
  *faults({ home, schedules, group }) {
    const ours = schedules.filter(({ forExecutor }) => forExecutor);
    const summary = `Run the executor every ${group ? 'ten minutes' : 'hour'}, which spends CI minutes`;
    if (ours.length === 0)
      yield mendedByInit('no schedule runs the executor', { type: 'create_schedule', project: home.path, summary });
    else if (!ours.some(({ active }) => active))
      yield warning(
        "the executor's schedule is switched off",
        'Take it over and activate it, under Build > Pipeline schedules.',
      );
    if (ours.some(({ hasVariables }) => hasVariables))
      yield problem("the executor's schedule sets variables", 'Remove them, under Build > Pipeline schedules.');
  },
  passed: ({ schedules }) =>
    `a schedule runs the executor (${schedules.find((each) => each.forExecutor && each.active)?.cron})`,
};

export const webhook: SetupCheck<InstallationFacts> = {
  name: 'webhook',
  *faults({ project, webhooks }) {
    const summary = 'Wake the executor on merge request events, through a webhook and a trigger token';
    if (webhooks.length === 0)
      yield mendedByInit(
        'no webhook wakes the executor, so it waits for its schedule',
        { type: 'create_webhook', project: project.path, summary },
        'warning',
      );
    for (const { events, disabled } of webhooks) {
      const others = events.filter((event) => event !== 'merge_requests');
      const fix = 'Leave only "Merge request events" ticked, under Settings > Webhooks.';
      if (others.length > 0)
        yield problem(
          `the webhook also fires on ${listOf(others)} events, which the executor's own work sets off`,
          fix,
        );
      else if (events.length === 0) yield warning('the webhook fires on nothing', fix);
      if (disabled)
        yield warning(
          'GitLab has paused the webhook after failed deliveries',
          'Read them and send a test, under Settings > Webhooks.',
        );
    }
  },
  passed: () => 'a webhook wakes the executor on merge request events only',
};

/** Why the dashboard may not be published as this project's Pages site, if there is a reason. */
export function pagesObstacle(state: PagesState, path: string): string | undefined {
  if (state === 'taken') return `${path} already has a Pages site, which the dashboard will not replace`;
  return state === 'unavailable'
    ? `Pages is off in ${path}, or the executor is no Maintainer there and cannot see what it serves`
    : undefined;
}

export const pages: SetupCheck<InstallationFacts> = {
  name: 'pages',
  *faults({ pages: state, home }) {
    const obstacle = pagesObstacle(state, home.path);
    if (obstacle) yield warning(obstacle, `Set \`dashboard.publish\` to artifact in the policy. ${OR_SEPARATE}`);
  },
  passed: ({ policy }) =>
    policy.dashboard.publish === 'pages' ? 'the dashboard replaces no other Pages site' : undefined,
};
