import { openIncidents } from '../../core/ledger/levels.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { shortSha } from '../../core/model/words.ts';
import { durationMs } from '../../core/policy/fields.ts';
import { listCommits } from '../../io/git/revisions.ts';
import { eventLog, isPushTo } from '../../io/gitlab/events.ts';
import { type ExecutorOptions, withExecutor } from '../executor/index.ts';
import { isDeploying } from './deploying.ts';
import { continueIncident, endIncident, openIncident, resumeIncident } from './incident.ts';
import type { MonitorReport, Sighting } from './model/production.ts';
import { isCurrentDeployment, look, pause, recordedCommit, startWatch, type Watch } from './watch.ts';

/** So that a service that flaps makes one incident, not many. */
const HEALTHY_LOOKS_TO_RECOVER = 3;

/** Checks production, and opens, follows or ends its incident. */
export function monitor(options: ExecutorOptions, context: RunContext = {}): Promise<MonitorReport> {
  return withExecutor(options, async (executor) => {
    const report: MonitorReport = {
      schema: 'permit-monitor/1',
      project: executor.project.path,
      dryRun: options.dryRun ?? false,
      status: 'off',
      actions: [],
      warnings: [],
    };
    const [run, { production }] = [{ ...executor, ...context, report }, executor.policy];
    // Nothing else would ever lift the freeze for an environment that the policy has dropped.
    for (const incident of openIncidents(executor.ledger.records))
      if (incident.body.environment !== production?.environment) await endIncident(run, incident);
    if (production) report.status = await check(await startWatch(run, production));
    return report;
  });
}

async function check(watch: Watch): Promise<MonitorReport['status']> {
  const incident = openIncidents(watch.ledger.records)[0] ?? (await resumeIncident(watch));
  if (incident) {
    const sighting = await lookForRecovery(watch);
    await (sighting.symptom ? continueIncident(watch, incident, sighting) : endIncident(watch, incident, sighting));
    return sighting.symptom ? 'incident' : 'recovered';
  }

  const deadline = Date.now() + durationMs(watch.production.incidentAfter);
  const sightings: Sighting[] = [];
  do {
    const sighting = await examine(watch);
    if (!sighting.symptom) return 'healthy';
    if (await mayBeDeploying(watch)) return 'deploying';
    sightings.push(sighting);
  } while (await pause(watch, deadline));
  await openIncident(watch, sightings);
  return 'incident';
}

async function lookForRecovery(watch: Watch): Promise<Sighting> {
  for (let looks = 1; ; looks++) {
    const sighting = await examine(watch);
    if (sighting.symptom || looks === HEALTHY_LOOKS_TO_RECOVER) return sighting;
    await pause(watch);
  }
}

async function examine(watch: Watch): Promise<Sighting> {
  const sighting = await look(watch);
  if (!sighting.commit || (await isCurrentDeployment(watch, sighting.commit))) return sighting;
  // A person may have recorded this rollback while we looked.
  if (!watch.report.dryRun) await watch.ledger.refresh();
  if (await isCurrentDeployment(watch, sighting.commit)) return sighting;
  const seen = `${sighting.seen}, where the ledger names ${shortSha(recordedCommit(watch) ?? '')}`;
  watch.report.last = { ...sighting, symptom: 'wrong_commit', seen };
  return watch.report.last;
}

/** By GitLab's own record of pushes, since a commit can carry any date. */
async function mayBeDeploying(watch: Watch): Promise<boolean> {
  const { project, production, branch } = watch;
  const [now, timeoutMs, recorded] = [Date.now(), durationMs(production.deployTimeout), recordedCommit(watch)];
  const live = new Set(recorded && (await listCommits(project.repo, ['--ignore-missing', recorded])));
  const ages: number[] = [];
  for await (const event of eventLog(project).read('pushed', { since: now - 2 * timeoutMs })) {
    if (isPushTo(event, branch) && !live.has(event.push_data?.commit_to ?? ''))
      ages.push(Math.max(0, now - Date.parse(event.created_at)));
  }
  return isDeploying(ages, timeoutMs);
}
