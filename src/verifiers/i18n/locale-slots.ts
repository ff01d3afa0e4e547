import { formatOf } from './formats/index.ts';
import { parseLocale } from './formats/locale.ts';

export const SLOT = '\0';

/** A place in a path that may name its locale. */
export interface Slot {
  locale: string;
  /** The path with `SLOT` in that place: the same for all locales of one catalog. */
  pattern: string;
  /** Where this format keeps a source that names no locale. */
  bare?: string;
  inName: boolean;
}

/** Likeliest first: the file's name, then its folders from the nearest up. */
export function localeSlots(path: string): Slot[] {
  const folders = path.split('/');
  const file = folders.pop() ?? '';
  const dot = file.lastIndexOf('.');
  const [stem, extension] = [file.slice(0, dot), file.slice(dot)];
  const format = formatOf(file);
  const slots: Slot[] = [];

  // In application-it.properties or ic_no.xml, the suffix is no locale.
  const marks = format === 'android' ? '' : format === 'properties' ? '_' : '._-';
  for (let start = 0; start < stem.length && marks; start++) {
    if (start > 0 && !marks.includes(stem.charAt(start - 1))) continue;
    const spelling = stem.slice(start);
    const locale = parseLocale(spelling);
    if (!locale) continue;
    const pattern = [
      ...folders.map((name) => (name === spelling ? SLOT : name)),
      stem.slice(0, start) + SLOT + extension,
    ];
    const bare = start > 0 ? [...folders, stem.slice(0, start - 1) + extension].join('/') : undefined;
    slots.push({ locale, pattern: pattern.join('/'), bare, inName: true });
  }

  for (let index = folders.length - 1; index >= 0; index--) {
    const folder = folders[index] ?? '';
    const named = (name: string): string => [...folders.with(index, name), file].join('/');
    const [spelling, bare] =
      format === 'android'
        ? [/^values-(?!car$)(.+)/.exec(folder)?.[1], named('values')]
        : [folder.replace(/\.lproj$/, ''), folder.endsWith('.lproj') ? named('Base.lproj') : undefined];
    const locale = spelling && parseLocale(spelling);
    if (locale) slots.push({ locale, pattern: named(SLOT), bare, inName: false });
  }
  return slots;
}
