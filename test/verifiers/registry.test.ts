import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { withRegistryRules } from '../../scripts/verify-rules.ts';
import { VERIFIERS } from '../../src/core/verifiers.ts';
import * as registry from '../../src/verifiers/index.ts';
import { loadJob } from '../../src/verifiers/job.ts';
import { ROOT } from '../kit/cli.ts';

const template = readFileSync(join(ROOT, 'templates/verify.yml'), 'utf8');
const [header, jobs] = parseAllDocuments(template).map((part) => part.toJS());

function startsTheJob(variable, value) {
  const conditions = jobs['verdict-gate:verify'].rules.map((rule) => rule.if).join('\n');
  const patterns = conditions.matchAll(new RegExp(`\\$${variable} =~ /(.*?)/i`, 'g'));
  return [...patterns].some(([, pattern]) => new RegExp(pattern, 'i').test(value));
}

it('lists every folder that has an entry', () => {
  const files = readdirSync(join(ROOT, 'src/verifiers'), { recursive: true });
  const folders = files.flatMap((file) => /^(\w+)\/entry\.ts$/.exec(file)?.[1] ?? []);
  expect(folders.sort()).toEqual(VERIFIERS.map(({ name }) => name).sort());
});

it('has the rules that `npm run rules` writes', () => expect(withRegistryRules(template)).toBe(template));

it('starts no job for an ordinary branch', () => {
  expect(startsTheJob('CI_MERGE_REQUEST_SOURCE_BRANCH_NAME', 'fix-cart-total')).toBe(false);
});

describe.each(VERIFIERS)('$name', ({ name, branchWords, claims, needs, packages }) => {
  it('is exported under its name, and has a job', async () => {
    expect(new Map(Object.entries(registry)).get(name)?.name).toBe(name);
    const job = await loadJob(name);
    expect([typeof job.run, 'recompute' in job]).toEqual(['function', needs === 'files']);
  });

  it('names its packages in the versions that package.json has', () => {
    expect(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).dependencies).toMatchObject(packages ?? {});
  });

  it('is started by templates/verify.yml', () => {
    expect(name).toMatch(new RegExp(header.spec.inputs.always.regex));
    const words = branchWords.map((word) => word.replace('^', ''));
    expect(words.filter((word) => !startsTheJob('CI_MERGE_REQUEST_SOURCE_BRANCH_NAME', word))).toEqual([]);
    const waiting = needs === 'files' ? [] : claims.map((claim) => claim.name);
    expect(waiting.filter((claim) => !startsTheJob('CI_MERGE_REQUEST_DESCRIPTION', claim))).toEqual([]);
  });
});
