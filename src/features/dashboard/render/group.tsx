import type { VNode } from 'preact';
import { clip, count, listOf } from '../../../core/model/words.ts';
import { Badge, Card, LeftOut, type Tone, WebLink } from '../../../core/render/page/parts.tsx';
import { duration, sentence } from '../../../core/render/page/words.ts';
import type { GroupView, MemberRow, MemberView } from '../view/group.ts';
import { longestWaitFirst } from '../view/rows.ts';
import { renderPage } from './layout.tsx';
import { FILTER_SCRIPT, FilteredList } from './list.tsx';
import { HandsOffRecord } from './outcomes.tsx';
import { INDEX_PAGE, LIST_PAGE, listAddress } from './paging.ts';
import { byline, LevelTag, Title } from './parts.tsx';
import { Count, Figures } from './totals.tsx';

const MAX_WAITING = 100;

const HOLDS: Record<MemberView['holds'][number], [Tone, string]> = {
  damaged: ['bad', 'Ledger damaged'],
  frozen: ['warn', 'Frozen'],
  incident: ['bad', 'Incident'],
  observe: ['quiet', 'Observing'],
};

/** By file name. */
export function renderGroupPages(view: GroupView): Map<string, () => string> {
  const rows = view.members.flatMap(({ rows }) => rows).sort((a, b) => Date.parse(b.since) - Date.parse(a.since));
  const list = <FilteredList rows={rows} hrefOf={({ project, href }) => href && `./${project}/${href}`} />;
  const overview = <GroupOverview {...view} rows={rows} />;
  const title = view.group;
  return new Map([
    [LIST_PAGE, () => renderPage({ view, section: 'requests', title, script: FILTER_SCRIPT, children: list })],
    [INDEX_PAGE, () => renderPage({ view, section: 'overview', title, children: overview })],
  ]);
}

function ProjectLink({ project }: { project: string }): VNode {
  return <a href={`./${project}/${INDEX_PAGE}`}>{project}</a>;
}

function GroupOverview({ group, frozen, members, failures, now, rows }: GroupView & { rows: MemberRow[] }): VNode {
  const waiting = longestWaitFirst(rows);
  return (
    <>
      <div class="heading">
        <h1>{group}</h1>
        <p>
          {count(members.length + failures.length, 'project')}.{' '}
          {count(waiting.length, 'merge request waits', 'merge requests wait')} for a person.
        </p>
      </div>
      {frozen && (
        <p class="notice warn">
          <strong>The group is frozen.</strong> {sentence(clip(frozen, 400))} A Maintainer lifts it with{' '}
          <code>permit freeze --lift --group {group}</code>.
        </p>
      )}
      {failures.map(({ project, message }) => (
        <p key={project} class="notice bad">
          <strong>{project} could not be read.</strong> {clip(message, 400)}
        </p>
      ))}
      <div class="first">
        <Card id="waiting" title="Waiting for you">
          {waiting.length === 0 && <p class="empty">No merge request needs a person.</p>}
          <ul class="rows">
            {waiting.slice(0, MAX_WAITING).map((request) => (
              <li key={`${request.project}!${request.mr}`}>
                <p class="title">
                  <WebLink url={request.url}>
                    <Title request={request} />
                  </WebLink>
                </p>
                {request.reasons.map((reason) => (
                  <p class="reason" key={reason}>
                    {clip(reason, 200)}
                  </p>
                ))}
                <p class="meta">
                  <ProjectLink project={request.project} /> · {byline(request)} ·{' '}
                  {duration(now - Date.parse(request.since))}
                </p>
              </li>
            ))}
          </ul>
          <LeftOut total={waiting.length} shown={MAX_WAITING}>
            <a href={listAddress({ mark: 'waiting' })}>See all</a>
          </LeftOut>
        </Card>
        <Card id="projects" title="Projects">
          <ul class="rows">
            {members.map((member) => (
              <Member key={member.project} {...member} />
            ))}
          </ul>
        </Card>
      </div>
      <Figures rows={rows} />
      <HandsOffRecord rows={rows} />
    </>
  );
}

function Member({ project, rows, levels, holds }: MemberView): VNode {
  return (
    <li>
      <p class="title">
        <ProjectLink project={project} />
        {holds.map((hold) => [
          ' ',
          <Badge key={hold} tone={HOLDS[hold][0]}>
            {HOLDS[hold][1]}
          </Badge>,
        ])}
      </p>
      <p class="meta">
        <Count rows={rows} of={{ project, mark: 'merged' }} noun="merge" /> ·{' '}
        <Count rows={rows} of={{ project, mark: 'waiting' }} /> waiting
      </p>
      {(['hands_off', 'supervised'] as const).map((level) => {
        const held = levels
          .filter((row) => row.level === level)
          .map(({ agent, category }) => `${agent} in ${category}`);
        return (
          held.length > 0 && (
            <p key={level} class="meta">
              <LevelTag level={level} /> {listOf(held, 8)}
            </p>
          )
        );
      })}
    </li>
  );
}
