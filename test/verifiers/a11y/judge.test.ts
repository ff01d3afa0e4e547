import { expect, it } from 'vitest';
import {
  judgePage,
  type PageAudit,
  type PageRound,
  type Traits,
  type Violation,
} from '../../../src/verifiers/a11y/judge.ts';
import { a11yResult } from '../../../src/verifiers/a11y/result.ts';

const traitsOf = (traits: Partial<Traits>) => ({ tag: 'img', id: '', classes: '', purpose: '', text: '', ...traits });

function fault(position: string, traits: Partial<Traits> = {}, more: Partial<Violation> = {}): Violation {
  const about = { rule: 'image-alt', impact: 'critical' as const, help: 'Images need text', helpUrl: '' };
  return { ...about, selector: position, position, html: JSON.stringify(traits), traits: traitsOf(traits), ...more };
}

function page(violations: Violation[], more: Partial<PageAudit> = {}): PageAudit {
  const elements = violations.map(({ traits }) => traits);
  return { status: 200, landedOn: '/', isBlank: false, withheld: [], violations, elements, ...more };
}

const [logo, hero] = [{ purpose: 'logo.png' }, { purpose: 'hero.png' }];

it.each<[string, PageAudit, PageAudit, string[]]>([
  ['moved', page([fault('1', logo)]), page([fault('2', logo)]), []],
  ['moved and restyled', page([fault('1', logo)]), page([fault('2', { ...logo, classes: 'wide' })]), []],
  ['edited in place', page([fault('1', logo)]), page([fault('1', hero)]), []],
  [
    'moved and edited, with its id',
    page([fault('1', { ...logo, id: 'a' })]),
    page([fault('2', { ...hero, id: 'a' })]),
    [],
  ],
  ['copied', page([fault('2', logo)]), page([fault('1', logo), fault('2', logo)]), ['1']],
  ['removed, and another added', page([fault('1', logo)]), page([fault('2', hero)]), ['2']],
  [
    'mended, and another in its place',
    page([fault('1', logo)]),
    page([fault('1', hero)], { elements: [logo, hero].map(traitsOf) }),
    ['1'],
  ],
  [
    'breaking one more rule',
    page([fault('1', logo)]),
    page([fault('1', logo), fault('1', logo, { rule: 'region' })]),
    ['1'],
  ],
])('an old violation that is %s', (_, base, head, positions) => {
  expect(judgePage([{ base, head }]).added.map(({ violation }) => violation.position)).toEqual(positions);
});

const [clean, faulty] = [page([]), page([fault('1')])];
const withheld = { withheld: ['cdn.invalid'] };

it.each<[string, string, [PageRound, PageRound?]]>([
  ['nothing new', 'PASS', [{ base: faulty, head: faulty }]],
  [
    'a critical violation',
    'FAIL',
    [
      { base: clean, head: faulty },
      { base: clean, head: faulty },
    ],
  ],
  ['a moderate one', 'UNSURE', [{ base: clean, head: page([fault('1', {}, { impact: 'moderate' })]) }]],
  [
    'one that does not come back',
    'UNSURE',
    [
      { base: clean, head: faulty },
      { base: clean, head: clean },
    ],
  ],
  [
    'one that the base shows later',
    'UNSURE',
    [
      { base: clean, head: faulty },
      { base: faulty, head: faulty },
    ],
  ],
  ['one on a new page', 'FAIL', [{ base: page([], { status: 404 }), head: faulty }]],
  ['one where the base failed', 'UNSURE', [{ base: page([], { status: 500 }), head: faulty }]],
  ['one where the base led elsewhere', 'UNSURE', [{ base: page([], { landedOn: '/login' }), head: faulty }]],
  [
    'one where styles moved to another host',
    'UNSURE',
    [{ base: clean, head: { ...faulty, withheld: ['cdn.invalid'] } }],
  ],
  [
    'one beside a script that neither side may load',
    'FAIL',
    [{ base: { ...clean, ...withheld }, head: { ...faulty, ...withheld } }],
  ],
  [
    'low contrast there',
    'UNSURE',
    [{ base: { ...clean, ...withheld }, head: page([fault('1', {}, { rule: 'color-contrast' })], withheld) }],
  ],
  ['a page that is gone', 'UNSURE', [{ base: clean, head: page([], { status: 404 }) }]],
  ['a blank page', 'UNSURE', [{ base: clean, head: page([], { isBlank: true }) }]],
])('%s is %s', (_, outcome, rounds) => {
  const judged = { path: '/', head: rounds[0].head, ...judgePage(rounds) };
  const other = { path: '/', head: clean, added: [], old: 0 };
  const outcomeOf = (pages: (typeof judged)[]) =>
    a11yResult(pages, new Map(), { base: 'a', head: 'b' }).verdict.outcome;
  expect(outcomeOf([judged, other])).toBe(outcome);
  expect(outcomeOf([judged])).toBe(judged.unchecked ? 'BROKEN' : outcome);
});

it.each([
  ['/cart', '/login', 'UNSURE'],
  ['/cart', '/', 'UNSURE'],
  ['/', '/users/sign_in', 'UNSURE'],
  ['/cart?step=2', '/en/cart/', 'PASS'],
  ['/cart/index.html', '/cart', 'PASS'],
  ['/', '/en', 'PASS'],
  ['/login', '/login', 'PASS'],
])('%s, which leads to a clean %s, is %s', (path, landedOn, outcome) => {
  const pages = [{ path, head: page([], { landedOn }), added: [], old: 0 }];
  expect(a11yResult(pages, new Map(), { base: 'a', head: 'b' }).verdict.outcome).toBe(outcome);
});

it('does not blame a new page for a fault of the layout that it shares', () => {
  const round = { base: page([], { status: 404 }), head: page([fault('1', logo), fault('2', hero)]) };
  expect(judgePage([round], [fault('1', logo)]).added.map(({ doubt }) => doubt)).toEqual([
    'the base has the same on another page',
    undefined,
  ]);
});
