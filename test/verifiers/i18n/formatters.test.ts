import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { judgeI18nRange } from '../../../src/verifiers/i18n/index.ts';
import { makeRepo } from '../../kit/repo.ts';
import { android, defaults, judge, po, summary } from './kit.ts';

const kinds = (result) => (summary(result) ?? []).map((finding) => finding.split(' ', 2).join(' ')).join();

it.each([
  ['At %1$d percent', 'Bei %1$d%', 'error syntax'],
  ['At %1$d%%', 'Bei %1$d % geladen', 'error syntax'],
  ['At %d%%', 'Bei %d%.', 'error syntax'],
  ['At %1$d%%', 'Bei %1$d %%', ''],
  ['At %1$d%%', 'Yüzde %%%1$d', ''],
  ['Took %1$.2f%n', 'Dauer %1$.2f%n', ''],
  ['Fully charged', 'Zu 100 % geladen', ''],
  ['At %1$d%', 'Bei %1$d %%', 'error syntax'],
])('Android: %j as %j', async (source, target, expected) => {
  const file = (text: string) => android(`<string name="k">${text}</string>`);
  expect(kinds(await judge('de.xml', file(source), file(target)))).toBe(expected);
});

it.each([
  ['Board, %dx%d', 'Brett, %d×%d', ''],
  ['Board, %ldx%ld', 'Brett, %ld × %ld', ''],
  ['In %dmin%dsec', 'In %d Min. %d Sek.', ''],
  ['At %lld%%', 'Bei %lld %%', ''],
  ['Board, %dx%d', 'Brett, %d', 'error placeholders'],
  ['Hello %user%', 'Hallo du', 'error placeholders'],
  ['At %d%%', 'Bei %d %', 'warning syntax'],
])('Apple: %j as %j', async (source, target, expected) => {
  expect(kinds(await judge('de.strings', `"k" = "${source}";`, `"k" = "${target}";`))).toBe(expected);
});

it.each([
  ['python', '%d', 'Ein Auftrag', 'error syntax'],
  ['python', '%d', '%d Auftrag', ''],
  ['python', '%(n)d', 'Ein Auftrag', ''],
  ['python', '%(n)d', '%(n)d Auftrag zu 5%', 'error syntax'],
  ['c', '%d', 'Ein Auftrag', ''],
  ['c', '%d', '%d Auftrag zu 5%', 'error syntax'],
])('gettext, %s-format with %s: the singular %j', async (format, n, singular, expected) => {
  const file = (one: string, many: string) =>
    po(`#, ${format}-format\nmsgid "${n} order"\nmsgid_plural "${n} orders"\nmsgstr[0] "${one}"\nmsgstr[1] "${many}"`);
  expect(kinds(await judge('de.po', file('', ''), file(singular, `${n} Aufträge`)))).toBe(expected);
});

describe('vue-i18n', () => {
  it.each([
    ['Schreib an a@b.test', 'error syntax'],
    ['Schreib uns |', 'error syntax'],
    ['Keine | | Viele', 'error syntax'],
    ['Schreib uns }', 'error syntax'],
    ["Schreib an a{'@'}b.test", ''],
    ['Siehe @:handle', ''],
  ])('is known by its literals: %j', async (text, expected) => {
    const [source, target] = [
      { handle: "Find {'@'}us", k: 'Write to us' },
      { handle: "Finde {'@'}uns", k: text },
    ];
    expect(kinds(await judge('de.json', source, target))).toBe(expected);
  });

  it('is known by the nearest package.json, for the catalogs that it reads', async () => {
    const needs = (name: string, range: string) => JSON.stringify({ dependencies: { [name]: range } });
    const texts = (locale: string, text: string) => ({
      ...Object.fromEntries(
        ['web', 'old', 'server'].map((app) => [`${app}/locales/${locale}.json`, `{"k": "${text}"}`]),
      ),
      [`config/locales/${locale}.yml`]: `${locale}:\n  k: ${text}\n`,
    });
    const repo = makeRepo({
      'package.json': needs('vue-i18n', '^9.14.0'),
      'old/package.json': needs('vue-i18n', '^8.28.0'),
      'server/package.json': needs('i18next', '^23.0.0'),
      ...texts('en', 'Write to us'),
      ...texts('de', 'Schreib uns'),
    });
    const head = repo.commit(texts('de', 'Schreib an a@b.test'));
    const range = { repo: { gitDir: join(repo.dir, '.git') }, base: repo.base, head, tree: head, dirty: false };
    const result = await judgeI18nRange(range, defaults);
    expect(result?.verdict.evidence).toMatchObject([
      { file: 'web/locales/de.json', kind: 'syntax', severity: 'error' },
    ]);
  });
});
