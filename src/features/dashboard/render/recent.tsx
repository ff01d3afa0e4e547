import type { VNode } from 'preact';
import type { ClaimResult } from '../../../core/model/verification.ts';
import { count } from '../../../core/model/words.ts';
import { pageName } from './paging.ts';
import { byline, Card, type PageProps, RequestLink, StateTag, Time, Title } from './parts.tsx';

const MAX_RECENT = 6;

export function Recent({ view: { requests }, paging }: PageProps): VNode {
  const all = <a href={pageName(0)}>Claims and evidence of {count(paging.detailed, 'merge request')}</a>;
  return (
    <Card id="recent" title="Latest merge requests" aside={all}>
      <ul class="rows recent">
        {requests.slice(0, MAX_RECENT).map((request) => (
          <li key={request.mr}>
            <div>
              <p class="title">
                <RequestLink paging={paging} mr={request.mr} url={request.url}>
                  <Title request={request} />
                </RequestLink>
              </p>
              <p class="meta">
                {byline(request)} · <Time at={request.since} />
              </p>
            </div>
            <span class="meta">{request.verification && tally(request.verification.body.claims)}</span>
            <StateTag state={request.state} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function tally(claims: readonly ClaimResult[]): string {
  if (claims.length === 0) return 'No claims';
  const contradicted = claims.filter(({ verdict }) => verdict === 'contradicted').length;
  const verified = claims.filter(({ verdict }) => verdict === 'verified').length;
  const all = count(claims.length, 'claim');
  return contradicted > 0 ? `${contradicted} of ${all} contradicted` : `${verified} of ${all} verified`;
}
