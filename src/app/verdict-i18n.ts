import type { Catalog } from '../formats/catalogs/catalog.ts';
import { MAX_CATALOG_BYTES, readCatalog } from '../formats/catalogs/index.ts';
import { parseLocale } from '../formats/catalogs/locale.ts';
import { listFiles, readTexts } from '../git/objects.ts';
import { type Range, type RangeOptions, withRange } from '../git/range.ts';
import { PermitError } from '../model/errors.ts';
import { makeVerdict, type RunContext, type VerifierResult } from '../model/verdict.ts';
import { I18nSettings } from '../policy/verifiers/i18n.ts';
import { readBytes } from '../system/files.ts';
import { judgeI18nPair, judgeI18nRange } from '../verifiers/i18n/index.ts';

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
    return withRange({ repo, base, head }, judgeChange);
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

async function judgeChange(range: Range): Promise<VerifierResult> {
  const result = await judgeI18nRange(range, await settingsAtBase(range));
  if (result) return result;
  const detail = 'The change touches no translation catalog.';
  const verdict = makeVerdict('i18n', { outcome: 'PASS', detail, base: range.base, head: range.head });
  return { verdict, report: [`PASS: ${detail}`] };
}

/** From base, so that a change cannot loosen the rules it is judged by. */
async function settingsAtBase({ repo, base }: Range): Promise<I18nSettings> {
  const [{ POLICY_PATHS }, { parsePolicy }] = await Promise.all([
    import('../policy/default.ts'),
    import('../policy/parse.ts'),
  ]);
  const texts = await readTexts(repo, await listFiles(repo, base, POLICY_PATHS));
  const path = POLICY_PATHS.find((candidate) => texts.has(candidate));
  return path ? parsePolicy(texts.get(path) ?? '', path).verifiers.i18n : I18nSettings.parse({});
}
