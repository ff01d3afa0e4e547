import { type ScaleTime, scaleUtc } from 'd3-scale';
import { area, curveStepAfter } from 'd3-shape';
import type { VNode } from 'preact';
import { LEVELS, type Level } from '../../../core/model/level.ts';
import { count } from '../../../core/model/words.ts';
import type { AgentView } from '../view/agents.ts';
import { type Lane, laneOf, type Period, periodOf } from '../view/timeline.ts';
import { Card, type PageProps, RequestLink, Time } from './parts.tsx';
import { dateParts, levelName, moment } from './words.ts';

/** Across, a lane is measured in percent, so that it stretches while text and marks keep their size. */
const LANE_HEIGHT = 34;
const STEP_HEIGHT = 10;
/** What is left at the right shows the level that the newest record gave. */
const PERIOD_WIDTH = 96;
const MAX_TICKS = 4;

const CAUSES: Record<string, string> = {
  merge: 'a clean merge',
  verification: 'a false claim',
  revert: 'a revert',
  breakage: 'a merge that broke the branch',
  rejection: 'a rejected spot check',
  revoke: "a Maintainer's order",
  group_demotion: 'a false claim in another project',
  head_start: 'reaching hands-off in other projects',
  repair: 'a repair of the ledger',
};

type Scale = ScaleTime<number, number>;
type Change = Lane['changes'][number];

export function Charts({ view, paging, agents }: PageProps & { agents: readonly AgentView[] }): VNode | null {
  const charted = agents.filter(({ tracks }) => tracks.length > 0);
  if (charted.length === 0) return null;
  const period = periodOf(charted, view.records);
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
      {period.isCut && (
        <p class="note">
          The charts start on {moment(period.from)}, to stay readable. <code>permit levels --json</code> lists every
          change.
        </p>
      )}
    </Card>
  );
}

function Chart({ agent, period, paging }: Pick<PageProps, 'paging'> & { agent: AgentView; period: Period }): VNode {
  const x = scaleUtc([period.from, period.to], [0, PERIOD_WIDTH]);
  const lanes = agent.tracks.map((track) => ({ category: track.category, ...laneOf(track, period) }));
  const changes = lanes
    .flatMap(({ category, changes }) => changes.map((change) => ({ category, ...change })))
    .sort((one, other) => other.seq - one.seq);
  return (
    <div class="chart">
      <h3>{agent.name}</h3>
      {lanes.map((lane) => (
        <div class="lane" key={lane.category}>
          <span>{lane.category}</span>
          <Steps lane={lane} x={x} />
        </div>
      ))}
      <Axis x={x} />
      {changes.length > 0 && (
        <details>
          <summary>
            {count(changes.length, 'change')}
            <span class="unseen"> for {agent.name}</span>
          </summary>
          <ul>
            {changes.map(({ seq, category, time, to, type, mr }) => (
              <li key={`${seq} ${category}`}>
                <Time at={time} /> {category} to {levelName(to).toLowerCase()}, after {CAUSES[type]}{' '}
                {mr !== undefined && (
                  <RequestLink paging={paging} mr={mr}>
                    !{mr}
                  </RequestLink>
                )}
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}

function Steps({ lane: { start, changes }, x }: { lane: Lane; x: Scale }): VNode {
  const now = changes.at(-1)?.to ?? start;
  const points = [
    { at: 0, level: start },
    ...changes.map(({ at, to }) => ({ at: x(at), level: to })),
    { at: 100, level: now },
  ];
  const shapeOf = (only: Level): string | null =>
    area<(typeof points)[number]>()
      .x(({ at }) => at)
      .y0(LANE_HEIGHT)
      .y1(({ level }) => (level === only ? topOf(level) : LANE_HEIGHT))
      .curve(curveStepAfter)
      .digits(2)(points);
  const story = [start, ...changes.map(({ to }) => to)].map(levelName).join(', then ');
  return (
    <svg height={LANE_HEIGHT} role="img" aria-label={changes.length > 0 ? story : `${story} throughout`}>
      <svg viewBox={`0 0 100 ${LANE_HEIGHT}`} preserveAspectRatio="none" aria-hidden="true">
        {LEVELS.filter((each) => points.some(({ level }) => level === each)).map((level) => (
          <path key={level} class={level} d={shapeOf(level) ?? ''} />
        ))}
      </svg>
      {changes.filter(isDemotion).map(({ seq, at, from, type, time }) => (
        <circle key={seq} cx={`${x(at).toFixed(2)}%`} cy={topOf(from)} r="4.5">
          <title>{`${moment(time)}: ${CAUSES[type]}`}</title>
        </circle>
      ))}
    </svg>
  );
}

function topOf(level: Level): number {
  return LANE_HEIGHT - (LEVELS.indexOf(level) + 1) * STEP_HEIGHT + 2;
}

function isDemotion({ from, to }: Change): boolean {
  return LEVELS.indexOf(to) < LEVELS.indexOf(from);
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
