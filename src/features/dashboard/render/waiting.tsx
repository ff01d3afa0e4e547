import type { VNode } from 'preact';
import { clip } from '../../../core/model/words.ts';
import { Badge, Card, LeftOut, WebLink } from '../../../core/render/page/parts.tsx';
import { duration, numeral } from '../../../core/render/page/words.ts';
import type { OpenRequests } from '../model.ts';
import type { RequestView } from '../view/requests.ts';
import { type Mark, rowsWith } from '../view/rows.ts';
import { listAddress } from './paging.ts';
import { byline, type PageProps, StateTags, Title } from './parts.tsx';

const MAX_UNFOLDED = 4;
const MAX_LISTED = 40;

const SOURCES: Record<OpenRequests['source'], string> = {
  gitlab: "Checked against GitLab's open merge requests.",
  sweep: "Not checked with GitLab: these were open at the executor's last sweep.",
  ledger: 'Not checked with GitLab. The ledger may not know that one was closed.',
};

export function Waiting(props: PageProps): VNode {
  const { waiting, requests, open } = props.view;
  const isBlocked = ({ state }: RequestView): number => Number(state === 'blocked');
  const underWay = rowsWith(requests, { mark: 'under_way' }).sort((one, other) => isBlocked(other) - isBlocked(one));
  const size = (
    <a href={listAddress({ mark: 'waiting' })}>
      <Badge tone="warn">{numeral(waiting.length)}</Badge>
    </a>
  );
  return (
    <Card id="waiting" title="Waiting for you" aside={waiting.length > 0 && size}>
      {waiting.length === 0 ? (
        <p class="empty">No merge request needs a person.</p>
      ) : (
        <Queue {...props} requests={waiting} mark="waiting" />
      )}
      {underWay.length > 0 && (
        <>
          <h3>Waiting for an agent, a pipeline or the executor</h3>
          <Queue {...props} requests={underWay} mark="under_way" />
        </>
      )}
      <p class="note">{SOURCES[open.source]}</p>
    </Card>
  );
}

function Queue({ requests, mark, ...props }: PageProps & { requests: readonly RequestView[]; mark: Mark }): VNode {
  const list = (from: number, to: number): VNode => (
    <ul class={mark === 'waiting' ? 'rows' : 'rows brief'}>
      {requests.slice(from, to).map((request) => (
        <Item key={request.mr} {...props} request={request} />
      ))}
    </ul>
  );
  return (
    <>
      {list(0, MAX_UNFOLDED)}
      {requests.length > MAX_UNFOLDED && (
        <details class="more">
          <summary>{numeral(requests.length - MAX_UNFOLDED)} more</summary>
          {list(MAX_UNFOLDED, MAX_LISTED)}
          <LeftOut total={requests.length} shown={MAX_LISTED}>
            <a href={listAddress({ mark })}>See all</a>
          </LeftOut>
        </details>
      )}
    </>
  );
}

function Item({ view, paging, request }: PageProps & { request: RequestView }): VNode {
  const { mr, url, state, marks, since, reasons } = request;
  const isWaiting = marks.includes('waiting');
  const evidence = paging.hrefOf(mr);
  return (
    <li>
      <div class="spread">
        <p class="title">
          <WebLink url={url}>
            <Title request={request} />
          </WebLink>
        </p>
        {!isWaiting && <StateTags request={{ ...request, marks: [] }} />}
      </div>
      {state !== 'pushed' &&
        reasons.map((reason) => (
          <p class="reason" key={reason}>
            {clip(reason, 200)}
          </p>
        ))}
      <p class="meta">
        {byline(request)} · {duration(view.now - Date.parse(since))}
        {evidence && ' · '}
        {evidence && (
          <a href={evidence}>
            Evidence<span class="unseen"> for !{mr}</span>
          </a>
        )}
      </p>
    </li>
  );
}
