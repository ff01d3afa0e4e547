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
h1 a, h2 a, .title a { color: inherit; text-decoration: none }
:is(h1, h2, .title) a:hover { color: var(--link); text-decoration: underline }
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

const FIGURES = `
.figures { display: flex; flex-wrap: wrap; gap: 1px; background: var(--line) }
.figures > div { flex: 1 1 160px; padding: 14px 18px; background: var(--card); font-size: .8125rem }
.figures dt { font-weight: 550 }
.figures dd { color: var(--muted) }
.figures b { display: block; font-size: 1.5rem; letter-spacing: -.02em; color: var(--text) }
@media (min-width: 760px) { .pair { grid-template-columns: 1fr 1fr } }
@media (max-width: 759px) {
  .top { gap: 0 20px; justify-content: space-between }
  .built { width: 100%; padding-block: 6px 8px }
}
@media (forced-colors: active) { .tag, .notice { border: 1px solid } }
`;

const OUTCOMES = `
.outcomes { width: 100%; border-collapse: collapse; table-layout: fixed }
.outcomes :is(th, td) { padding: 9px 8px; text-align: left; vertical-align: top; font-weight: 400; border-top: 1px solid var(--line) }
.outcomes :is(th, td):first-child { padding-left: 18px }
.outcomes thead th { font-size: .75rem; font-weight: 550; color: var(--muted); background: var(--band) }
.outcomes tbody th { font-weight: 550 }
.outcomes small { display: block }
.verdict { padding: 0 18px 11px }
`;

/** What every page has. */
export const PAGE_STYLE = [THEME, BASE, FRAME, FIGURES, OUTCOMES].join('');
