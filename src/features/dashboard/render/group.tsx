import type { VNode } from 'preact';
import { clip, count, listOf } from '../../../core/model/words.ts';
import type { GroupView, MemberView } from '../view/group.ts';
import { renderPage } from './layout.tsx';
import { INDEX_PAGE } from './paging.ts';
import { Badge, byline, Card, LeftOut, LevelTag, Title, type Tone, WebLink } from './parts.tsx';
import { duration, numeral, sentence } from './words.ts';

const MAX_WAITING = 100;

const HOLDS: Record<MemberView['holds'][number], [Tone, string]> = {
  damaged: ['bad', 'Ledger damaged'],
  frozen: ['warn', 'Frozen'],
  incident: ['bad', 'Incident'],
  observe: ['quiet', 'Observing'],
};

export function renderGroupPage(view: GroupView): string {
  const children = <GroupOverview {...view} />;
  return renderPage({ view, paging: { detailed: 0 }, section: 'overview', title: view.group, children });
}

function ProjectLink({ project }: { project: string }): VNode {
  return <a href={`./${project}/${INDEX_PAGE}`}>{project}</a>;
}

function GroupOverview({ group, frozen, members, failures, now }: GroupView): VNode {
  const waiting = members.flatMap((member) => member.waiting).sort((a, b) => Date.parse(a.since) - Date.parse(b.since));
  return (
    <>
      <div class="heading">
        <h1>{group}</h1>
        <p>
          {count(members.length + failures.length, 'project')}. {count(waiting.length, 'merge request waits', 'merge requests wait')} for a person.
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
                <p class="meta">
                  <ProjectLink project={request.project} /> · {byline(request)} · {duration(now - Date.parse(request.since))}
                </p>
              </li>
            ))}
          </ul>
          <LeftOut total={waiting.length} shown={MAX_WAITING}>
            These have waited longest.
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
    </>
  );
}

function Member({ project, waiting, levels, merges, holds }: MemberView): VNode {
  return (
    <li>
      <p class="title">
        <ProjectLink project={project} />
        {holds.map((hold) => [' ', <Badge key={hold} tone={HOLDS[hold][0]}>{HOLDS[hold][1]}</Badge>])}
      </p>
      <p class="meta">
        {count(merges, 'merge')} by agents · {numeral(waiting.length)} waiting
      </p>
      {(['hands_off', 'supervised'] as const).map((level) => {
        const held = levels.filter((row) => row.level === level).map(({ agent, category }) => `${agent} in ${category}`);
        return held.length > 0 && (
          <p key={level} class="meta">
            <LevelTag level={level} /> {listOf(held, 8)}
          </p>
        );
      })}
    </li>
  );
}
