import type { VNode } from 'preact';
import { clip } from '../../../core/model/words.ts';
import type { OpenRequests } from '../model.ts';
import type { RequestView } from '../view/requests.ts';
import { Badge, byline, Card, LeftOut, type PageProps, RequestLink, StateTag, Title, WebLink } from './parts.tsx';
import { duration, numeral } from './words.ts';

const MAX_OPEN = 4;
const MAX_WAITING = 40;
const MAX_UNDER_WAY = 4;

const SOURCES: Record<OpenRequests['source'], string> = {
  gitlab: "Checked against GitLab's open merge requests.",
  sweep: "Not checked with GitLab: these were open at the executor's last sweep.",
  ledger: 'Not checked with GitLab. The ledger may not know that one was closed, or merged unverified.',
};

export function Waiting(props: PageProps): VNode {
  const { view, paging } = props;
  const { waiting, underWay, open } = view;
  const list = (requests: readonly RequestView[]): VNode => (
    <ul class="rows">
      {requests.map((request) => (
        <Item key={request.mr} {...props} request={request} />
      ))}
    </ul>
  );
  return (
    <Card
      id="waiting"
      title="Waiting for you"
      aside={waiting.length > 0 && <Badge tone="warn">{numeral(waiting.length)}</Badge>}
    >
      {waiting.length === 0 ? <p class="empty">No merge request needs a person.</p> : list(waiting.slice(0, MAX_OPEN))}
      {waiting.length > MAX_OPEN && (
        <details class="more">
          <summary>{numeral(waiting.length - MAX_OPEN)} more</summary>
          {list(waiting.slice(MAX_OPEN, MAX_WAITING))}
          <LeftOut total={waiting.length} shown={MAX_WAITING}>
            These have waited longest.
          </LeftOut>
        </details>
      )}
      {underWay.length > 0 && (
        <>
          <h3>Waiting for an agent, a pipeline or the executor</h3>
          <ul class="rows brief">
            {underWay.slice(0, MAX_UNDER_WAY).map((request) => (
              <li key={request.mr}>
                <RequestLink paging={paging} mr={request.mr} url={request.url}>
                  <Title request={request} />
                </RequestLink>
                <StateTag state={request.state} />
              </li>
            ))}
          </ul>
          <LeftOut total={underWay.length} shown={MAX_UNDER_WAY}>
            These are the newest.
          </LeftOut>
        </>
      )}
      <p class="note">{SOURCES[open.source]}</p>
    </Card>
  );
}

function Item({ view, paging, request }: PageProps & { request: RequestView }): VNode {
  const { mr, url, state, since, verification } = request;
  const reason = state === 'ready' ? 'ready for a person to merge' : verification?.body.reasons[0]?.message;
  const evidence = paging.hrefOf(mr);
  return (
    <li>
      <p class="title">
        <WebLink url={url}>
          <Title request={request} />
        </WebLink>
      </p>
      {reason && <p class="reason">{clip(reason, 200)}</p>}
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
