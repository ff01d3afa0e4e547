import type { VNode } from 'preact';
import { count } from '../../../core/model/words.ts';
import type { MergeTotal, Totals } from '../view/totals.ts';
import { duration, numeral } from './words.ts';

export function Figures({ totals }: { totals: Totals }): VNode {
  const { requests, merges, hands_off: alone, approved, by_person: byPerson, falseClaims } = totals;
  const reverted = alone.reverted + approved.reverted + byPerson.reverted;
  const byPeople = byPerson.medianMs === undefined ? '' : `; ${duration(byPerson.medianMs)} when a person merged`;
  return (
    <dl class="figures" id="figures">
      <Figure name="Approvals avoided" value={numeral(alone.merges)} detail={`of ${count(merges, 'merge')}`} />
      <Figure name="Time to merge, hands-off" value={medianOf(alone)} detail={basisOf(alone)} />
      <Figure name="Time to merge, approved" value={medianOf(approved)} detail={basisOf(approved) + byPeople} />
      <Figure
        name="Caught with a false claim"
        value={numeral(falseClaims)}
        detail={`of ${count(requests, 'merge request')}`}
      />
      <Figure
        name="Merges reverted"
        value={numeral(reverted)}
        detail={reverted === 0 ? `of ${count(merges, 'merge')}` : `${numeral(alone.reverted)} of them hands-off`}
      />
    </dl>
  );
}

function medianOf({ medianMs }: MergeTotal): string {
  return medianMs === undefined ? '–' : duration(medianMs);
}

function basisOf({ merges }: MergeTotal): string {
  return merges === 0 ? 'none yet' : `median of ${count(merges, 'merge')}`;
}

function Figure({ name, value, detail }: Record<'name' | 'value' | 'detail', string>): VNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        <b>{value}</b> {detail}
      </dd>
    </div>
  );
}
