import { expect, it } from 'vitest';
import { findCatalogs } from '../../../src/verifiers/i18n/layouts.ts';
import { I18nSettings } from '../../../src/verifiers/i18n/settings.ts';
import { defaults } from './kit.ts';

it.each([
  ['src/locales/en.json', 'src/locales/pt_BR.json', 'pt-BR'],
  ['locales/en-US/common.json', 'locales/de-DE/common.json', 'de-DE'],
  ['locales/en/to-do.json', 'locales/tt/to-do.json', 'tt'],
  ['locales/en/user_id.json', 'locales/de/user_id.json', 'de'],
  ['config/locales/devise.en.yml', 'config/locales/devise.zh-Hant.yml', 'zh-Hant'],
  ['lib/l10n/app_en.arb', 'lib/l10n/app_es_419.arb', 'es-419'],
  ['locale/django.pot', 'locale/ru/LC_MESSAGES/django.po', 'ru'],
  ['po/shop.pot', 'po/sr@latin.po', 'sr'],
  ['src/locale/messages.xlf', 'src/locale/messages.fr.xlf', 'fr'],
  ['res/messages.properties', 'res/messages_de_CH.properties', 'de-CH'],
  ['res/values/strings.xml', 'res/values-pt-rBR/strings.xml', 'pt-BR'],
  ['res/values/strings.xml', 'res/values-b+sr+Latn/strings.xml', 'sr-Latn'],
  ['App/Base.lproj/Main.strings', 'App/ja.lproj/Main.strings', 'ja'],
])('%s is the source of %s', (source, path, locale) => {
  expect([...findCatalogs([source, path], defaults).translations.values()]).toMatchObject([{ path, source, locale }]);
});

it.each([
  ['package.json', 'src/i18n/config.json'],
  ['application.properties', 'application-it.properties'],
  ['res/values/colors.xml', 'res/values-night/colors.xml'],
  ['docs/en/mkdocs.yml', 'docs/de/mkdocs.yml'],
  ['test/fixtures/locales/en.json', 'test/fixtures/locales/de.json'],
])('%s and %s are no catalogs', (...paths) => {
  expect(findCatalogs(paths, defaults)).toEqual({ sources: new Set(), translations: new Map() });
});

it('follows the settings', () => {
  const catalogs = [{ source: 'copy/master.json', targets: 'copy/out/{locale}/all.json' }];
  const settings = I18nSettings.parse({ sourceLocale: 'de', catalogs, ignore: ['old/**'] });
  const paths = [
    'copy/master.json',
    'copy/out/fr/all.json',
    'i18n/de.json',
    'i18n/en.json',
    'old/de.json',
    'old/fr.json',
  ];
  expect([...findCatalogs(paths, settings).translations.values()]).toMatchObject([
    { path: 'copy/out/fr/all.json', source: 'copy/master.json', locale: 'fr' },
    { path: 'i18n/en.json', source: 'i18n/de.json' },
  ]);
});
