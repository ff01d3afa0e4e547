import { expect, it } from 'vitest';
import { lockfileDrift } from '../../../src/core/guards/lockfile-drift.ts';
import { factsOf } from './facts.ts';

const lock = (packages) => {
  const entries = Object.entries<string>(packages).map(([name, spec]) => {
    const [version, host] = spec.split(' ');
    return [`node_modules/${name}`, { version, resolved: host && `https://${host}/${name}/-/${name}-${version}.tgz` }];
  });
  return JSON.stringify({ lockfileVersion: 3, packages: Object.fromEntries(entries) }, null, 2);
};
const manifest = (dependencies, rest = {}) => JSON.stringify({ dependencies, ...rest }, null, 2);
const locked = (packages) => ({
  'package-lock.json': [lock({ a: '1.0.0', b: '1.0.0' }), lock({ a: '1.0.0', b: '1.0.0', ...packages })],
});
const BUMP = [manifest({ a: '^1' }), manifest({ a: '^2' })];

it.each<[string, any, RegExp | undefined]>([
  ['a package from nowhere', locked({ c: '1.0.0' }), /1 package \(c\) added/],
  [
    'one beside a script edit',
    { ...locked({ c: '1.0.0' }), 'package.json': [manifest({}), manifest({}, { scripts: {} })] },
    /added/,
  ],
  ['one beside a change to another ecosystem', { ...locked({ c: '1.0.0' }), 'requirements.txt': ['', 'c'] }, /added/],
  ['another source', locked({ b: '1.0.0 mirror.example' }), /\(b\).*mirror\.example/],
  ['another source behind a bump', { ...locked({ b: '1.0.0 mirror.example' }), 'package.json': BUMP }, /\(b\)/],
  [
    'a new package from a new host behind a bump',
    { ...locked({ c: '1.0.0 mirror.example' }), 'package.json': BUMP },
    /\(c\)/,
  ],
  ['a cut-off lockfile', { 'package-lock.json': [lock({}), '{"packages": {'] }, /cannot be read/],
  ['a format that is not read', { 'deno.lock': ['a', 'b'] }, /not read/],
  ['a Gradle lock that gains a library', { 'app/gradle.lockfile': ['', 'g:a:1=api'] }, /added/],
  [
    'one that a catalog explains',
    { 'app/gradle.lockfile': ['', 'g:a:1=api'], 'gradle/libs.versions.toml': ['', '[libraries]\na = "g:a:1"'] },
    undefined,
  ],
  ['a version bump', locked({ b: '1.1.0' }), undefined],
  ['what a bump brings', { ...locked({ a: '2.0.0', c: '1.0.0' }), 'package.json': BUMP }, undefined],
  ["what a workspace member's bump brings", { ...locked({ c: '1.0.0' }), 'packages/x/package.json': BUMP }, undefined],
  [
    'a source that the manifest asks for',
    {
      ...locked({ a: '1.0.0 mirror.example' }),
      'package.json': [BUMP[0], manifest({ a: 'https://mirror.example/a/-/a-1.0.0.tgz' })],
    },
    undefined,
  ],
  ['a deleted lockfile', { 'package-lock.json': [lock({ a: '1.0.0' }), undefined] }, undefined],
])('%s', (_, edits, reason) => {
  expect(lockfileDrift(factsOf(edits)).map((finding) => finding.reason)).toEqual(
    reason ? [expect.stringMatching(reason)] : [],
  );
});
