import type { VNode } from 'preact';
import type { LedgerRecord } from '../../../core/model/record.ts';
import { claimLabel, isUntrue } from '../../../core/model/verification.ts';
import { clip, listOf } from '../../../core/model/words.ts';
import { Time } from '../../../core/render/page/parts.tsx';
import { levelName } from '../../../core/render/page/words.ts';
import type { LevelEvent } from '../view/history.ts';
import type { Paging } from './paging.ts';
import { RequestLink } from './parts.tsx';

export function Events({ events, paging }: { events: readonly LevelEvent[]; paging: Paging }): VNode[] {
  return events.map(({ record, moves, withdrew = [] }) => {
    const moved = listOf(
      moves.map(({ category, to }) => `${category} to ${levelName(to).toLowerCase()}`),
      20,
    );
    const { body } = withdrew[0] ?? record;
    const mr = 'mr' in body ? body.mr : undefined;
    const what = withdrew.length > 0 ? `Withdrawn: ${listOf(withdrew.map(causeOf))}` : moved || 'No level moved';
    return (
      <li key={record.seq}>
        <Time at={record.time} /> {what}, after {causeOf(record)}{' '}
        {mr !== undefined && (
          <RequestLink paging={paging} mr={mr}>
            !{mr}
          </RequestLink>
        )}
      </li>
    );
  });
}

function causeOf({ type, body }: LedgerRecord): string {
  switch (type) {
    case 'merge':
      return 'a clean merge';
    case 'verification':
      return `a false claim (${clip(listOf(body.claims.filter(isUntrue).map(claimLabel)), 200)})`;
    case 'revert':
      return 'a revert';
    case 'breakage':
      return 'a merge that broke the branch';
    case 'rejection':
      return `a spot check that ${body.by.username} rejected`;
    case 'revoke':
      return `an order by ${body.by.username} (“${clip(body.reason, 300)}”)`;
    case 'pardon':
      return `a pardon by ${body.by.username} (“${clip(body.reason, 300)}”)`;
    case 'group_demotion':
      return `a false claim in ${body.from.path}!${body.from.mr}`;
    case 'head_start':
      return `reaching hands-off in ${listOf(body.projects)}`;
    case 'repair':
      return `a repair of the ledger (“${clip(body.reason, 300)}”)`;
    default:
      return `a record of the type ${type}`;
  }
}
