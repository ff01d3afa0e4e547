import type { VNode } from 'preact';
import { Card } from '../../../../core/render/page/parts.tsx';
import { numeral } from '../../../../core/render/page/words.ts';
import type { FixCount, Outcomes } from '../../model.ts';
import { fixRate, fixRatio, outcomeCaveats, shareAlone } from '../outcomes.ts';
import { TradeChart } from './trade-chart.tsx';

const COLUMNS = ['Budget', 'All alone', 'Code alone', 'That code fixed', 'The rest fixed', 'Ratio'];

export function Trade(outcomes: Outcomes): VNode {
  const { budgets, riskBudget: own } = outcomes;
  const key = (
    <span class="series">
      <span>
        <i class="alone" />
        Would merge alone, with its 95% interval
      </span>
      <span>
        <i class="reviewed" />
        Would be reviewed
      </span>
    </span>
  );
  return (
    <Card id="trade" title="Share against risk" aside={budgets.some(({ code }) => code.alone.labelled > 0) && key}>
      <p class="verdict">
        A higher <code>merge.riskBudget</code> lets larger changes merge alone. The policy has {own}.
      </p>
      <TradeChart {...outcomes} />
      <table class="outcomes" aria-labelledby="trade-title">
        <thead>
          <tr>
            {COLUMNS.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {budgets.map(({ riskBudget, all, code }) => (
            <tr key={riskBudget} class={riskBudget === own ? 'own' : undefined}>
              <th scope="row">
                {riskBudget}
                {riskBudget === own && <small>Policy</small>}
              </th>
              <td>{shareAlone(all)}</td>
              <td>{shareAlone(code)}</td>
              <Fixed {...code.alone} />
              <Fixed {...code.reviewed} />
              <td>{fixRatio(code)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="note">
        {[
          'A ratio below 1 means that the code which merges alone was fixed less often than the rest.',
          ...outcomeCaveats(outcomes),
        ].join(' ')}
      </p>
    </Card>
  );
}

function Fixed(count: FixCount): VNode {
  return (
    <td>
      {fixRate(count)}
      {count.labelled > 0 && (
        <small>
          {numeral(count.fixed)} of {numeral(count.labelled)}
        </small>
      )}
    </td>
  );
}
