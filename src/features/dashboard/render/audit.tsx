import type { VNode } from 'preact';
import { clip, count, shortSha } from '../../../core/model/words.ts';
import { Badge, Card, LeftOut, Time } from '../../../core/render/page/parts.tsx';
import { sentence } from '../../../core/render/page/words.ts';
import type { DashboardView } from '../view/index.ts';

const MAX_PROBLEMS = 10;

export function Audit({ view: { check, tip, records, repairs } }: { view: DashboardView }): VNode {
  const { depth, rewindChecked, problems } = check;
  const [newest, repair] = [records.at(-1), repairs.at(-1)];
  const state =
    problems.length > 0 ? (
      <Badge tone="bad">{count(problems.length, 'problem')}</Badge>
    ) : (
      <Badge tone="good">No problem found</Badge>
    );
  return (
    <Card id="audit" title="Ledger audit" aside={state}>
      {problems.length > 0 && (
        <ul class="rows">
          {problems.slice(0, MAX_PROBLEMS).map(({ message }) => (
            <li key={message}>{clip(message, 400)}</li>
          ))}
          <li>
            Next: run <code>permit ledger audit</code>, which says how to repair this.
          </li>
        </ul>
      )}
      <LeftOut total={problems.length} shown={MAX_PROBLEMS}>
        The audit lists all.
      </LeftOut>
      <dl class="facts">
        <div>
          <dt>Records</dt>
          <dd>
            {count(records.length, 'record')}
            {tip && ` at ${shortSha(tip)}`}
            {newest && ', the newest from '}
            {newest && <Time at={newest.time} />}.
          </dd>
        </div>
        <div>
          <dt>Checked</dt>
          {depth === 'full' ? (
            <dd>The hash chain, every signature and every commit.</dd>
          ) : (
            <dd>
              The hash chain and the newest signature of each key. For every signature and commit, run{' '}
              <code>permit ledger audit</code>.
            </dd>
          )}
        </div>
        <div>
          <dt>Rewind</dt>
          <dd>
            {rewindChecked
              ? 'Checked against commits that the branch is known to have held.'
              : 'Not checked: that takes the push events of a GitLab project, or a commit to expect.'}
          </dd>
        </div>
        {repair && (
          <div>
            <dt>Repairs</dt>
            <dd>
              {count(repairs.length, 'repair')}, the last on <Time at={repair.time} />.{' '}
              {sentence(clip(repair.body.reason, 200))}
            </dd>
          </div>
        )}
      </dl>
    </Card>
  );
}
