import { join } from 'node:path';
import { expect, it } from 'vitest';
import { judgeI18nRange } from '../../../src/verifiers/i18n/index.ts';
import { lastVerdict, permit } from '../../kit/cli.ts';
import { type Files, makeRepo, tempDir } from '../../kit/repo.ts';
import { defaults, po, summary } from './kit.ts';

const json = (value: object) => JSON.stringify(value, null, 2);
const en = { hi: 'Hello {{name}}', old: 'Bye {{name}}', save: 'Save' };
const de = { hi: 'Hallo {{name}}', old: 'Tschüss', save: 'Speichern' };
const [EN, DE, FR] = ['locales/en.json', 'locales/de.json', 'locales/fr.json'];
const START = {
  [EN]: json(en),
  [DE]: json(de),
  'locales/it.json': '{ broken',
  'po/app.pot': po('msgid "Hi %s"\nmsgstr ""'),
  'po/de.po': po('msgid "Hi %s"\nmsgstr "Hallo %s"'),
};
const repo = makeRepo(START);
repo.git('config', 'uploadpack.allowFilter', 'true');

function commit(files: Files) {
  repo.git('switch', '--force', '--detach', repo.base);
  const head = repo.commit(files);
  return { repo: { gitDir: join(repo.dir, '.git') }, base: repo.base, head, tree: head, dirty: false };
}

it.each<[string, Files, string | undefined, string[] | undefined]>([
  ['no catalog', { 'src/a.json': '{}', 'pom.xml': '<a/>' }, undefined, undefined],
  ['a better text beside an old fault', { [DE]: json({ ...de, save: 'Sichern' }) }, 'PASS', []],
  ['a lost placeholder', { [DE]: json({ ...de, hi: 'Hallo' }) }, 'FAIL', ['error placeholders hi']],
  ['an old fault made worse', { [DE]: json({ ...de, old: 'Tschüss {{x}}' }) }, 'FAIL', ['error placeholders old']],
  ['a removed translation', { [DE]: json({ ...de, save: undefined }) }, 'FAIL', ['error missing save']],
  ['a source key ahead of translators', { [EN]: json({ ...en, new: 'New' }) }, 'PASS', ['warning missing new']],
  [
    'a source placeholder ahead of them',
    { [EN]: json({ ...en, save: 'Save {{n}}' }) },
    'PASS',
    ['warning placeholders save'],
  ],
  [
    'a placeholder renamed under them',
    { [EN]: json({ ...en, hi: 'Hello {{user}}' }) },
    'FAIL',
    ['error placeholders hi'],
  ],
  [
    'a stale translation dropped',
    { [EN]: json({ ...en, save: 'Keep' }), [DE]: json({ ...de, save: undefined }) },
    'PASS',
    ['warning missing save'],
  ],
  [
    'a key renamed with its fault',
    { [EN]: json({ ...en, old: undefined, bye: en.old }), [DE]: json({ ...de, old: undefined, bye: de.old }) },
    'PASS',
    [],
  ],
  [
    'a moved folder',
    { [EN]: null, [DE]: null, 'locales/it.json': null, 'i18n/en.json': json(en), 'i18n/de.json': json(de) },
    'PASS',
    [],
  ],
  [
    'a new locale with a fault',
    { [FR]: json({ hi: 'Salut', old: 'Adieu {{name}}' }) },
    'FAIL',
    ['error placeholders hi', 'warning missing save'],
  ],
  ['a placeholder dropped under them', { [EN]: json({ ...en, hi: 'Hello' }) }, 'UNSURE', ['warning unchecked hi']],
  ['a deleted locale', { [DE]: null }, 'UNSURE', ['warning unchecked']],
  ['a deleted source', { [EN]: null }, 'UNSURE', ['warning unchecked', 'warning unchecked']],
  [
    'a repaired file',
    { 'locales/it.json': json({ hi: 'Ciao', old: 'Addio {{name}}', save: 'Salva' }) },
    'UNSURE',
    ['warning placeholders hi', 'warning unchecked'],
  ],
  ['a format without a reader', { 'locales/de/app.ftl': 'hi = Hallo' }, 'UNSURE', ['warning unchecked']],
  ['a malformed catalog', { [DE]: '{' }, 'BROKEN', []],
  ['a new template', { 'po/app.pot': po('msgid "Bye"\nmsgstr ""') }, 'PASS', []],
  ['an emptied PO entry', { 'po/de.po': START['po/app.pot'] }, 'FAIL', ['error empty Hi %s']],
])('%s', async (_, files, outcome, findings) => {
  const result = await judgeI18nRange(commit(files), defaults);
  expect([result?.verdict.outcome, summary(result)]).toEqual([outcome, findings]);
});

it('fetches only the files it needs into a bare, blobless clone', async () => {
  const range = commit({ [DE]: json({ ...de, hi: 'Hallo' }) });
  const gitDir = join(tempDir(), 'bare');
  repo.git('clone', '--bare', '--filter=blob:none', `file://${repo.dir}`, gitDir);
  const result = await judgeI18nRange({ ...range, repo: { gitDir, blobless: true } }, defaults);
  expect(result?.verdict.evidence).toMatchObject([
    { kind: 'placeholders', key: 'hi', file: DE, line: 2, lost: ['{{name}}'] },
  ]);
  const objects = repo.git('--git-dir', gitDir, 'cat-file', '--batch-all-objects', '--batch-check');
  expect(objects.match(/ blob /g)).toHaveLength(3);
});

it('judges uncommitted work by the policy at base', async () => {
  commit({});
  repo.write({
    [DE]: json({ ...de, hi: 'Hallo' }),
    '.permit/policy.yml': "version: 1\nverifiers: {i18n: {ignore: ['**']}}",
  });
  const { code, stdout } = await permit(['verdict', 'i18n', '--base', 'main'], { cwd: repo.dir });
  expect([code, lastVerdict(stdout).outcome]).toEqual([2, 'FAIL']);
  expect(stdout).toContain('locales/de.json:2: "hi" loses {{name}}');
  repo.git('clean', '-fd');
});

it.each([
  [[EN, DE], 2, '"old" loses {{name}}'],
  [['po/app.pot', 'po/de.po', '--locale', 'de_DE'], 0, '1 message of po/de.po (de-DE)'],
  [[EN, 'locales/it.json'], 5, 'locales/it.json:1: Invalid JSON'],
  [[EN], 1, 'Pass either two files'],
  [[EN, DE, '--locale', 'German'], 1, 'no known locale'],
])('permit verdict i18n %j exits %i', async (args, exit, text) => {
  const { code, stdout, stderr } = await permit(['verdict', 'i18n', ...args], { cwd: tempDir(START) });
  expect([code, stdout + stderr]).toEqual([exit, expect.stringContaining(text)]);
});
