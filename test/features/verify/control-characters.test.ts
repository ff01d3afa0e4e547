import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { plainJson, plainLines } from '../../../src/core/render/plain.ts';
import { permit } from '../../kit/cli.ts';
import { tempDir } from '../../kit/repo.ts';

const HIDDEN = 'a\u202eb\u2066c\u061cd\u009b2Je\u001b[2Jf\u007fg\u2028h\rZ';
const RAW = /(?!\n)[\p{Cc}\p{Bidi_Control}\u2028]/u;

it('escapes them in JSON, which still parses to the same value', () => {
  const value = { [HIDDEN]: [`\\${HIDDEN}`], words: 'שלום 👩‍💻' };
  expect(plainJson(value, 2)).not.toMatch(RAW);
  expect(plainJson(value, 2)).toContain(value.words);
  expect(JSON.parse(plainJson(value, 2))).toEqual(value);
});

it('replaces them in text, which keeps its lines and only the colours that were asked for', () => {
  const red = '\u001b[31mred\u001b[39m\n\tnext';
  expect(plainLines(HIDDEN, true)).not.toMatch(RAW);
  expect(plainLines(red, true)).toBe(red);
  expect(plainLines(red)).toBe('\uFFFDred\uFFFD\n\tnext');
});

it('prints none from the command, as JSON, in a saved verdict or in a usage error', async () => {
  const [en, de, out] = ['en.json', 'de.json', 'out.json'].map((name) => join(tempDir(), name)) as [
    string,
    string,
    string,
  ];
  writeFileSync(en, JSON.stringify({ [HIDDEN]: 'Hello {{name}}' }));
  writeFileSync(de, JSON.stringify({ [HIDDEN]: 'Hallo' }));
  const { stdout } = await permit(['verdict', 'i18n', en, de, '--json', '--out', out]);
  for (const json of [stdout, readFileSync(out, 'utf8')]) {
    expect(json).not.toMatch(RAW);
    expect(JSON.parse(json).evidence[0].key).toBe(HIDDEN);
  }
  const { stderr } = await permit(['inspect', 'a.xml', `--${HIDDEN}`]);
  expect(stderr).toContain('unknown option');
  expect(stderr).not.toMatch(RAW);
});
