import type { VNode } from 'preact';
import { rateInterval, type Tally } from '../../../core/model/failure-bound.ts';
import { Card } from '../../../core/render/page/parts.tsx';
import { boundPercent } from '../../../core/render/page/words.ts';
import { type Mark, type MergeKind, type RowFilter, rowsWith } from '../view/rows.ts';
import { Count, type Countable } from './totals.tsx';

const CONFIDENCE = 0.95;

const HARMS: [Mark, string][] = [
  ['reverted', 'Reverted'],
  ['broke_pipeline', 'Pipeline went red'],
];

/** Failures among runs, each as a filter of the list. */
type Share = Countable & { failures: RowFilter; runs: RowFilter };

export function HandsOffRecord(counted: Countable): VNode {
  const shareOf = (outcome: MergeKind, mark: Mark): Share => ({
    ...counted,
    failures: { outcome, mark },
    runs: { outcome },
  });
  return (
    <Card id="outcomes" title="How has hands-off done?">
      <p class="verdict">
        {comparison(tallyOf(shareOf('hands_off', 'reverted')), tallyOf(shareOf('approved', 'reverted')))}
      </p>
      <table class="outcomes" aria-labelledby="outcomes-title">
        <thead>
          <tr>
            <th scope="col">Afterwards</th>
            <th scope="col">Hands-off</th>
            <th scope="col">Reviewed</th>
          </tr>
        </thead>
        <tbody>
          {HARMS.map(([mark, label]) => (
            <tr key={mark}>
              <th scope="row">{label}</th>
              <Rate {...shareOf('hands_off', mark)} />
              <Rate {...shareOf('approved', mark)} />
            </tr>
          ))}
          <tr>
            <th scope="row">Spot checks rejected</th>
            <Rate {...counted} failures={{ mark: 'spot_check_rejected' }} runs={{ mark: 'spot_check_answered' }} />
            <td class="muted">None are drawn</td>
          </tr>
        </tbody>
      </table>
      <p class="note">
        Hands-off takes only small, tested changes, so this compares two kinds of work, not two ways to review the same
        work. A fault that was fixed without a revert is not counted; <code>permit replay</code> finds those.
        {rowsWith(counted.rows, { ...counted.within, mark: 'pardoned' }).length > 0 && (
          <>
            {' '}
            Nor is what a Maintainer pardoned, in <Count {...counted} of={{ mark: 'pardoned' }} noun="merge request" />.
          </>
        )}
      </p>
    </Card>
  );
}

function tallyOf({ rows, within, failures, runs }: Share): Tally {
  const size = (filter: RowFilter): number => rowsWith(rows, { ...within, ...filter }).length;
  return { failures: size(failures), runs: size(runs) };
}

function comparison(alone: Tally, reviewed: Tally): string {
  if (alone.runs === 0) return 'Nothing has merged hands-off yet.';
  if (reviewed.runs === 0) return 'There is no reviewed merge to compare it with yet.';
  const [[aloneLow, aloneHigh], [low, high]] = [rateInterval(alone, CONFIDENCE), rateInterval(reviewed, CONFIDENCE)];
  if (aloneHigh < low) return 'Hands-off merges were reverted less often than reviewed ones.';
  if (aloneLow > high) return 'Hands-off merges were reverted more often than reviewed ones.';
  return 'The intervals for reverts overlap, so the record does not yet show which is safer.';
}

function Rate(share: Share): VNode {
  const tally = tallyOf(share);
  if (tally.runs === 0) return <td class="muted">None yet</td>;
  const [low, high] = rateInterval(tally, CONFIDENCE);
  return (
    <td>
      <Count {...share} of={share.failures} /> of <Count {...share} of={share.runs} />
      <small>
        95% interval: {(Math.floor(low * 1000) / 10).toFixed(1)}% to {boundPercent(high)}
      </small>
    </td>
  );
}
