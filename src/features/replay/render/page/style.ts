export const REPLAY_STYLE = `
.top { padding-block: 12px }
.plot { padding: 26px 34px 50px 56px; border-top: 1px solid var(--line) }
.plot svg { display: block; width: 100%; height: 250px; overflow: visible }
.plot text { fill: var(--muted); font-size: .6875rem; text-anchor: middle }
.plot .rate { text-anchor: end; dominant-baseline: middle }
.plot .budget { fill: var(--text); font-size: .75rem; font-weight: 600; paint-order: stroke; stroke: var(--card); stroke-width: 4 }
.plot line { stroke: var(--line) }
.alone { --series: var(--hands-off) }
.reviewed { --series: var(--supervised) }
.plot :is(.alone, .reviewed) line { stroke: var(--series); stroke-width: 2 }
.plot .reviewed line { stroke-dasharray: 5 4 }
.plot .alone .interval { stroke-width: 7; opacity: .22 }
.plot circle { fill: var(--series); stroke: var(--card); stroke-width: 1.5 }
.plot .own { stroke: var(--text); stroke-width: 2 }
.series { display: flex; flex-wrap: wrap; gap: 2px 16px }
.series i { display: inline-block; width: 16px; margin-right: 6px; vertical-align: 3px; border-top: 2px solid var(--series) }
.series .reviewed { border-top-style: dashed }
.outcomes .own { background: var(--good-fill) }
.outcomes thead th { overflow-wrap: normal }
.bar { display: block; width: 100%; height: 4px; margin-block: 5px 2px; fill: var(--assisted) }
.spread > b { flex: none }
@media (max-width: 759px) {
  .outcomes :is(th, td) { padding-inline: 3px; font-size: .75rem }
  .outcomes th:first-child { width: 64px; padding-left: 10px }
  .outcomes small { font-size: .6875rem }
  .plot { padding-inline: 46px 26px }
}
`;
