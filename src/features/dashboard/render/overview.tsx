import type { VNode } from 'preact';
import { mayBeGroupKey, READ_WITH_GROUP_KEY } from '../../../core/ledger/unlisted-key.ts';
import { clip, count } from '../../../core/model/words.ts';
import { Card, Time, WebLink } from '../../../core/render/page/parts.tsx';
import { sentence } from '../../../core/render/page/words.ts';
import type { DashboardView } from '../view/index.ts';
import { Agents, shownAgents } from './agents.tsx';
import { Audit } from './audit.tsx';
import { Charts } from './charts.tsx';
import { FirstSteps } from './first-steps.tsx';
import { Rows } from './list.tsx';
import { HandsOffRecord } from './outcomes.tsx';
import { LIST_PAGE } from './paging.ts';
import type { PageProps } from './parts.tsx';
import { Deployments, Incidents } from './production.tsx';
import { Figures } from './totals.tsx';
import { Waiting } from './waiting.tsx';

const MAX_RECENT = 6;

export function Overview(props: PageProps): VNode {
  const { view } = props;
  const agents = shownAgents(view.agents);
  const hasWork = view.requests.length > 0;
  const isNew = view.records.length === 0 && view.check.problems.length === 0;
  return (
    <>
      <div class="heading">
        <h1>{view.project ? <WebLink url={view.project.url}>{view.project.path}</WebLink> : 'Agent autonomy'}</h1>
        <p>{isNew ? 'Nothing is recorded yet.' : headline(view)}</p>
      </div>
      <Notices view={view} />
      <div class={isNew ? 'first new' : 'first'}>
        {isNew ? <FirstSteps view={view} /> : <Waiting {...props} />}
        <Agents title="Who may do what" agents={agents} others={view.agents.slice(agents.length)} />
      </div>
      <Charts {...props} agents={agents} />
      {hasWork && (
        <>
          <Figures rows={view.requests} />
          <HandsOffRecord rows={view.requests} />
          <Card id="recent" title="Latest merge requests" aside={<a href={LIST_PAGE}>See all, and filter</a>}>
            <Rows rows={view.requests.slice(0, MAX_RECENT)} hrefOf={({ mr }) => props.paging.hrefOf(mr)} />
          </Card>
        </>
      )}
      {!isNew && (
        <div class="pair">
          <Deployments {...props} />
          <div class="stack">
            <Incidents {...props} />
            <Audit view={view} />
          </div>
        </div>
      )}
    </>
  );
}

function headline({ waiting, agents }: DashboardView): string {
  const trusted = agents.filter(({ tracks }) => tracks.some(({ level }) => level === 'hands_off')).length;
  const waits =
    waiting.length === 0
      ? 'No merge request waits'
      : count(waiting.length, 'merge request waits', 'merge requests wait');
  const holds =
    trusted === 0
      ? 'No agent is hands-off'
      : `${trusted} of ${count(agents.length, 'agent')} ${trusted === 1 ? 'is' : 'are'} hands-off in some category`;
  return `${waits} for a person. ${holds}.`;
}

/** What overrides the levels below. */
function Notices({ view: { check, frozen, incidents, policy } }: { view: DashboardView }): VNode {
  const incident = incidents.findLast(({ recoveredAt }) => !recoveredAt)?.record.body;
  const stopsMerging = check.problems.some(({ code }) => code !== 'bad_record');
  return (
    <>
      {check.problems.length > 0 && (
        <p class="notice bad">
          <strong>The ledger has {count(check.problems.length, 'problem')}.</strong>{' '}
          {mayBeGroupKey(check.problems) && `${READ_WITH_GROUP_KEY} Otherwise: `}
          {stopsMerging
            ? 'Nothing merges until it is sound, and this page counts only the records that can be trusted.'
            : 'Merging goes on, but a record that this page counts is not as its signer should have written it.'}{' '}
          <a href="#audit">See the audit</a>
        </p>
      )}
      {frozen && (
        <p class="notice warn">
          <strong>Merging is frozen.</strong> {sentence(clip(frozen, 400))} A Maintainer lifts it with{' '}
          <code>permit freeze --lift</code>.
        </p>
      )}
      {incident && (
        <p class="notice bad">
          <strong>An incident is open.</strong> Every merge needs a person: {clip(incident.environment, 80)} has been
          unhealthy since <Time at={incident.since} />. <a href="#incidents">See the incident</a>
        </p>
      )}
      {policy.mode === 'observe' && (
        <p class="notice info">
          <strong>Observe mode.</strong> Agents earn levels, but people do all the merging.
        </p>
      )}
    </>
  );
}
