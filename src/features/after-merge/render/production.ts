import { listOf, shortSha } from '../../../core/model/words.ts';
import { plain } from '../../../core/render/plain.ts';
import type { DeployedReport, MonitorReport, ProductionAction } from '../model/production.ts';

export function renderProduction(report: DeployedReport | MonitorReport): string {
  const { actions, warnings, dryRun } = report;
  return [summary(report), ...actions.map((action) => `  ${describe(action, dryRun)}`), ...warnings]
    .map(plain)
    .join('\n');
}

function summary(report: DeployedReport | MonitorReport): string {
  const { environment, last } = report;
  const expected = 'expected' in report && report.expected ? shortSha(report.expected) : undefined;
  const issue = 'issue' in report && report.issue ? ` ${report.issue.url}` : '';
  return {
    off: 'The policy names no production. Nothing to do.',
    live: `${environment} serves ${last?.seen}.`,
    pending: `${expected ? `${expected} is not live in ${environment} yet` : `Nothing new is live in ${environment}`}. Last seen: ${last?.seen}.`,
    missed: `${expected} did not go live in ${environment} in time. Last seen: ${last?.seen}. Check the deployment.`,
    healthy: `${environment} is healthy and serves ${last?.seen}.`,
    deploying: `${environment} showed ${last?.seen}. A deployment may be under way, so this is no incident yet.`,
    incident: `Incident in ${environment}: ${last?.seen}. Nothing merges hands-off until it recovers.${issue}`,
    recovered: `${environment} has recovered and serves ${last?.seen}.${issue}`,
  }[report.status];
}

const VERBS = {
  record: ['Recorded', 'Would record'],
  open_issue: ['Opened', 'Would open'],
  note: ['Wrote a note on', 'Would write a note on'],
  close_issue: ['Closed', 'Would close'],
  reopen_issue: ['Reopened', 'Would reopen'],
} as const;

function describe(action: ProductionAction, dryRun: boolean): string {
  const verb = VERBS[action.action][dryRun ? 1 : 0];
  if (action.action !== 'record') return `${verb} ${'issue' in action ? `issue #${action.issue}` : 'an issue'}`;
  if (action.type !== 'deployment') return `${verb} the ${action.type}`;
  const shipped = listOf(
    action.mergeRequests.map((mr) => `!${mr}`),
    10,
  );
  return `${verb} the deployment of ${shortSha(action.commit)}${shipped && `, with ${shipped}`}`;
}
