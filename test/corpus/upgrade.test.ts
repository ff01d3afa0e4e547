import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import type { Verdict } from '../../src/core/model/verdict.ts';
import { npmRegistry } from '../../src/verifiers/upgrade/fetch/registry.ts';
import { verifyUpgrades } from '../../src/verifiers/upgrade/index.ts';
import { NpmProject } from '../../src/verifiers/upgrade/project/project.ts';
import { ROOT } from '../kit/cli.ts';
import { tempDir } from '../kit/repo.ts';

interface Case {
  id: string;
  package: string;
  from: string;
  to: string;
  consumer: { file: string; engines: string | null; text: string };
  expected: 'breaks' | 'safe';
  breaks: { line: number; kind: string; alsoAcceptLine?: number }[];
}

// Downloading every package takes minutes. These are a cross-section; `test:corpus:upgrade` takes all.
const SAMPLE = /^(express-(app|wildcard|safe)|chalk-|lru-cache-|uuid-deep|marked-)/;
const all: Case[] = JSON.parse(readFileSync(join(ROOT, '../shared/corpus/verifiers/upgrade/cases.json'), 'utf8'));
const cases = process.env.UPGRADE_CASES === 'all' ? all : all.filter(({ id }) => SAMPLE.test(id));
const verdicts = new Map<string, Verdict>();
const isVisible = ({ breaks }: Case) => breaks.some(({ kind }) => kind !== 'behaviour' && kind !== 'changed-argument');
const linesOf = (id: string, severity: string) => [
  ...new Set(verdicts.get(id)!.evidence.flatMap((entry) => (entry.severity === severity ? [entry.line] : []))),
];

// One registry for all cases at once: each package is fetched once, and downloads share an npm process.
beforeAll(async () => {
  const registry = npmRegistry(tempDir());
  const judge = async ({ id, package: name, from, to, consumer }: Case) => {
    const manifest = JSON.stringify({ engines: { node: consumer.engines ?? '20.20.2' } });
    const project = new NpmProject(
      new Map(Object.entries({ 'package.json': manifest, [consumer.file]: consumer.text })),
    );
    const changes = { upgrades: [{ name, published: name, from, to }], findings: [], notes: [] };
    verdicts.set(id, (await verifyUpgrades({ project, changes, registry })).verdict);
  };
  await Promise.all(cases.map(judge));
}, 400_000);

it.each(cases.filter(isVisible))('$id fails at the listed lines and no others', ({ id, breaks }) => {
  expect(verdicts.get(id)!.outcome).toBe('FAIL');
  expect(linesOf(id, 'breaks')).toEqual(breaks.map(({ line }) => line));
});

it.each(cases.filter((one) => one.expected === 'breaks' && !isVisible(one)))(
  '$id, a change of behaviour, asks for a check of the listed lines',
  ({ id, breaks }) => {
    expect(verdicts.get(id)!.outcome).toBe('UNSURE');
    expect(linesOf(id, 'unsure')).toEqual(breaks.map(({ line }) => line));
  },
);

it.each(cases.filter(({ expected }) => expected === 'safe'))('$id passes', ({ id }) => {
  expect(verdicts.get(id)).toMatchObject({
    outcome: 'PASS',
    detail: expect.stringContaining('Behaviour was not checked'),
  });
});
