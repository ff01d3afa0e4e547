import { PermitError } from '../../core/model/errors.ts';
import type { VerifierResult } from '../../core/model/verdict.ts';
import { count } from '../../core/model/words.ts';
import { checkSource, compareCatalogs } from './compare.ts';
import type { Catalog } from './formats/catalog.ts';
import { parseLocale } from './formats/locale.ts';
import { localeSlots } from './locale-slots.ts';
import { toResult } from './result.ts';
import type { I18nSettings } from './settings.ts';

/** Judges one translation in full. */
export function judgeI18nPair(
  source: Catalog,
  target: Catalog,
  settings: I18nSettings,
  given?: string,
): VerifierResult {
  if (source.format !== target.format) {
    const formats = `${source.file} is ${source.format} and ${target.file} is ${target.format}`;
    throw new PermitError('UNREADABLE', `${formats}. Pass two catalogs of one format.`);
  }
  if (source.messages.length === 0) {
    throw new PermitError(
      'UNREADABLE',
      `${source.file}:1: There are no messages in it. Pass the source catalog first.`,
    );
  }
  const isOneFile = source.file === target.file && source.messages.every((message) => message.original);
  const locale = given ?? localeOf(target);
  const sourceLocale = (source.file.endsWith('.pot') ? undefined : localeOf(source)) ?? settings.sourceLocale;
  // A source in the target's own locale is a file judged against its originals, or two files in one folder.
  const options = { ...settings, locale, sourceLocale: sourceLocale === locale ? settings.sourceLocale : sourceLocale };
  const { alignment, judged } = compareCatalogs(isOneFile ? undefined : source, target, options);
  const messages = count(alignment.pairs.filter((pair) => !pair.source.fixed).length, 'message');
  const findings = [...checkSource(source), ...judged].map(({ finding }) => finding);
  return toResult(findings, { subject: `${messages} of ${target.file}${locale ? ` (${locale})` : ''}` });
}

function localeOf({ file, locale }: Catalog): string | undefined {
  // Folders far above the file, such as /home/it, say nothing about it.
  const [slot] = localeSlots(file.replaceAll('\\', '/').split('/').slice(-4).join('/'));
  return slot?.inName ? slot.locale : (parseLocale(locale ?? '') ?? slot?.locale);
}
