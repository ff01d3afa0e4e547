import type { VNode } from 'preact';
import { mayBeGroupKey, READ_WITH_GROUP_KEY } from '../../../core/ledger/unlisted-key.ts';
import { ofType } from '../../../core/model/record.ts';
import { clip, count } from '../../../core/model/words.ts';
import { Time } from '../../../core/render/page/parts.tsx';
import { sentence } from '../../../core/render/page/words.ts';
import type { DashboardView } from '../view/index.ts';
import { INDEX_PAGE } from './paging.ts';

/** What overrides the levels, for every page that shows them. */
export function Notices({ view: { check, frozen, incidents, policy, records } }: { view: DashboardView }): VNode {
  const incident = incidents.findLast(({ recoveredAt }) => !recoveredAt)?.record.body;
  const isGroupFreeze = frozen !== undefined && ofType(records, 'freeze').at(-1)?.body.group === true;
  const stopsMerging = check.problems.some(({ code }) => code !== 'bad_record');
  return (
    <>
      {check.problems.length > 0 && (
        <p class="notice bad">
          <strong>The ledger has {count(check.problems.length, 'problem')}.</strong>{' '}
          {mayBeGroupKey(check.problems) && `${READ_WITH_GROUP_KEY} Otherwise: `}
          {stopsMerging
            ? 'Nothing merges until it is sound, and this page counts only the records that can be trusted.'
            : 'Merging goes on, but a record that this page counts is not as its signer should have written it.'}{' '}
          <a href={`${INDEX_PAGE}#audit`}>See the audit</a>
        </p>
      )}
      {frozen && (
        <p class="notice warn">
          <strong>Merging is frozen.</strong> {sentence(clip(frozen, 400))} A Maintainer lifts it with{' '}
          <code>permit freeze --lift{isGroupFreeze && ' --group GROUP'}</code>.
        </p>
      )}
      {incident && (
        <p class="notice bad">
          <strong>An incident is open.</strong> Every merge needs a person: {clip(incident.environment, 80)} has been
          unhealthy since <Time at={incident.since} />. <a href={`${INDEX_PAGE}#incidents`}>See the incident</a>
        </p>
      )}
      {policy.mode === 'observe' && (
        <p class="notice info">
          <strong>Observe mode.</strong> Agents earn levels, but people do all the merging.
        </p>
      )}
    </>
  );
}
