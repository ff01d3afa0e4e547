import type { VNode } from 'preact';
import { count } from '../../../core/model/words.ts';
import { Card } from '../../../core/render/page/parts.tsx';
import type { DashboardView } from '../view/index.ts';

/** Takes the place of the waiting list until the ledger has a record. */
export function FirstSteps({ view: { policy, open } }: { view: DashboardView }): VNode {
  return (
    <Card id="start" title="How to get the first record">
      <ol class="steps">
        <li>
          <b>Install.</b> Run <code>permit init</code>, and list each agent's account in <code>.permit/policy.yml</code>
          .
        </li>
        <li>
          <b>Have an agent make a claim.</b> It ends its merge request's description like this:
          <code class="block">
            ## Claims
            <br />- tests_pass
            <br />- only_touches: docs/**
          </code>
        </li>
        <li>
          <b>Let the executor run.</b> <code>permit merge</code> checks the claims and signs the result. An agent moves
          up a level after {count(policy.promotion.cleanMerges, 'clean merge')} in a category.
        </li>
      </ol>
      {open.source !== 'gitlab' && (
        <p class="note">
          If the project has a ledger already, run <code>git fetch origin permit/ledger</code> and build this page
          again.
        </p>
      )}
    </Card>
  );
}
