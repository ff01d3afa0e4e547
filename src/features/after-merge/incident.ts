import type { LedgerRecord } from '../../core/model/record.ts';
import { ifAllowed } from '../../io/gitlab/client.ts';
import { type Issue, listIssues, showIssue } from '../../io/gitlab/issues.ts';
import { openIncidentIssue, setIssueState, tells } from './issues.ts';
import type { Sighting } from './model/production.ts';
import { renderChangeNote, renderIncidentIssue, renderRecoveryNote } from './render/incident.ts';
import { actOnProduction, noteOnce, type ProductionRun, publicUrl, unlessRefused, type Watch } from './watch.ts';

type Incident = LedgerRecord<'incident'>;

const CLOCK_SKEW_MS = 3_600_000;

/** The issue comes first so that the record can name it, but the freeze does not depend on it. */
export async function openIncident(watch: Watch, sightings: readonly Sighting[]): Promise<void> {
  const seen = [...new Set(sightings.map((sighting) => sighting.seen))].join('; ');
  let issue: Issue | undefined;
  try {
    issue = (await findIssue(watch, watch.production.environment)) ?? (await createIssue(watch, sightings));
  } finally {
    await recordIncident(watch, { since: sightings[0]?.at ?? new Date().toISOString(), seen }, issue);
  }
}

/** The incident of a run that opened its issue and ended before the record. */
export async function resumeIncident(watch: Watch): Promise<Incident | undefined> {
  // A fault here must not keep us from looking at production. `openIncident` searches again.
  const issue = await findIssue(watch, watch.production.environment).catch(() => undefined);
  return issue && recordIncident(watch, { since: new Date(issue.created_at).toISOString(), seen: issue.title }, issue);
}

/** One note for each new kind of symptom, so that a long outage does not flood the issue. */
export async function continueIncident(watch: Watch, incident: Incident, sighting: Sighting): Promise<void> {
  const issue = await issueOf(watch, incident);
  if (!issue) {
    const { since: at, seen, issue: deleted } = incident.body;
    if (!deleted) await createIssue(watch, [{ at, seen }, sighting]);
    return;
  }
  // We closed it, and production failed again before the recovery was recorded.
  if (issue.state === 'closed' && issue.closed_by?.id === watch.self.id) await setState(watch, issue, 'reopen');
  const fact = symptomFact(sighting);
  if (!tells(issue.description, fact)) await noteOnce(watch, issue.iid, [fact], () => renderChangeNote(sighting));
}

/** The record comes last: until it is there, a later run finishes the rest. With no sighting, the watch has ended. */
export async function endIncident(run: ProductionRun, incident: Incident, sighting?: Sighting): Promise<void> {
  const issue = await issueOf(run, incident);
  if (issue) {
    await noteOnce(run, issue.iid, ['recovered'], () => renderRecoveryNote(incident.body, sighting));
    if (issue.state !== 'closed') await setState(run, issue, 'close');
  }
  const { environment } = incident.body;
  await run.ledger.append({
    type: 'recovery',
    body: { environment, incident: incident.seq, commit: sighting?.commit },
  });
  run.report.actions.push({ action: 'record', type: 'recovery' });
}

async function recordIncident(watch: Watch, facts: { since: string; seen: string }, found?: Issue): Promise<Incident> {
  const { production, ledger, report } = watch;
  const issue = found && { iid: found.iid, url: found.web_url };
  const body = { environment: production.environment, url: publicUrl(production), ...facts, issue };
  const record = await ledger.append({ type: 'incident', body });
  report.actions.push({ action: 'record', type: 'incident' });
  return record;
}

async function createIssue(watch: Watch, sightings: readonly Sighting[]): Promise<Issue | undefined> {
  const { project, production } = watch;
  const { environment } = production;
  const symptoms = new Set(sightings.filter(({ symptom }) => symptom).map(symptomFact));
  const facts = [currentIncident(watch, environment).fact, ...symptoms];
  const text = renderIncidentIssue({ environment, url: publicUrl(production) }, sightings);
  const open = (): Promise<Issue> => openIncidentIssue(project, facts, text);
  return reported(
    watch,
    await unlessRefused(watch, 'open an issue', () => actOnProduction(watch, { action: 'open_issue' }, open)),
  );
}

async function issueOf(run: ProductionRun, { body: { issue, environment } }: Incident): Promise<Issue | undefined> {
  return issue ? reported(run, await ifAllowed(showIssue(run.project, issue.iid))) : findIssue(run, environment);
}

async function findIssue(run: ProductionRun, environment: string): Promise<Issue | undefined> {
  const { fact, createdAfter } = currentIncident(run, environment);
  const issues = await ifAllowed(listIssues(run.project, { authorId: run.self.id, createdAfter }));
  return reported(
    run,
    issues?.findLast(({ description }) => tells(description, fact)),
  );
}

/** An incident is named after the record that ended the one before, so every run finds the same issue. */
function currentIncident({ ledger }: ProductionRun, environment: string): { fact: string; createdAfter?: string } {
  const before = ledger.records.findLast(({ type, body }) =>
    type === 'recovery' ? body.environment === environment : type === 'repair' && body.base === undefined,
  );
  return {
    fact: `incident ${environment} after ${before?.time ?? 'none'}`,
    createdAfter: before && new Date(Date.parse(before.time) - CLOCK_SKEW_MS).toISOString(),
  };
}

function symptomFact({ symptom }: Sighting): string {
  return `symptom ${symptom}`;
}

async function setState(run: ProductionRun, { iid }: Issue, event: 'close' | 'reopen'): Promise<void> {
  await unlessRefused(run, `${event} issue #${iid}`, () =>
    actOnProduction(run, { action: `${event}_issue`, issue: iid }, () => setIssueState(run.project, iid, event)),
  );
}

function reported({ report }: ProductionRun, issue: Issue | undefined): Issue | undefined {
  if (issue && report.schema === 'permit-monitor/1') report.issue = { iid: issue.iid, url: issue.web_url };
  return issue;
}
