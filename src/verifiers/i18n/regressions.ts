import { idOf, isBlank, sourceForms, type Unit } from './align.ts';
import type { Compared, JudgedMessage } from './compare.ts';
import type { TranslationFinding } from './finding.ts';
import type { Catalog, Forms } from './formats/catalog.ts';

/** Faults at base, across all catalogs, so that one is still old after its key or its file has moved. */
export class KnownFaults {
  readonly #byText = new Set<string>();
  readonly #byKey = new Map<string, TranslationFinding>();

  /** `file` is where the catalog is at head. */
  add(file: string, judged: readonly JudgedMessage[]): void {
    for (const entry of judged) {
      this.#byKey.set(keyOf(file, entry), entry.finding);
      if (isAboutText(entry)) this.#byText.add(textsOf(entry));
    }
  }

  has(entry: JudgedMessage): boolean {
    const { finding } = entry;
    if (isAboutText(entry) && this.#byText.has(textsOf(entry))) return true;
    const old = this.#byKey.get(keyOf(finding.file, entry));
    if (!old || (old.severity === 'warning' && finding.severity === 'error')) return false;
    return (['lost', 'added', 'lacks'] as const).every((field) =>
      (finding[field] ?? []).every((name) => old[field]?.includes(name)),
    );
  }
}

function keyOf(file: string, { finding, source, target }: JudgedMessage): string {
  const unit = source ?? target;
  return `${file}\0${finding.kind}\0${unit ? idOf(unit) : ''}`;
}

function isAboutText({ finding, target }: JudgedMessage): boolean {
  return target !== undefined && !['empty', 'duplicate', 'extra'].includes(finding.kind);
}

function textsOf({ finding, source, target }: JudgedMessage): string {
  return JSON.stringify([finding.kind, finding.locale, source && sourceForms(source), target?.forms]);
}

/** Weighs each new fault by who made it: translations that lag behind a changed source are normal work. */
export function weighNewFaults(
  fresh: readonly JudgedMessage[],
  catalog: Catalog,
  before: Compared | undefined,
): TranslationFinding[] {
  const earlier = new Map(before?.alignment.pairs.map((pair) => [idOf(pair.source), pair]));
  const earlierExtra = new Map(before?.alignment.extra.map((unit) => [idOf(unit), unit]));
  // Some tools write an empty text for every message still to translate.
  const blanksAreUsual =
    catalog.format === 'po' ||
    catalog.format === 'xliff' ||
    before?.judged.some(({ finding }) => finding.kind === 'empty');

  // Without CLDR rules switched on, Rails knows only `one` and `other`, and a whole catalog is written that way.
  const oldPlurals = before?.alignment.pairs.filter(({ target }) => target?.folded === '.') ?? [];
  const hasOnlyTwoForms =
    oldPlurals.length >= 3 && !oldPlurals.some(({ target }) => target?.forms.few ?? target?.forms.many);

  return fresh.map(({ finding, source, target }) => {
    if (finding.severity === 'warning' || !source) return finding;
    const was = earlier.get(idOf(source));
    const oldTarget = was?.target ?? earlierExtra.get(idOf(source));
    const excused = (why: string): TranslationFinding => ({
      ...finding,
      severity: 'warning',
      reason: `${finding.reason}${why}`,
    });

    if (finding.kind === 'missing' || finding.kind === 'empty') {
      if (was && isInUse(oldTarget) && same(sourceForms(was.source), sourceForms(source))) {
        return { ...finding, reason: 'had a translation, which this change removes' };
      }
      return finding.kind === 'empty' && !blanksAreUsual ? finding : excused(finding.kind === 'missing' ? ' yet' : '');
    }
    if (finding.kind === 'pluralForms' && hasOnlyTwoForms && target?.forms.other && target.forms.one)
      return excused(', as this whole catalog does');
    const untouched = target && isInUse(oldTarget) && same(oldTarget.forms, target.forms);
    if (!untouched || (finding.kind === 'pluralForms' && catalog.format === 'po')) return finding;
    // The old text still asks for a placeholder that the source gave up. If it was renamed, that is broken today.
    const { lost = [], added = [] } = finding.kind === 'placeholders' ? finding : {};
    if (added.length > 0 && lost.length > 0) return finding;
    if (added.length === 0) return excused(', since the source changed');
    const reason = `still uses ${added.join(' ')}, which the source dropped. Check that the code still passes it`;
    return { ...finding, kind: 'unchecked', severity: 'warning', reason };
  });
}

function isInUse(unit: Unit | undefined): unit is Unit {
  return unit !== undefined && !unit.fuzzy && !isBlank(unit.forms);
}

function same(a: Forms, b: Forms): boolean {
  return Object.keys(a).length === Object.keys(b).length && Object.entries(a).every(([form, text]) => b[form] === text);
}
