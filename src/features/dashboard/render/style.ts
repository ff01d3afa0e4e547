const LEVELS = `
.levels { width: 100%; border-collapse: collapse }
.levels :is(th, td) { padding: 5px 8px; text-align: left; font-weight: 400 }
.levels :is(th, td):first-child { padding-left: 18px }
.levels thead th { padding-block: 0 8px; font-size: .75rem; font-weight: 550; color: var(--muted); overflow-wrap: normal }
.levels .agent th { padding-block: 7px; font-weight: 620; background: var(--band); border-block: 1px solid var(--line) }
.agent th > a { color: inherit }
.agent small { margin-left: 6px }
.track td { white-space: nowrap }
.agent + .track > * { padding-top: 9px }
.levels .untried td { padding-block: 1px 6px }
.levels .agent + .untried td { padding-block: 8px }
.untried p { padding: 2px 14px; font-size: .8125rem }
.bars { display: inline-flex; align-items: end; gap: 1.5px; height: 10px }
.bars i { width: 2.5px; height: 4px; border-radius: 1px; background: currentColor; opacity: .25 }
.bars i:nth-child(2) { height: 7px }
.bars i:nth-child(3) { height: 10px }
.bars .on { opacity: 1 }
.dots { display: inline-flex; gap: 3px; margin-right: 8px; vertical-align: 2px }
.dots i { width: 14px; height: 6px; border-radius: 3px; background: var(--line) }
.dots .on { background: var(--text) }
.bound b { display: inline-block; min-width: 6.6em; margin-right: 6px; font-weight: 550; font-variant-numeric: tabular-nums }
.legend { display: grid; grid-template-columns: repeat(auto-fit, minmax(170px, 1fr)); gap: 8px 12px; padding: 12px 18px; border-top: 1px solid var(--line) }
.legend dd { margin-top: 3px; font-size: .75rem; color: var(--muted) }
.legend + .note { padding-top: 0; border: 0; font-size: .75rem }
`;

const CHARTS = `
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr)); margin-right: -1px }
.chart { padding: 12px 18px; border: solid var(--line); border-width: 1px 1px 0 0 }
.chart h3 { padding: 0; border: 0; background: none; font-size: .875rem; font-weight: 620; color: inherit }
.lane { display: grid; grid-template-columns: 104px 1fr; align-items: end; margin-top: 4px; font-size: .8125rem; line-height: 1.1 }
.lane > span { padding-right: 6px }
.lane > svg { width: 100%; overflow: visible }
.lane circle { fill: var(--demotion); stroke: var(--card); stroke-width: 1.5 }
path.assisted, i.assisted { fill: var(--assisted); background: var(--assisted) }
path.supervised, i.supervised { fill: var(--supervised); background: var(--supervised) }
path.hands_off, i.hands_off { fill: var(--hands-off); background: var(--hands-off) }
.axis { display: block; width: calc(100% - 104px); margin: 2px 0 0 104px; overflow: visible }
.axis line { stroke: var(--assisted) }
.axis text { fill: var(--muted); font-size: .6875rem; text-anchor: middle }
.dates { display: flex; justify-content: space-between; gap: 8px; margin-left: 104px; font-size: .6875rem; color: var(--muted) }
.dates > :last-child { text-align: right }
.chart li { padding: 3px 0; font-size: .8125rem }
:is(.chart, .events) li time { display: block; color: var(--muted); font-size: .75rem }
.key { display: flex; flex-wrap: wrap; gap: 2px 14px }
.key i { display: inline-block; width: 12px; height: 4px; margin-right: 2px }
.key .supervised { height: 8px }
.key .hands_off { height: 12px }
.key .demotion { width: 9px; height: 9px; border-radius: 50%; background: var(--demotion) }
`;

const LISTS = `
.reason { color: var(--warn); font-size: .8125rem }
.brief > li { padding-block: 8px; font-size: .8125rem }
.brief .reason { color: var(--text) }
.reasons { padding: 0 18px 11px 36px; list-style: disc }
.facts { display: grid; gap: 6px; padding: 14px 18px; border-top: 1px solid var(--line) }
.facts > div { display: grid; grid-template-columns: 80px 1fr }
.facts dt { color: var(--muted) }
.steps { counter-reset: step; border-top: 1px solid var(--line); padding-block: 6px }
.steps li { position: relative; padding: 10px 18px 10px 52px; counter-increment: step }
.steps li::before {
  content: counter(step); position: absolute; left: 18px; width: 22px; line-height: 22px; border-radius: 50%;
  text-align: center; font-size: .75rem; font-weight: 650; color: var(--good); background: var(--good-fill);
}
.request:target { border-color: var(--link); box-shadow: 0 0 0 1px var(--link) }
.request > header { padding-bottom: 4px; flex-wrap: wrap }
.outcome { padding: 0 18px 11px }
.findings > li { display: grid; grid-template-columns: auto 1fr; align-items: baseline; justify-items: start; gap: 4px 12px; padding: 8px 18px; border-top: 1px solid var(--line) }
.findings > li > div { grid-column: 1 / -1 }
.findings .meta { padding-block: 2.5px }
.records { padding: 0 18px 12px; font-size: .8125rem; color: var(--muted) }
.records li { padding-block: 2px }
.pager { display: flex; flex-wrap: wrap; justify-content: center; align-items: center; gap: 8px; color: var(--muted) }
.pager a { padding: 6px 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); text-decoration: none }
.pager span { padding-inline: 8px }
`;

const FILTERED = `
[hidden] { display: none !important }
.filters { display: flex; flex-wrap: wrap; align-items: end; gap: 10px 12px; padding: 12px 18px }
.filters label { display: grid; flex: 1 1 150px; gap: 2px; font-size: .75rem; font-weight: 550; color: var(--muted) }
.filters select { padding: 6px; font: inherit; font-size: .875rem; font-weight: 400; color: var(--text); background: var(--card); border: 1px solid var(--assisted); border-radius: 8px }
.listed > li { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: center; gap: 4px 16px }
.long > li { content-visibility: auto; contain-intrinsic-size: auto 60px }
.tags { display: flex; flex-wrap: wrap; gap: 4px }
`;

const WIDTHS = `
@media (min-width: 760px) {
  .findings > li { grid-template-columns: 104px minmax(0, 1fr) minmax(0, 3.4fr) }
  .findings > li > div { grid-column: auto }
}
@media (min-width: 1100px) {
  .first { grid-template-columns: 390px 1fr }
  .first.new { grid-template-columns: 1fr 1fr }
}
@media (max-width: 759px) {
  .levels thead { display: none }
  .levels, .levels tbody, .levels tr, .levels :is(th, td) { display: block }
  .levels .track { display: grid; grid-template-columns: 1fr auto; gap: 2px 8px; padding: 10px 18px; border-bottom: 1px solid var(--line) }
  .levels .track > :is(th, td) { padding: 0; white-space: normal }
  .levels .track th { font-weight: 550 }
  .track [data-label] { grid-column: 1 / -1; display: grid; grid-template-columns: 92px 1fr; font-size: .8125rem }
  .track [data-label]::before { content: attr(data-label); color: var(--muted) }
  .levels .untried td { padding-block: 8px }
}
@media (forced-colors: active) {
  .bars i, .dots i, .key i { forced-color-adjust: none }
}
`;

export const DASHBOARD_STYLE = [LEVELS, CHARTS, LISTS, FILTERED, WIDTHS].join('');
