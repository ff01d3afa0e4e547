import type { VNode } from 'preact';
import { count, listOf } from '../../../core/model/words.ts';
import { Card, LeftOut } from '../../../core/render/page/parts.tsx';
import type { AgentView } from '../view/agents.ts';
import { Agents } from './agents.tsx';
import { Charts } from './charts.tsx';
import { Events } from './history.tsx';
import { Rows } from './list.tsx';
import { Notices } from './notices.tsx';
import { HandsOffRecord } from './outcomes.tsx';
import { listAddress } from './paging.ts';
import type { PageProps } from './parts.tsx';
import { Figures } from './totals.tsx';

const MAX_REQUESTS = 25;

export function AgentPage({ agent, ...props }: PageProps & { agent: AgentView }): VNode {
  const { name, history, requests } = agent;
  const counted = { rows: requests, within: { agent: name } };
  return (
    <>
      <div class="heading">
        <h1>{name}</h1>
        <p>{headline(agent)}</p>
      </div>
      <Notices view={props.view} />
      <Agents title="Levels" agents={[agent]} />
      <Charts {...props} agents={[agent]} />
      <Card id="moves" title="Why its levels moved">
        {history.length === 0 ? (
          <p class="empty">They have not moved.</p>
        ) : (
          <ul class="rows events">
            <Events events={history} paging={props.paging} />
          </ul>
        )}
      </Card>
      <Figures {...counted} />
      <HandsOffRecord {...counted} />
      <Card id="recent" title="Its merge requests, with their evidence">
        <Rows rows={requests.slice(0, MAX_REQUESTS)} hrefOf={({ mr }) => props.paging.hrefOf(mr)} />
        <LeftOut total={requests.length} shown={MAX_REQUESTS}>
          <a href={listAddress({ agent: name })}>See all</a>
        </LeftOut>
      </Card>
    </>
  );
}

function headline({ listed, tracks }: AgentView): string {
  if (!listed) return 'The policy no longer lists this agent, so it is assisted everywhere.';
  const alone = tracks.filter(({ level }) => level === 'hands_off');
  const where = alone.map(({ category, reach }) => `${category} (up to ${count(reach, 'line')})`);
  return alone.length > 0
    ? `Its level lets it merge alone in ${listOf(where, 20)}.`
    : 'A person approves all its changes.';
}
