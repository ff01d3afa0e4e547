import { PermitError } from '../../core/model/errors.ts';
import { briefResult, type RunContext, type VerifierResult } from '../../core/model/verdict.ts';
import { listFiles } from '../../io/git/objects.ts';
import { type Range, type RangeOptions, withRange } from '../../io/git/range.ts';
import { readBytes } from '../../io/system/files.ts';
import { verifierSettings } from '../verdict.ts';
import type { Catalog } from './formats/catalog.ts';
import { MAX_CATALOG_BYTES, readCatalog } from './formats/index.ts';
import { parseLocale } from './formats/locale.ts';
import { findCatalogs, judgeI18nPair, judgeI18nRange } from './index.ts';
import { I18nSettings } from './settings.ts';

export interface VerdictI18nOptions extends RangeOptions {
  /** With `target`, judges these two files in full. Without, judges what a change made worse. */
  source?: string;
  target?: string;
  /** The target's locale. Default: from its path or its header. */
  locale?: string;
}

export async function verdictI18n(options: VerdictI18nOptions, context: RunContext = {}): Promise<VerifierResult> {
  const { source, target, locale, repo, base, head } = options;
  context.onProgress?.({ message: 'Reading catalogs' });
  if (source === undefined && target === undefined) {
    if (locale !== undefined) throw new PermitError('USAGE', '--locale needs two files. Pass SOURCE and TARGET.');
    return withRange({ repo, base, head }, async (range) =>
      judgeI18nChange(range, (await verifierSettings(range)).i18n),
    );
  }
  if (source === undefined || target === undefined || (repo ?? base ?? head) !== undefined) {
    throw new PermitError('USAGE', 'Pass either two files, SOURCE and TARGET, or a change with --base REV.');
  }
  const tag = locale && parseLocale(locale.toLowerCase());
  if (locale !== undefined && !tag) {
    throw new PermitError('USAGE', `"${locale}" is no known locale. Pass one such as de or pt-BR.`);
  }
  return judgeI18nPair(await loadCatalog(source), await loadCatalog(target), I18nSettings.parse({}), tag);
}

async function loadCatalog(file: string): Promise<Catalog> {
  return readCatalog(file, await readBytes(file, MAX_CATALOG_BYTES));
}

export async function judgeI18nChange(range: Range, settings: I18nSettings): Promise<VerifierResult> {
  const result = await judgeI18nRange(range, settings);
  if (result) return result;
  const paths = (await listFiles(range.repo, range.tree)).map(({ path }) => path);
  const { sources, translations } = findCatalogs(paths, settings);
  const empty = { vacuous: true, base: range.base, head: range.head };
  if (sources.size + translations.size > 0) {
    return briefResult('i18n', { outcome: 'PASS', detail: 'The change touches no translation catalog.', ...empty });
  }
  const detail = 'Found no translation catalog. Name yours in the policy, under verifiers.i18n.catalogs.';
  return briefResult('i18n', { outcome: 'UNSURE', detail, ...empty });
}
