import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readLongReports, readReports } from '../../../src/core/formats/reports/index.ts';
import { readLongText } from '../../../src/io/system/files.ts';
import { tempDir } from '../../kit/repo.ts';
import { failing, junit } from '../../kit/scenario.ts';

const REPORT = junit(['Grüße 🛒', failing('pays')]);

function outcomeOf(read: () => unknown) {
  try {
    return read();
  } catch (error) {
    return String(error);
  }
}

it.each([
  ['one document', `\n\n${REPORT}`, '"pays"'],
  ['two, with a comment between', `${REPORT}\n<!-- <a> -->\n${junit(['ships'])}`, '"ships"'],
  ['a wrong end tag', '\n<testsuite>\n<testcase name="a"/>\n</testsuites>', 'at line 4'],
  ['a fault in the second document', '<testsuite>\n</testsuite>\n\n<testsuite>\n<a b></testsuite>', 'at line 5'],
  ['one that is cut off', REPORT.slice(0, -15), 'cut off'],
  ['another format', 'SF:a.js\nDA:1,1\nend_of_record\n', '"a.js"'],
])('reads %s alike in pieces of any size', (_name, text, said) => {
  const whole = outcomeOf(() => readReports(text));
  expect(JSON.stringify(whole)).toContain(said);
  for (let size = 1; size < 60; size++) {
    const pieces = text.slice(5).match(new RegExp(`.{1,${size}}`, 'gs'))!;
    expect(outcomeOf(() => readLongReports(text.slice(0, 5), pieces.values()))).toEqual(whole);
  }
});

it.each(['utf8', 'utf16le'] as const)('decodes a long file in %s piece by piece', async (encoding) => {
  const content = '🛒ü.'.repeat(200_000);
  const dir = tempDir({ 'long.xml': Buffer.from(`\uFEFF${content}`, encoding) });
  const { text, rest } = await readLongText(join(dir, 'long.xml'));
  expect([text.length < content.length, [text, ...rest!].join('') === content]).toEqual([true, true]);
});
