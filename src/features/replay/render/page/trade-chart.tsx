import type { VNode } from 'preact';
import { rateInterval } from '../../../../core/model/failure-bound.ts';
import type { FixCount, Outcomes, Split } from '../../model.ts';

interface Point {
  budget: number;
  share: number;
  rate: number;
  count: FixCount;
}

const TICK_STEPS = [0.01, 0.02, 0.05, 0.1, 0.2];
const MAX_TICKS = 5;
/** Of the chart's width. Closer labels would overlap on a phone, and the table has them all. */
const LABEL_GAP = 0.11;

/** For each budget: the share of code changes that merge alone, against how often each side was later fixed. */
export function TradeChart({ budgets, riskBudget: own }: Outcomes): VNode | null {
  const pointsOf = (side: keyof Split): Point[] =>
    budgets
      .filter(({ code }) => code[side].labelled > 0)
      .map(({ riskBudget, code }) => ({
        budget: riskBudget,
        share: code.alone.changes / (code.alone.changes + code.reviewed.changes),
        rate: code[side].fixed / code[side].labelled,
        count: code[side],
      }));
  const [alone, reviewed] = [pointsOf('alone'), pointsOf('reviewed')];
  if (alone.length === 0) return null;
  const intervalOf = ({ count }: Point): [number, number] =>
    rateInterval({ runs: count.labelled, failures: count.fixed }, 0.95);
  const shares = ticksAround([...alone, ...reviewed].map(({ share }) => share));
  const rates = ticksAround([0, ...alone.map((point) => intervalOf(point)[1]), ...reviewed.map(({ rate }) => rate)]);
  const left = Math.min(...shares);
  const [width, height] = [Math.max(...shares) - left, Math.max(...rates)];
  const x = (share: number): string => `${((100 * (share - left)) / width).toFixed(2)}%`;
  const y = (rate: number): string => `${(100 - (100 * rate) / height).toFixed(2)}%`;
  const series = (points: readonly Point[]): VNode[] => [
    ...points.slice(1).map((to, at) => {
      const from = points[at] ?? to;
      return <line key={to.budget} x1={x(from.share)} y1={y(from.rate)} x2={x(to.share)} y2={y(to.rate)} />;
    }),
    ...points.map(({ budget, share, rate }) => (
      <circle
        key={budget}
        class={budget === own ? 'own' : undefined}
        cx={x(share)}
        cy={y(rate)}
        r={budget === own ? 6 : 4.5}
      />
    )),
  ];

  return (
    <div class="plot">
      <svg
        role="img"
        aria-label="Later fixes against the share of code changes that merge alone. The table below has the figures."
      >
        {rates.map((rate) => (
          <g key={rate}>
            <line x1="0" x2="100%" y1={y(rate)} y2={y(rate)} />
            <text class="rate" dx="-10" y={y(rate)}>
              {tickLabel(rate)}
            </text>
          </g>
        ))}
        {shares.map((share) => (
          <text key={share} x={x(share)} y="100%" dy="20">
            {tickLabel(share)}
          </text>
        ))}
        <text dy="-12">Later fixed</text>
        <text x="50%" y="100%" dy="38">
          Code changes that merge alone
        </text>
        <g class="reviewed">{series(reviewed)}</g>
        <g class="alone">
          {alone.map((point) => {
            const [low, high] = intervalOf(point);
            return (
              <line
                key={point.budget}
                class="interval"
                x1={x(point.share)}
                x2={x(point.share)}
                y1={y(low)}
                y2={y(high)}
              />
            );
          })}
          {series(alone)}
        </g>
        {labelled(alone, own, width).map(({ budget, share, rate }) => (
          <text key={budget} class="budget" x={x(share)} y={y(rate)} dy="-11">
            {budget}
          </text>
        ))}
      </svg>
    </div>
  );
}

function ticksAround(values: readonly number[]): number[] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = TICK_STEPS.find((one) => most - least <= one * MAX_TICKS) ?? 1;
  const first = Math.min(Math.floor(least / step), 1 / step - 1);
  return Array.from({ length: Math.max(1, Math.ceil(most / step) - first) + 1 }, (_, at) => (first + at) * step);
}

function tickLabel(value: number): string {
  return `${Math.round(100 * value)}%`;
}

function labelled(points: readonly Point[], own: number, width: number): Point[] {
  const kept = points.filter(({ budget }) => budget === own);
  for (const point of points.toReversed())
    if (kept.every(({ share }) => Math.abs(share - point.share) >= LABEL_GAP * width)) kept.push(point);
  return kept;
}
