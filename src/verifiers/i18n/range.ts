import { hasCode, PermitError } from '../../core/model/errors.ts';
import { briefResult, type VerifierResult } from '../../core/model/verdict.ts';
import { count } from '../../core/model/words.ts';
import { changedPaths } from '../../io/git/changes.ts';
import { listFiles, readBlobs, type TreeFile } from '../../io/git/objects.ts';
import type { Range } from '../../io/git/range.ts';
import { type Compared, checkSource, compareCatalogs } from './compare.ts';
import { type TranslationFinding, unchecked } from './finding.ts';
import type { Catalog } from './formats/catalog.ts';
import { MAX_CATALOG_BYTES, readCatalog } from './formats/index.ts';
import { parseLocale } from './formats/locale.ts';
import { isUnsupportedCatalog, mayBeCatalog } from './layouts.ts';
import { type CatalogVersion, type Plan, planReads } from './plan.ts';
import { KnownFaults, weighNewFaults } from './regressions.ts';
import { toResult } from './result.ts';
import type { I18nSettings } from './settings.ts';
import { findBesideVue } from './vue.ts';

type Read = (file: TreeFile) => Promise<Catalog>;

/** Judges what a change made worse, from git objects alone. Undefined when it touches no catalog. */
export async function judgeI18nRange(range: Range, settings: I18nSettings): Promise<VerifierResult | undefined> {
  const { repo, base, head, tree } = range;
  const changed = await changedPaths(repo, base, tree);
  const unsupported = changed
    .filter((path) => isUnsupportedCatalog(path, settings))
    .map((path) => unchecked(path, 'is in a format that this verifier does not read'));
  const listings = changed.some((path) => mayBeCatalog(path, settings))
    ? await Promise.all([listFiles(repo, base), listFiles(repo, tree)])
    : [];
  const plan = planReads(listings[0] ?? [], listings[1] ?? [], settings);
  if (!plan.touched && unsupported.length === 0) return undefined;

  try {
    const findings = await judgePlan(plan, await catalogReader(range, plan, listings[1] ?? []), settings);
    const subject = count(plan.pairs.length + plan.sources.length + plan.doubts.length + unsupported.length, 'catalog');
    return toResult([...findings, ...plan.doubts, ...unsupported], { subject, range: { base, head } });
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    return briefResult('i18n', { outcome: 'BROKEN', detail: error.message, base, head });
  }
}

async function judgePlan(plan: Plan, read: Read, settings: I18nSettings): Promise<TranslationFinding[]> {
  const known = new KnownFaults();
  const findings: TranslationFinding[] = [];
  for (const { head, base } of plan.sources) {
    if (base) known.add(head.path, (await ifReadable(read(base).then(checkSource))) ?? []);
    findings.push(
      ...checkSource(await read(head))
        .filter((entry) => !known.has(entry))
        .map(({ finding }) => finding),
    );
  }

  // One locale at a time, so that a hundred of them are never in memory together.
  for (const locale of new Set(plan.pairs.map(({ translation }) => translation.locale))) {
    const pairs = plan.pairs.filter(({ translation }) => translation.locale === locale);
    const compare = async (
      { source, target }: CatalogVersion,
      inherits: boolean,
    ): Promise<Compared & { catalog: Catalog }> => {
      const catalog = await read(target);
      const options = { ...settings, inherits, locale: locale ?? parseLocale(catalog.locale ?? '') };
      return { catalog, ...compareCatalogs(source && (await read(source)), catalog, options) };
    };
    const before = await Promise.all(
      pairs.map(({ base, translation }) => base && ifReadable(compare(base, translation.inherits))),
    );
    for (const [index, { head }] of pairs.entries()) known.add(head.target.path, before[index]?.judged ?? []);

    for (const [index, { head, base, changed, translation }] of pairs.entries()) {
      // A file that the change leaves alone is not its fault.
      const now = await (changed
        ? compare(head, translation.inherits)
        : ifReadable(compare(head, translation.inherits)));
      if (!now) continue;
      const fresh = weighNewFaults(
        now.judged.filter((entry) => !known.has(entry)),
        now.catalog,
        before[index],
      );
      const hasNoPast = base && !before[index] && fresh.some(({ severity }) => severity === 'error');
      if (hasNoPast) findings.push(unchecked(head.target.path, 'could not be read at base, so its faults may be old'));
      for (const finding of fresh) findings.push(hasNoPast ? { ...finding, severity: 'warning' } : finding);
    }
  }
  return findings;
}

/** Fetches every file of the plan in one batch. A source is parsed once for all its translations. */
async function catalogReader(range: Range, { pairs, sources }: Plan, tree: readonly TreeFile[]): Promise<Read> {
  const versions = pairs.flatMap(({ head, base }) => (base ? [head, base] : [head]));
  const files = [
    ...versions.flatMap(({ source, target }) => [source, target]),
    ...sources.flatMap(({ head, base }) => [head, base]),
  ];
  const blobs = await readBlobs(
    range.repo,
    files.flatMap((file) => file?.id ?? []),
    () => MAX_CATALOG_BYTES,
  );
  const besideVue = await findBesideVue(
    range,
    tree,
    files.flatMap((file) => file?.path ?? []),
  );
  const targets = new Set(versions.map(({ target }) => target));
  const parsed = new Map<string, Promise<Catalog>>();
  return async (file) => {
    const bytes = blobs.get(file.id);
    if (!bytes)
      throw new PermitError(
        'TOO_LARGE',
        `${file.path} is over the limit of ${MAX_CATALOG_BYTES / 2 ** 20} MB. Split it.`,
      );
    const catalog =
      parsed.get(file.id + file.path) ??
      readCatalog(file.path, bytes).then((read) => ({ ...read, besideVue: besideVue.has(file.path) }));
    if (!targets.has(file)) parsed.set(file.id + file.path, catalog);
    return catalog;
  };
}

function isUnreadable(error: unknown): error is PermitError {
  return hasCode(error, 'UNREADABLE', 'TOO_LARGE');
}

function ifReadable<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => (isUnreadable(error) ? undefined : Promise.reject(error)));
}
