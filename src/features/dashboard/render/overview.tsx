import type { VNode } from 'preact';
import { count } from '../../../core/model/words.ts';
import { Card, WebLink } from '../../../core/render/page/parts.tsx';
import type { DashboardView } from '../view/index.ts';
import { Agents, shownAgents } from './agents.tsx';
import { Audit } from './audit.tsx';
import { Charts } from './charts.tsx';
import { FirstSteps } from './first-steps.tsx';
import { Rows } from './list.tsx';
import { Notices } from './notices.tsx';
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
