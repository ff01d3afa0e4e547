import type { VNode } from 'preact';
import { median } from '../../../core/model/median.ts';
import { count } from '../../../core/model/words.ts';
import { Figure } from '../../../core/render/page/parts.tsx';
import { duration, numeral } from '../../../core/render/page/words.ts';
import { type MergeKind, type RequestRow, type RowFilter, rowsWith } from '../view/rows.ts';
import { listAddress } from './paging.ts';

export interface Countable {
  rows: readonly RequestRow[];
  /** What every figure is narrowed to, such as one agent. */
  within?: RowFilter;
}

/** A number of merge requests, linked to them. */
export function Count({ rows, within, of, noun }: Countable & { of: RowFilter; noun?: string }): VNode {
  const filter = { ...within, ...of };
  const { length } = rowsWith(rows, filter);
  return <a href={listAddress(filter)}>{noun ? count(length, noun) : numeral(length)}</a>;
}

export function Figures(counted: Countable): VNode {
  const merges = <Count {...counted} of={{ mark: 'merged' }} noun="merge" />;
  return (
    <dl class="figures" id="figures">
      <Figure name="Approvals avoided" value={<Count {...counted} of={{ outcome: 'hands_off' }} />}>
        of {merges}
      </Figure>
      <Figure name="Merged past the gate" value={<Count {...counted} of={{ outcome: 'past_gate' }} />}>
        <Count {...counted} of={{ mark: 'overrode_block' }} /> of them while blocked
      </Figure>
      <TimeToMerge {...counted} name="Hands-off merges take" outcome="hands_off" />
      <TimeToMerge {...counted} name="Reviewed merges take" outcome="approved" />
      <Figure name="False claims caught" value={<Count {...counted} of={{ mark: 'false_claim' }} />}>
        of <Count {...counted} of={{}} noun="merge request" />
      </Figure>
      <Figure name="Merges reverted" value={<Count {...counted} of={{ mark: 'reverted' }} />}>
        of {merges}
      </Figure>
    </dl>
  );
}

function TimeToMerge({ name, outcome, ...counted }: Countable & { name: string; outcome: MergeKind }): VNode {
  const times = rowsWith(counted.rows, { ...counted.within, outcome }).map(({ tookMs = 0 }) => tookMs);
  return (
    <Figure name={name} value={times.length > 0 ? duration(median(times)) : '–'}>
      median of <Count {...counted} of={{ outcome }} noun="merge" />
    </Figure>
  );
}
