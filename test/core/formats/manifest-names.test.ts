import { expect, it } from 'vitest';
import { isDependencyFile, isLockfilePath } from '../../../src/core/formats/manifests/names.ts';

it.each([
  'tests/requirements.pip',
  'project.clj',
  'src/App/App.vbproj',
  'NuGet.Config',
  'gradle/libs.versions.toml',
  'WORKSPACE',
  'web/.npmrc',
])('%s says what is installed, and is no lockfile', (path) => {
  expect([isDependencyFile(path), isLockfilePath(path)]).toEqual([true, false]);
});

it.each(['yarn.lock', 'app/buildscript-gradle.lockfile', 'pylock.dev.toml', 'infra/.terraform.lock.hcl'])(
  '%s is a lockfile',
  (path) => {
    expect([isDependencyFile(path), isLockfilePath(path)]).toEqual([true, true]);
  },
);

it.each(['bin/workspace', 'src/core.clj', 'requirements/README.txt', 'docs/requirements.md', 'app.lock'])(
  '%s is neither',
  (path) => {
    expect([isDependencyFile(path), isLockfilePath(path)]).toEqual([false, false]);
  },
);
