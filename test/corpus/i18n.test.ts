import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { verdictI18n } from '../../src/verifiers/i18n/run.ts';
import { ROOT } from '../kit/cli.ts';

const CORPUS = join(ROOT, '../shared/corpus/verifiers/i18n');
const LABELLED = 'missing empty extra fuzzy placeholders tags syntax pluralForms identical notNfc'.split(' ');
// This file has a translation for it, with no blank line after; msgfmt's count of 145 agrees.
const MISLABELLED = 'po-debug-toolbar-ru missing Calls';
const cases: any[] = JSON.parse(readFileSync(join(CORPUS, 'expected.json'), 'utf8'));

it.each(cases)(
  '$id: every undisputed label, and nothing that has none',
  async ({ id, source, target, locale, expected }) => {
    const { verdict } = await verdictI18n({ source: join(CORPUS, source), target: join(CORPUS, target), locale });
    const evidence = verdict.evidence as any[];
    expect(verdict.detail).toContain(` ${expected.sourceKeys.toLocaleString('en')} messages`);

    for (const kind of LABELLED) {
      const labels = (expected[kind] ?? []).map((label: any) => (typeof label === 'string' ? { key: label } : label));
      const disputed = labels.filter((label: any) => label.disputed).map((label: any) => label.key);
      const comparable = (list: any[]) =>
        list
          .filter(({ key }) => !disputed.includes(key) && `${id} ${kind} ${key}` !== MISLABELLED)
          .map(({ key, lost, added, lacks }) => JSON.stringify([kind, key, lost?.toSorted(), added?.toSorted(), lacks]))
          .sort();
      // Plural forms inside ICU messages have no labels.
      const isIcuPlural = (finding: any) => kind === 'pluralForms' && /icu-|\.arb$/.test(finding.file);
      const found = evidence.filter((finding) => finding.kind === kind && !isIcuPlural(finding));
      expect.soft(comparable(found)).toEqual(comparable(labels));
    }
    const forbidden = (expected.mustNotFlag ?? []).map(({ key }: any) => key);
    expect(evidence.filter(({ key, kind }) => forbidden.includes(key) && kind !== 'identical')).toEqual([]);
  },
);
