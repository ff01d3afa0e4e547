import { expect, it } from 'vitest';
import { verdictPointers } from '../../../src/core/claims/verifier-claims.ts';
import { verifyLocal } from '../../../src/features/verify/local.ts';
import { found } from '../../core/claims/kit.ts';
import { makeRepo } from '../../kit/repo.ts';

const DEPTH = 5000;
const nested = (open: string, leaf: string, close: string) => `${open.repeat(DEPTH)}${leaf}${close.repeat(DEPTH)}`;
const json = (leaf) => nested('{"a":', `"${leaf}"`, '}');
const api = (rest) => `{"openapi":"3.0.0","info":{"title":"a","version":"1"},${rest}}`;
const answering = (schema) =>
  api(
    `"paths":{"/a":{"get":{"responses":{"200":{"description":"a","content":{"application/json":{"schema":${schema}}}}}}}}`,
  );

const FILES = {
  'package.json': (leaf) => `{"jest":${json(leaf)},"overrides":${json(leaf)}}`,
  'package-lock.json': (leaf) =>
    `{"lockfileVersion":1,"dependencies":${nested('{"a":{"version":"1","dependencies":', `{"${leaf}":{}}`, '}}')}}`,
  'composer.json': (leaf) => `{"scripts":{"test":${json(leaf)}}}`,
  'pnpm-lock.yaml': (leaf) => `packages: ${json(leaf)}`,
  'Cargo.toml': (leaf) => `[dependencies]\na = ${nested('{a=', `"${leaf}"`, '}')}`,
  'pyproject.toml': (leaf) => `[tool.poetry.dependencies${'.a'.repeat(DEPTH)}]\nb = "${leaf}"`,
  'locales/en.json': json,
  'locales/de.json': json,
  'config/locales/de.yml': (leaf) => `de: ${json(leaf)}`,
  'openapi.json': (leaf) => answering(nested('{"items":', `{"enum":["${leaf}"]}`, '}')),
  'a/openapi.json': (leaf) => answering(`{"enum":[${json(leaf)}]}`),
  'b/openapi.json': (leaf) => answering(`{"example":${json(leaf)},"default":${json(leaf)}}`),
  'c/openapi.json': (leaf) => api(`"paths":{},"x-a":${json(leaf)}`),
  'd/openapi.yaml': (leaf) => `openapi: 3.0.0\npaths: ${json(leaf)}`,
};
const CLAIMS = '## Claims\n\n- no_new_dependencies\n- no_api_change\n- translations_valid\n';

it.each(Object.entries(FILES))('%s nested 5,000 deep gets a decision', async (path, text) => {
  const repo = makeRepo({ 'locales/en.json': '{"a":"b"}', 'config/locales/en.yml': 'en: {a: b}', [path]: text('old') });
  repo.branch();
  repo.commit({ [path]: text('new') }, 'Change');
  expect((await verifyLocal({ repo: repo.dir, claims: CLAIMS })).decision).toMatch(/blocked|needs_approval/);
});

it("a verifier's evidence nested that deep is named, and not shown", () => {
  const entry = { value: JSON.parse(json('a')) };
  expect(verdictPointers(found({}), [entry]).at(-1)?.message).toBe('value (nested too deeply to show)');
});
