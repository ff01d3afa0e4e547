const THEME = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --band: #f8f9fb; --line: #e2e5ea; --text: #171c26; --muted: #596273; --link: #1d56c4;
  --good: #0b6b4d; --good-fill: #dff4ea; --info: #1d52b8; --info-fill: #e4edfd; --warn: #7d4a00; --warn-fill: #fdf0d3;
  --bad: #b0202c; --bad-fill: #fde7e8; --quiet: #4b5565; --quiet-fill: #eceef2;
  --assisted: #b4bbc8; --supervised: #6f9ef0; --hands-off: #22a37a; --demotion: #d92d3a;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0d1016; --card: #161a22; --band: #1a1f29; --line: #2a303c; --text: #e7eaf0; --muted: #9ba4b5; --link: #8ab4ff;
    --good: #63d9ad; --good-fill: #12332a; --info: #97bcff; --info-fill: #182a4a; --warn: #f3c266; --warn-fill: #382b10;
    --bad: #ff9a9f; --bad-fill: #41191e; --quiet: #b3bbc9; --quiet-fill: #272d39;
    --assisted: #535c6e; --supervised: #4b7fdc; --hands-off: #2fb88b; --demotion: #ff6b73;
  }
}
.good, .level.hands_off { color: var(--good); background: var(--good-fill) }
.info, .level.supervised { color: var(--info); background: var(--info-fill) }
.quiet, .level.assisted { color: var(--quiet); background: var(--quiet-fill) }
.warn { color: var(--warn); background: var(--warn-fill) }
.bad { color: var(--bad); background: var(--bad-fill) }
`;

const BASE = `
* { box-sizing: border-box; margin: 0; min-width: 0 }
body {
  background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: .875rem/1.5 Inter, system-ui, -apple-system, "Segoe UI", sans-serif;
}
ul, ol { padding: 0; list-style: none }
a { color: var(--link); text-underline-offset: 2px; text-decoration-thickness: 1px }
b, strong { font-weight: 600 }
code { font: .9em ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; background: var(--quiet-fill); color: var(--text); padding: .1em .35em; border-radius: 4px }
code.block { display: block; margin-top: 8px; padding: 10px 12px; line-height: 1.6 }
small, .meta, .note, .aside, summary, footer { font-size: .8125rem; font-weight: 400; color: var(--muted) }
.muted, .number { color: var(--muted); font-weight: 400 }
summary { cursor: pointer; padding: 3px 0 }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; border-radius: 4px }
main:focus-visible { outline: none }
.unseen, .skip:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap }
.skip:focus { position: absolute; top: 8px; padding: 8px 12px; background: var(--card) }
`;

const FRAME = `
.top, main, footer { padding-inline: max(16px, 50% - 600px) }
.top { display: flex; flex-wrap: wrap; align-items: center; gap: 0 28px; background: var(--card); border-bottom: 1px solid var(--line) }
.brand { display: flex; align-items: center; gap: 9px; font-weight: 650; font-size: .9375rem }
.top nav { display: flex; gap: 20px }
.top nav a { padding: 14px 0 12px; color: var(--muted); font-weight: 500; text-decoration: none; border-bottom: 2px solid transparent }
.top nav a:hover, .top nav a[aria-current] { color: var(--text) }
.top nav a[aria-current] { border-color: var(--hands-off) }
.built { margin-left: auto; font-size: .8125rem; color: var(--muted) }
main { display: grid; grid-template-columns: 100%; gap: 16px; padding-top: 22px }
footer { padding-block: 24px 40px }
h1 { font-size: 1.5rem; line-height: 1.3; font-weight: 650; letter-spacing: -.02em }
.heading p { color: var(--muted); font-size: .9375rem }
h1 a, h2 a, .title a, .brief a { color: inherit; text-decoration: none }
:is(h1, h2, .title, .brief) a:hover { color: var(--link); text-decoration: underline }
.first, .pair, .stack { display: grid; gap: 16px }
section.card { display: flex; flex-direction: column }
.stack { grid-template-rows: auto 1fr }
.card > .note:last-child, .legend { margin-top: auto }
.card > .legend + .note:last-child { margin-top: 0 }
.notice { padding: 11px 16px; border-radius: 10px }
.notice a { color: inherit }
.card, .figures { background: var(--card); border: 1px solid var(--line); border-radius: 12px; overflow: hidden; scroll-margin-top: 16px }
.card > header, .spread { display: flex; justify-content: space-between; align-items: baseline; gap: 4px 12px }
.card > header { padding: 13px 18px 11px }
section.card > header { flex-wrap: wrap }
h2 { font-size: 1rem; font-weight: 620; letter-spacing: -.01em }
h3 { padding: 7px 18px; font-size: .75rem; font-weight: 550; color: var(--muted); background: var(--band); border-top: 1px solid var(--line) }
.note, .empty, .rows > li, .more > summary { padding: 10px 18px; border-top: 1px solid var(--line) }
.more > summary:focus-visible { outline-offset: -4px; border-radius: 10px }
.empty { padding-block: 20px; color: var(--muted) }
.title { font-weight: 550 }
.tag { display: inline-flex; flex: none; align-items: center; gap: 6px; padding: 2px 9px; border-radius: 99px; font-size: .75rem; font-weight: 600; white-space: nowrap }
`;

const LEVELS = `
.levels { width: 100%; border-collapse: collapse }
.levels :is(th, td) { padding: 5px 8px; text-align: left; font-weight: 400 }
.levels :is(th, td):first-child { padding-left: 18px }
.levels thead th { padding-block: 0 8px; font-size: .75rem; font-weight: 550; color: var(--muted); overflow-wrap: normal }
.levels .agent th { padding-block: 7px; font-weight: 620; background: var(--band); border-block: 1px solid var(--line) }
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
.chart li { padding: 3px 0; font-size: .8125rem }
.chart time { display: block; color: var(--muted); font-size: .75rem }
.key { display: flex; flex-wrap: wrap; gap: 2px 14px }
.key i { display: inline-block; width: 12px; height: 4px; margin-right: 2px }
.key .supervised { height: 8px }
.key .hands_off { height: 12px }
.key .demotion { width: 9px; height: 9px; border-radius: 50%; background: var(--demotion) }
`;

const LISTS = `
.reason { color: var(--warn); font-size: .8125rem }
.brief > li { display: flex; justify-content: space-between; align-items: center; gap: 10px; padding-block: 8px; font-size: .8125rem }
.recent > li { display: grid; grid-template-columns: 1fr auto; align-items: center; gap: 4px 16px }
.recent > li > div { grid-column: 1 / -1 }
.recent .tag { justify-self: end }
.figures { display: flex; flex-wrap: wrap; gap: 1px; background: var(--line) }
.figures > div { flex: 1 1 160px; padding: 14px 18px; background: var(--card); font-size: .8125rem }
.figures dt { font-weight: 550 }
.figures dd { color: var(--muted) }
.figures b { display: block; font-size: 1.5rem; letter-spacing: -.02em; color: var(--text) }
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

const WIDTHS = `
@media (min-width: 760px) {
  .pair { grid-template-columns: 1fr 1fr }
  .recent > li { grid-template-columns: 1fr 200px 180px }
  .findings > li { grid-template-columns: 104px minmax(0, 1fr) minmax(0, 3.4fr) }
  .recent > li > div, .findings > li > div { grid-column: auto }
}
@media (min-width: 1100px) {
  .first { grid-template-columns: 390px 1fr }
  .first.new { grid-template-columns: 1fr 1fr }
}
@media (max-width: 759px) {
  .top { gap: 0 20px; justify-content: space-between }
  .built { width: 100%; padding-block: 6px 8px }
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
  .tag, .notice { border: 1px solid }
  .bars i, .dots i, .key i { forced-color-adjust: none }
}
`;

/** On one line, as the whole page is: no change of line endings can then break the hash that allows it. */
export const STYLE = [THEME, BASE, FRAME, LEVELS, CHARTS, LISTS, WIDTHS].join('').replace(/\s+/g, ' ').trim();
