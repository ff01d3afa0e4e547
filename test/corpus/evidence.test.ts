import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readReport } from '../../src/core/formats/reports/index.ts';
import { decodeText } from '../../src/core/formats/text.ts';
import { inspect } from '../../src/features/verify/inspect/inspect.ts';
import { ROOT } from '../kit/cli.ts';

const SHARED = join(ROOT, '../shared');

// Every field that the corpus defines is compared, so one that should be absent must be absent.
const FIELDS = {
  junit: ['tests', 'passed', 'failed', 'errored', 'skipped', 'flaky', 'suiteErrors', 'header'],
  coverage: ['format', 'linesCovered', 'linesTotal', 'header'],
  lint: ['findings', 'bySeverity', 'format', 'suppressed', 'notFailures', 'scanFailed'],
  security: ['findings', 'bySeverity', 'format', 'version', 'scanType', 'scanStatus', 'components'],
  dependencies: ['as', 'names', 'aliases', 'local', 'build'],
};

describe.each(Object.entries(FIELDS))('%s', (folder, fields) => {
  const dir = join(SHARED, 'corpus/evidence', folder);
  const entries = Object.entries<any>(JSON.parse(readFileSync(join(dir, 'expected.json'), 'utf8')));
  const readable = entries.filter(([, { malformed }]) => !malformed);

  it.each(entries)('%s', async (name, { note, malformed, ...expected }) => {
    const reading = inspect({ file: join(dir, name), as: expected.as });
    if (malformed) return expect(reading).rejects.toMatchObject({ code: 'UNREADABLE' });
    const found: any = await reading;
    expect(Object.fromEntries(fields.map((field) => [field, found[field]]))).toEqual(expected);
  });

  if (folder === 'dependencies') return;
  it.each(readable)('%s is refused when cut off', (name) => {
    const text = decodeText(readFileSync(join(dir, name))).trimEnd();
    for (const length of [text.length - 1, text.length - 8]) {
      expect(() => readReport(text.slice(0, length))).toThrow(expect.objectContaining({ code: 'UNREADABLE' }));
    }
  });
});

describe("GitLab's own security reports", () => {
  const dir = join(SHARED, 'platform/api-samples/reports');

  it.each(readdirSync(dir))('%s', (name) => {
    const text = readFileSync(join(dir, name), 'utf8');
    const report: any = readReport(text);
    expect(report.format).toBe('gitlab-security');
    expect(report.findings).toHaveLength(JSON.parse(text).vulnerabilities.length);
    if (name.includes('secret')) expect(report.scan).toBe('secret_detection');
  });
});
