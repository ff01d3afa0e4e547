import { describe, expect, it } from 'vitest';
import { android, judge, po, summary, xliff } from './kit.ts';

const FILES = '{n, plural, one {# file} other {# files}}';

describe('one JSON message', () => {
  it.each([
    ['de', 'Hello {{name}}', 'Hallo {{ name }}', ''],
    ['de', 'Hello {{- name, upper}}', 'Hallo {{name}}', ''],
    ['de', 'Hello {{name}}', 'Hallo {name}', 'error placeholders'],
    ['de', 'Hello {{name}}', 'Hallo {{Name}}', 'error placeholders'],
    ['de', 'Hello {name}', 'Hallo {name} {title}', 'error placeholders'],
    ['de', 'Hello {name}', 'Hallo {name', 'error syntax'],
    ['fr', 'Open {name}', "Ouvrir l'{name}", ''],
    ['de', "Mail {user}{'@'}host", "Post {user}{'@'}host", ''],
    ['de', '%s has %d', '%2$d hat %1$s', ''],
    ['de', '%s has %d', '%d hat %s', 'error placeholders'],
    ['de', 'Costs $5', 'Kostet 5 $', 'warning placeholders'],
    ['de', '%d %b %Y', '%e. %B %Y', ''],
    ['de', 'See https://a.test/x%20d', 'Siehe Hilfe', ''],
    ['de', FILES, '{n, plural, one {Eine Datei} other {# Dateien}}', ''],
    ['de', FILES, '{n, plural, one {Datei} other {Dateien}}', 'error placeholders'],
    ['de', FILES, '{n, plural, one {# Datei} andere {# Dateien}}', 'error syntax'],
    ['fr', `{who}: ${FILES}`, "l'{who} : {n} fichiers", 'error placeholders'],
    ['fr', FILES, '{n, plural, =1 {un fichier} other {# fichiers}}', ''],
    ['ja', '{n, plural, one {File} other {Files}}', 'ファイル', ''],
    ['pl', FILES, '{n, plural, one {# plik} other {# plików}}', 'error pluralForms'],
    ['pl', FILES, '{n, plural, one {# plik} few {# pliki} other {# plików}}', ''],
    ['pl', FILES, '{n, plural, other {Pliki: #}}', 'warning pluralForms'],
    ['de', 'Read <a href="/x">this</a>', 'Lies <a href="/de/x">das</a>', ''],
    ['de', 'Read <0>this</0>', 'Lies das', 'error tags'],
    ['de', 'Read <b>this</b>', 'Lies </b>das<b>', 'error tags'],
    ['ja', 'Read <em>this</em>', 'これを読む', 'warning tags'],
    ['de', '<no name>', '<kein Name>', ''],
    ['de', 'One\nTwo', 'Eins Zwei', 'warning lineBreaks'],
    ['fr', 'Coffee', 'Cafe\u0301', 'warning notNfc'],
    ['de', 'Save', 'Speichern Sie jetzt bitte alle Ihre Änderungen dauerhaft', 'warning length'],
    ['de', 'Save changes', 'Save changes', 'warning identical'],
    ['en-GB', 'Save changes', 'Save changes', ''],
    ['de', 'Save', ' ', 'error empty'],
  ])('%s: %j as %j', async (locale, source, target, expected) => {
    expect(summary(await judge(`${locale}.json`, { k: source }, { k: target }))).toEqual(
      expected ? [`${expected} k`] : [],
    );
  });
});

const items = { item_one: '{{count}} item', item_other: '{{count}} items' };
const unit = (id: number, source: string, target: string, more = '') =>
  `<trans-unit id="${id}" ${more}><source>${source}</source><target>${target}</target></trans-unit>`;
const days = (...forms: string[]) =>
  po(`msgid "%d day"\nmsgid_plural "%d days"\n${forms.map((text, n) => `msgstr[${n}] "${text}"`).join('\n')}`, 3);

it.each<[string, string, string | object, string | object, string[]]>([
  ['missing and extra keys', 'de.json', { a: { b: 'One' } }, { c: 'Eins' }, ['error missing a.b', 'warning extra c']],
  ['flat keys for nested ones', 'de.json', { a: { b: 'One' } }, { 'a.b': 'Eins' }, []],
  ['a repeated key', 'de.json', { a: 'One' }, '{"a": "Ein", "a": "Eins"}', ['warning duplicate a']],
  ['notes beside a message', 'de.json', { a: { message: 'One', description: 'x' } }, { a: { message: 'Eins' } }, []],
  ['one form in Japanese', 'ja.json', items, { item_other: '{{count}}個' }, []],
  [
    'two forms in Polish',
    'pl.json',
    items,
    { item_one: 'rzecz', item_other: '{{count}} rz.' },
    ['error pluralForms item'],
  ],
  [
    'a count lost in one form',
    'de.json',
    items,
    { item_one: '{{count}} Ding', item_other: 'Dinge' },
    ['error placeholders item'],
  ],
  [
    'forms for a plain source',
    'de.json',
    { a: '{{count}} new' },
    { a_one: 'ein neues', a_other: '{{count}} neue' },
    [],
  ],
  [
    'names that look like forms',
    'ja.json',
    { step_one: 'A', step_two: 'B' },
    { step_two: '二' },
    ['error missing step_one'],
  ],
  ['an unknown locale', 'target.json', items, { item_other: '{{count}} x' }, ['warning unchecked']],
  ['a language without plural rules', 'la.json', items, { item_other: '{{count}} res' }, []],
  ['a broken source', 'de.json', { a: '{n, plural, one {x}}' }, { a: 'Eins' }, ['error syntax a']],
  ['apostrophes in ARB', 'fr.arb', { a: 'Open {x}', '@a': { description: 'd' } }, { a: "Ouvrir l'{x}" }, []],
  ['a Rails root left as it was', 'de.yml', 'en:\n  a: One', 'en:\n  a: Eins', ['error locale']],
  [
    'Norwegian and aliases',
    'no.yml',
    'en:\n  a: &x\n    b: One\n  c:\n    <<: *x',
    'no:\n  a: {b: En}\n  c: {b: En}',
    [],
  ],
  ['a space in a Rails placeholder', 'de.yml', 'en:\n  a: Hi %{x}', 'de:\n  a: Hallo % {x}', ['error placeholders a']],
  ['a blank gettext form', 'pl.po', days('', ''), days('dzień', '%d dni', ''), ['error pluralForms %d day']],
  [
    'a fuzzy entry',
    'de.po',
    po('msgid "Hi %s"\nmsgstr ""'),
    po('#, fuzzy\nmsgid "Hi %s"\nmsgstr "Hallo"'),
    ['warning fuzzy Hi %s'],
  ],
  [
    'a lost final line break',
    'de.po',
    po('msgid "Hi\\n"\nmsgstr ""'),
    po('msgid "Hi\\n"\nmsgstr "Hallo"'),
    ['error lineBreaks Hi'],
  ],
  [
    'gettext contexts',
    'de.po',
    po('msgctxt "a"\nmsgid "May"\nmsgstr ""'),
    po('msgctxt "b"\nmsgid "May"\nmsgstr "Mai"'),
    ['error missing May', 'warning extra May'],
  ],
  ['a key as msgid', 'de.po', po('msgid "app.hi"\nmsgstr ""'), po('msgid "app.hi"\nmsgstr "Hallo %s"'), []],
  [
    'a lost inline code',
    'de.xlf',
    xliff(unit(1, 'Hi <x id="N"/>', '')),
    xliff(unit(1, 'Hi <x id="N"/>', 'Hallo')),
    ['error placeholders 1'],
  ],
  [
    'drifted unit ids',
    'de.xlf',
    xliff(unit(1, 'a', 'Hi %name%') + unit(2, 'b', 'Bye')),
    xliff(unit(1, 'b', 'Tschüss') + unit(2, 'a', 'Hallo %name%')),
    [],
  ],
  [
    'a stated width',
    'de.xlf',
    xliff(unit(1, 'Save', '', 'maxwidth="5" size-unit="char"')),
    xliff(unit(1, 'Save', 'Speichern')),
    ['error length 1'],
  ],
  ['a MessageFormat apostrophe', 'fr.properties', 'a=Open {0}', "a=Ouvrir l'objet {0}", ['warning syntax a']],
  [
    'a bare Android apostrophe',
    'fr.xml',
    android('<string name="a">Water</string>'),
    android(`<string name="a">L'eau</string>`),
    ['error syntax a'],
  ],
  [
    'a percentage',
    'de.xml',
    android('<string name="a">Fully safe</string>'),
    android('<string name="a">100%ig sicher</string>'),
    [],
  ],
  [
    '%s for %d in Java',
    'de.xml',
    android('<string name="a">%d new</string>'),
    android('<string name="a">%s neu</string>'),
    ['warning placeholders a'],
  ],
  ['%@ for %d on Apple', 'de.strings', '"a" = "%ld new";', '"a" = "%@ neu";', ['error placeholders a']],
])('%s', async (_, file, source, target, expected) => {
  expect(summary(await judge(file, source, target))).toEqual(expected);
});
