import { posix } from 'node:path';
import type { TreeFile } from '../../io/git/objects.ts';
import { type TranslationFinding, unchecked } from './finding.ts';
import { findCatalogs, type Layout, type Translation } from './layouts.ts';
import { localeSlots } from './locale-slots.ts';
import type { I18nSettings } from './settings.ts';

/** A translation and its source in one tree. */
export interface CatalogVersion {
  source?: TreeFile;
  target: TreeFile;
}

export interface Plan {
  pairs: { translation: Translation; head: CatalogVersion; base?: CatalogVersion; changed: boolean }[];
  sources: { head: TreeFile; base?: TreeFile }[];
  doubts: TranslationFinding[];
  touched: boolean;
}

interface Tree extends Layout {
  files: Map<string, TreeFile>;
}

/** Which files a change needs read, worked out from the two listings alone. */
export function planReads(baseFiles: TreeFile[], headFiles: TreeFile[], settings: I18nSettings): Plan {
  const [base, head] = [toTree(baseFiles, settings), toTree(headFiles, settings)];
  const isChanged = (path: string): boolean => base.files.get(path)?.id !== head.files.get(path)?.id;
  const gone = new Set([...base.translations.values()].filter(({ path }) => !head.files.has(path)));
  const plan: Plan = { pairs: [], sources: [], doubts: [], touched: false };

  for (const translation of head.translations.values()) {
    const { path, source } = translation;
    // A PO file carries its own originals, so a new template cannot break it.
    if (!isChanged(path) && !(source && isChanged(source) && !source.endsWith('.pot'))) continue;
    const now = versionOf(translation, head);
    if (!now) continue;
    if (!now.source && !/\.(po|xlf|xliff)$/.test(path)) {
      const next = 'Set sourceLocale or catalogs in the i18n settings of the policy';
      plan.doubts.push(unchecked(path, `has no ${settings.sourceLocale} source catalog. ${next}`));
      continue;
    }
    const earlier = base.translations.get(path) ?? movedFrom(translation, now.target.id, gone, base);
    if (earlier) gone.delete(earlier);
    plan.pairs.push({ translation, head: now, base: earlier && versionOf(earlier, base), changed: isChanged(path) });
  }
  const goneSources = [...base.sources].filter((path) => isChanged(path) && !head.files.has(path));
  for (const path of [...head.sources].filter(isChanged)) {
    const file = head.files.get(path);
    const moved = goneSources.find((old) => posix.basename(old) === posix.basename(path)) ?? goneSources[0];
    if (file) plan.sources.push({ head: file, base: base.files.get(path) ?? base.files.get(moved ?? '') });
  }
  for (const { path, source } of gone) {
    if (!source || head.files.has(source)) plan.doubts.push(unchecked(path, 'is deleted, with all its translations'));
  }
  for (const { path, source } of base.translations.values()) {
    const isOrphan =
      source && goneSources.includes(source) && head.files.has(path) && !head.translations.get(path)?.source;
    if (isOrphan && !isChanged(path)) plan.doubts.push(unchecked(path, `has lost its source, ${source}`));
  }
  plan.touched = plan.pairs.length + plan.sources.length + plan.doubts.length + gone.size + goneSources.length > 0;
  return plan;
}

function toTree(files: TreeFile[], settings: I18nSettings): Tree {
  const paths = files.map(({ path }) => path);
  return { ...findCatalogs(paths, settings), files: new Map(files.map((file) => [file.path, file])) };
}

function versionOf({ path, source }: Translation, { files }: Tree): CatalogVersion | undefined {
  const target = files.get(path);
  return target && { target, source: source ? files.get(source) : undefined };
}

/** The deleted catalog that this new one most likely is: the same content, or the same locale and name. */
function movedFrom(now: Translation, id: string, gone: ReadonlySet<Translation>, base: Tree): Translation | undefined {
  const name = (path: string): string => posix.basename(localeSlots(path)[0]?.pattern ?? path);
  const sameLocale = [...gone].filter(({ locale }) => locale === now.locale);
  const hasContent = ({ path }: Translation): boolean => base.files.get(path)?.id === id;
  return (
    sameLocale.find(hasContent) ??
    sameLocale.find(({ path }) => name(path) === name(now.path)) ??
    [...gone].find(hasContent) ??
    (sameLocale.length === 1 ? sameLocale[0] : undefined)
  );
}
