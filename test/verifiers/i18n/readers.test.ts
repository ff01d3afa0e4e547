import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readCatalog } from '../../../src/verifiers/i18n/formats/index.ts';
import { jsonLeaves } from '../../../src/verifiers/i18n/formats/json-leaves.ts';
import { android, po, read, xliff } from './kit.ts';

const SAMPLES = {
  'a.json': '{\n\n  "k": "Grüße"\n}',
  'a.arb': '{\n  "@@locale": "de",\n  "k": "Grüße"\n}',
  'a.yml': 'de:\n\n  k: Grüße\n',
  'a.po': '# note\n\nmsgid ""\n"k"\nmsgstr "Grüße"\n',
  'a.xlf': xliff('<!-- 😀 -->\n<trans-unit id="k"><source>x</source><target>Grüße</target></trans-unit>'),
  'a.properties': '# note\n\nk = Gr\\u00fc\\\n  ße\n',
  'a.xml': android('\n<string name="k"> "Gr\\u00fcße" </string>'),
  'a.strings': '/* "a" = "b"; */\n// note\nk = "Gr\\U00fcße";',
};

it.each(Object.entries(SAMPLES))('reads %s however it was saved', async (file, text) => {
  const windows = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  for (const bytes of [Buffer.from(text), Buffer.from(windows), Buffer.from(windows, 'utf16le')]) {
    expect((await readCatalog(file, bytes)).messages).toMatchObject([{ key: 'k', forms: { '': 'Grüße' }, line: 3 }]);
  }
});

it('reads a PO file in the charset that it declares', async () => {
  const text = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-1\\n"\n\nmsgid "k"\nmsgstr "Grüße"\n';
  expect((await readCatalog('a.po', Buffer.from(text, 'latin1'))).messages[0]?.forms).toEqual({ '': 'Grüße' });
});

const aliasBomb = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n}, `.repeat(9)}]`).join('\n');

it.each([
  ['a.json', '{\n"a": "b",\n}', 'a.json:3: Invalid JSON: expected a key'],
  ['a.json', '{\n"a": "b', 'a.json:2: Invalid JSON'],
  ['a.json', '', 'a.json:1: Invalid JSON'],
  ['a.json', '['.repeat(5000), 'a.json:1: Nested more than'],
  ['a.yml', 'de:\n  a: b\n  c: "d\n', 'Invalid YAML'],
  ['a.yml', 'de:\n  a: *gone\n', 'a.yml:2: Invalid YAML: no anchor'],
  ['a.yml', `k0: &k0 x\n${aliasBomb}`, 'aliases go too far'],
  ['a.po', po('msgid "a"\nmsgstr "b'), 'a.po:5: Invalid PO'],
  ['a.po', po('msgid "a"\nmsgstr "say "b" now"'), 'a.po:5: Invalid PO'],
  ['a.po', po('msgid "a"\n\nmsgid "b"\nmsgstr "c"'), 'a.po:4: Invalid PO: this entry has no msgstr'],
  ['a.xlf', '<xliff>\n<file>\n</xliff>', 'a.xlf:3: Invalid XML'],
  ['a.xml', '<project/>', 'a.xml:1: Expected a <resources> document'],
  ['a.properties', 'a=b\nc=\\u12', 'a.properties:2: Invalid .properties'],
  ['a.strings', '"a" = "b";\n"c" = "d"\n"e" = "f";', 'a.strings:2: Invalid .strings'],
  ['a.csv', 'a,b', 'a.csv is not in a supported catalog format'],
])('refuses %s (%#)', async (file, text, message) => {
  await expect(read(file, text)).rejects.toMatchObject({
    code: 'UNREADABLE',
    message: expect.stringContaining(message),
  });
});

describe('properties of the parsers', () => {
  const seeded = { seed: 6, numRuns: 300 };
  const text = fc.string({ unit: fc.constantFrom(...'ab "\\\n\t;=/*#\'{}é😀') });
  const entries = fc.uniqueArray(fc.tuple(text.filter(Boolean), text), { selector: ([key]) => key });
  const quote = JSON.stringify;
  const succeeds = (work: () => unknown) => {
    try {
      work();
      return true;
    } catch {
      return false;
    }
  };

  it('JSON gives the strings that JSON.parse gives', () => {
    const leavesOf = (value: unknown, path: string[]): unknown[] =>
      typeof value === 'string' || value === null
        ? [{ path, value }]
        : Object.entries(value as object).flatMap(([key, child]) => leavesOf(child, [...path, key]));
    const property = fc.property(fc.dictionary(text, fc.jsonValue()), fc.nat(3), (value, indent) => {
      const json = JSON.stringify(value, null, indent);
      expect(jsonLeaves(json)).toMatchObject(leavesOf(JSON.parse(json), []));
    });
    fc.assert(property, seeded);
  });

  it('damaged JSON is refused exactly when JSON.parse refuses it', () => {
    const property = fc.property(fc.dictionary(text, fc.jsonValue()), fc.nat(), text, (value, at, noise) => {
      const json = JSON.stringify(value);
      const cut = 1 + (at % json.length);
      const damaged = json.slice(0, cut) + noise.slice(0, 1) + json.slice(cut + 1);
      expect(succeeds(() => jsonLeaves(damaged))).toBe(succeeds(() => JSON.parse(damaged)));
    });
    fc.assert(property, { ...seeded, numRuns: 1000 });
  });

  it.each([
    ['a.strings', (key: string, value: string) => `/* c */ ${quote(key)} =\n${quote(value)};\n`],
    ['a.po', (key: string, value: string) => `msgid ${quote(key)}\nmsgstr ${quote(value)}\n`],
  ])('%s gives back what was written, with its lines', async (file, write) => {
    const property = fc.asyncProperty(entries, async (written) => {
      const { messages } = await read(file, written.map(([key, value]) => write(key, value)).join(''));
      const expected = written.map(([key, value], n) => ({ key, forms: { '': value }, line: 2 * n + 1 }));
      expect(messages).toMatchObject(expected);
    });
    await fc.assert(property, seeded);
  });

  it.each(Object.entries(SAMPLES))('damaged %s is read or refused with a line', async (file, sample) => {
    const property = fc.asyncProperty(fc.nat(sample.length), fc.nat(5), text, async (at, length, noise) => {
      const error = await read(file, sample.slice(0, at) + noise + sample.slice(at + length)).then(
        () => undefined,
        (e) => e,
      );
      if (error) expect(`${error.code} ${error.message}`).toMatch(/^UNREADABLE a\.\w+:\d+: /);
    });
    await fc.assert(property, { ...seeded, numRuns: 150 });
  });
});
