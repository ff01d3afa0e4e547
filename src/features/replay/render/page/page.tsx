import type { VNode } from 'preact';
import { count } from '../../../../core/model/words.ts';
import { renderDocument } from '../../../../core/render/page/document.tsx';
import { Card, Figure } from '../../../../core/render/page/parts.tsx';
import { numeral, sentence } from '../../../../core/render/page/words.ts';
import { FIX_DAYS } from '../../decide/blame.ts';
import type { Outcomes, ReplayedChange, ReplayReport } from '../../model.ts';
import { fixRate, shareAlone } from '../outcomes.ts';
import { assumptionLines, obstacleCounts, savingLine, scopeLine } from '../summary.ts';
import { LaterFixed } from './fixed.tsx';
import { REPLAY_STYLE } from './style.ts';
import { Trade } from './trade.tsx';

/** One file with no script, which can be sent around as it is. */
export function renderReplayPage(report: ReplayReport, now: number): string {
  const { source, changes, outcomes, unread } = report;
  const own = changes.filter(({ agent }) => agent !== undefined);
  const unjudged = unread[0]
    ? [`${count(unread.length, 'change')} could not be judged. The first: ${unread[0].reason}`]
    : [];
  const restsOn = [...(own.length > 0 ? assumptionLines(report, own) : []), ...unjudged];
  return renderDocument({
    title: `Replay of ${source.name}`,
    now,
    style: REPLAY_STYLE,
    footer: (
      <>
        Made by <code>permit replay</code>. It changed nothing in the project and granted no level.
      </>
    ),
    children: (
      <>
        <div class="heading">
          <h1>{changes.length > 0 ? savingLine(report, own) : 'There was nothing to replay.'}</h1>
          <p>{scopeLine(report)}</p>
        </div>
        {own.length > 0 && (
          <>
            {outcomes && <Rates {...outcomes} />}
            {outcomes && own.some(({ code }) => code) && <Trade {...outcomes} />}
            <div class="pair">
              <Obstacles own={own} />
              <LaterFixed {...report} />
            </div>
          </>
        )}
        {restsOn.length > 0 && (
          <Card id="basis" title="What this rests on">
            <ul class="rows">
              {restsOn.map((line) => (
                <li key={line}>{line}</li>
              ))}
            </ul>
          </Card>
        )}
      </>
    ),
  });
}

/** Updates and docs are seldom fixed, so the rate of all changes can flatter. That of code stands beside it. */
function Rates({ all, code }: Outcomes): VNode {
  const sides = [
    ['Fixed, of those alone', all.alone, code.alone],
    ['Fixed, of those reviewed', all.reviewed, code.reviewed],
  ] as const;
  return (
    <dl class="figures">
      {(
        [
          ['All changes alone', all],
          ['Code changes alone', code],
        ] as const
      ).map(([name, split]) => (
        <Figure key={name} name={name} value={shareAlone(split)}>
          {numeral(split.alone.changes)} of {numeral(split.alone.changes + split.reviewed.changes)}
        </Figure>
      ))}
      {sides.map(([name, side, ofCode]) => (
        <Figure key={name} name={name} value={fixRate(side)}>
          {numeral(side.fixed)} of {count(side.labelled, 'change')}, within {FIX_DAYS} days
          {ofCode.labelled > 0 && `; of code, ${fixRate(ofCode)}`}
        </Figure>
      ))}
    </dl>
  );
}

function Obstacles({ own }: { own: readonly ReplayedChange[] }): VNode {
  const obstacles = obstacleCounts(own);
  const most = obstacles[0]?.changes ?? 1;
  return (
    <Card id="obstacles" title="What stood in the way" aside="The main reason for each change">
      <ul class="rows">
        {obstacles.map(({ words, key, changes, details }) => (
          <li key={words}>
            <p class="spread">
              <span class="title">{sentence(words).slice(0, -1)}</span>
              <b>{numeral(changes)}</b>
            </p>
            <svg class="bar" aria-hidden="true">
              <rect width={`${((100 * changes) / most).toFixed(1)}%`} height="4" rx="2" />
            </svg>
            {(key || details) && (
              <p class="meta">
                {key && <code>{key}</code>} {details}
              </p>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
