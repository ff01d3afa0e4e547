import type { VNode } from 'preact';
import { clip, shortSha } from '../../../core/model/words.ts';
import { Badge, Card, LeftOut, Time, WebLink } from '../../../core/render/page/parts.tsx';
import { duration, numeral } from '../../../core/render/page/words.ts';
import { type PageProps, RequestLink } from './parts.tsx';

const MAX_ROWS = 5;
const MAX_SHIPPED = 8;

export function Deployments({ view: { deployments, policy }, paging }: PageProps): VNode {
  return (
    <Card id="deployments" title="Deployments">
      {deployments.length === 0 ? (
        <None isWatched={policy.production !== undefined} />
      ) : (
        <ul class="rows">
          {deployments.slice(0, MAX_ROWS).map(({ record: { seq, time, body }, shipped }) => (
            <li key={seq}>
              <p class="title">
                <code>{shortSha(body.commit)}</code> to <WebLink url={body.url}>{clip(body.environment, 80)}</WebLink>
              </p>
              <p class="meta">
                <Time at={time} />
                {shipped.length > 0 && ' · with'}
                {shipped.slice(0, MAX_SHIPPED).map((mr) => (
                  <span key={mr}>
                    {' '}
                    <RequestLink paging={paging} mr={mr}>
                      !{mr}
                    </RequestLink>
                  </span>
                ))}
                {shipped.length > MAX_SHIPPED && ` and ${numeral(shipped.length - MAX_SHIPPED)} more`}
              </p>
            </li>
          ))}
        </ul>
      )}
      <LeftOut total={deployments.length} shown={MAX_ROWS}>
        For the rest, run <code>permit ledger log --type deployment</code>.
      </LeftOut>
    </Card>
  );
}

export function Incidents({ view: { incidents, policy, now } }: PageProps): VNode {
  const openFirst = incidents.toSorted((one, other) => Number(!other.recoveredAt) - Number(!one.recoveredAt));
  return (
    <Card id="incidents" title="Incidents">
      {incidents.length === 0 ? (
        <None isWatched={policy.production !== undefined} />
      ) : (
        <ul class="rows">
          {openFirst.slice(0, MAX_ROWS).map(({ record: { seq, body }, recoveredAt }) => (
            <li key={seq}>
              <div class="spread">
                <p class="title">
                  {clip(body.environment, 80)}: {clip(body.seen, 200)}
                </p>
                {recoveredAt ? <Badge tone="good">Recovered</Badge> : <Badge tone="bad">Open</Badge>}
              </div>
              <p class="meta">
                <Time at={body.since} /> ·{' '}
                {duration((recoveredAt ? Date.parse(recoveredAt) : now) - Date.parse(body.since))}
                {!recoveredAt && ' so far'}
                {body.issue && ' · '}
                {body.issue && <WebLink url={body.issue.url}>Issue #{body.issue.iid}</WebLink>}
              </p>
            </li>
          ))}
        </ul>
      )}
      <LeftOut total={incidents.length} shown={MAX_ROWS}>
        For the rest, run <code>permit ledger log --type incident</code>.
      </LeftOut>
    </Card>
  );
}

function None({ isWatched }: { isWatched: boolean }): VNode {
  if (isWatched) return <p class="empty">None recorded.</p>;
  return (
    <p class="empty">
      Production is not watched. Set <code>production.url</code> in the policy.
    </p>
  );
}
