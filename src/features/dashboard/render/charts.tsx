import { type ScaleTime, scaleUtc } from 'd3-scale';
import { area, curveStepAfter } from 'd3-shape';
import type { VNode } from 'preact';
import { LEVELS, type Level } from '../../../core/model/level.ts';
import { count, listOf } from '../../../core/model/words.ts';
import { Card } from '../../../core/render/page/parts.tsx';
import { dateParts, levelName, moment } from '../../../core/render/page/words.ts';
import type { AgentView } from '../view/agents.ts';
import { type Lane, laneOf, type Period, periodOf } from '../view/timeline.ts';
import { Events } from './history.tsx';
import { agentPage } from './paging.ts';
import type { PageProps } from './parts.tsx';

/** Across, a lane is measured in percent, so that it stretches while text and marks keep their size. */
const LANE_HEIGHT = 34;
const STEP_HEIGHT = 10;
/** What is left at the right shows today's level. */
const PERIOD_WIDTH = 96;
const MAX_TICKS = 4;
const MAX_EVENTS = 8;

type Scale = ScaleTime<number, number>;

export function Charts({ view, paging, agents }: PageProps & { agents: readonly AgentView[] }): VNode | null {
  const charted = agents.filter(({ tracks }) => tracks.length > 0);
  if (charted.length === 0) return null;
  const period = periodOf(view.records);
  const key = (
    <span class="key">
      {LEVELS.map((level) => (
        <span key={level}>
          <i class={level} /> {levelName(level)}
        </span>
      ))}
      <span>
        <i class="demotion" /> Demotion
      </span>
    </span>
  );
  return (
    <Card id="history" title="Levels over time" aside={key}>
      <div class="charts">
        {charted.map((agent) => (
          <Chart key={agent.name} agent={agent} period={period} paging={paging} />
        ))}
      </div>
    </Card>
  );
}

function Chart({ agent, period, paging }: Pick<PageProps, 'paging'> & { agent: AgentView; period: Period }): VNode {
  const { name, listed, tracks, history } = agent;
  const x = scaleUtc([period.from, period.to], [0, PERIOD_WIDTH]);
  const capped = tracks.filter(({ level, earned }) => level !== earned).map(({ category }) => category);
  return (
    <div class="chart">
      <h3>{name}</h3>
      {tracks.map((track) => (
        <div class="lane" key={track.category}>
          <span>{track.category}</span>
          <Steps lane={laneOf(track, period)} x={x} />
        </div>
      ))}
      <Axis x={x} />
      <p class="dates">
        <span>{moment(period.from)}</span> <span>{moment(period.to)}</span>
      </p>
      {capped.length > 0 && (
        <p class="meta">
          {listed ? `Today's policy holds ${listOf(capped)} below what was earned.` : 'It is no longer in the policy.'}
        </p>
      )}
      {history.length > 0 && (
        <details>
          <summary>
            {count(history.length, 'change')}
            <span class="unseen"> for {name}</span>
          </summary>
          <ul>
            <Events events={history.slice(0, MAX_EVENTS)} paging={paging} />
            {history.length > MAX_EVENTS && (
              <li>
                <a href={`${agentPage(name)}#moves`}>See all {history.length}</a>
              </li>
            )}
          </ul>
        </details>
      )}
    </div>
  );
}

function Steps({ lane: { start, steps, demotions, today }, x }: { lane: Lane; x: Scale }): VNode {
  const earned = steps.at(-1)?.to ?? start;
  const points = [
    { at: 0, level: start },
    ...steps.map(({ at, to }) => ({ at: x(at), level: to })),
    ...(today === earned ? [] : [{ at: PERIOD_WIDTH, level: today }]),
  ];
  const shapeOf = (only: Level): string | null =>
    area<(typeof points)[number]>()
      .x(({ at }) => at)
      .y0(LANE_HEIGHT)
      .y1(({ level }) => (level === only ? topOf(level) : LANE_HEIGHT))
      .curve(curveStepAfter)
      .digits(1)([...points, { at: 100, level: today }]);
  const story = points.map(({ level }) => levelName(level)).join(', then ');
  return (
    <svg height={LANE_HEIGHT} role="img" aria-label={points.length > 1 ? story : `${story} throughout`}>
      <svg viewBox={`0 0 100 ${LANE_HEIGHT}`} preserveAspectRatio="none" aria-hidden="true">
        {LEVELS.filter((each) => points.some(({ level }) => level === each)).map((level) => (
          <path key={level} class={level} d={shapeOf(level) ?? ''} />
        ))}
      </svg>
      {demotions.map(({ seq, at, from, time }) => (
        <circle key={seq} cx={`${x(at).toFixed(2)}%`} cy={topOf(from)} r="4.5">
          <title>{`Demoted on ${moment(time)}`}</title>
        </circle>
      ))}
    </svg>
  );
}

function topOf(level: Level): number {
  return LANE_HEIGHT - (LEVELS.indexOf(level) + 1) * STEP_HEIGHT + 2;
}

function Axis({ x }: { x: Scale }): VNode {
  const all = x.ticks(MAX_TICKS).filter((tick) => x(tick) > 4);
  const ticks = all.filter((_, index) => index % Math.ceil(all.length / MAX_TICKS) === 0);
  const [from = 0, to = 0] = x.domain().map(Number);
  return (
    <svg class="axis" height="20" aria-hidden="true">
      {ticks.map((tick) => {
        const at = `${x(tick).toFixed(2)}%`;
        return (
          <g key={Number(tick)}>
            <line x1={at} x2={at} y2="4" />
            <text x={at} y="17">
              {tickLabel(tick, to - from)}
            </text>
          </g>
        );
      })}
    </svg>
  );
}

function tickLabel(tick: Date, spanMs: number): string {
  const { day, month, year, clock } = dateParts(tick);
  if (spanMs > 300 * 86_400_000) return `${month} ${year}`;
  if (clock === '00:00:00') return `${day} ${month}`;
  return spanMs > 5 * 60_000 ? clock.slice(0, 5) : clock;
}
