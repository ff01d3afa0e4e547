import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../kit/cli.ts';
import { tempDir, writeFiles } from '../kit/repo.ts';
import { npm } from './kit.ts';

// The real script and the real npm, in a project whose one dependency installs in a moment.
it('installs and builds for npm test on a fresh clone, and installs again only after one was cut short', async () => {
  const clone = tempDir({
    'package.json': JSON.stringify({
      scripts: { test: 'node scripts/ready.mjs' },
      devDependencies: { esbuild: 'file:tool' },
    }),
    'tool/package.json': '{ "name": "esbuild", "version": "1.0.0" }',
    'tool/index.js': 'console.log("built");',
    'scripts/ready.mjs': readFileSync(join(ROOT, 'scripts/ready.mjs')),
    'scripts/build.mjs': "import 'esbuild';",
  });
  await npm(['install', '--package-lock-only'], clone);
  const installs = async () => {
    writeFiles(clone, { 'node_modules/left-over': '' });
    // As in many CI images. It makes npm leave out development dependencies.
    expect(await npm(['test', '--silent'], clone, { NODE_ENV: 'production' })).toBe('built\n');
    return !existsSync(join(clone, 'node_modules/left-over'));
  };
  expect([await installs(), await installs()]).toEqual([true, false]);
  rmSync(join(clone, 'node_modules/.package-lock.json'));
  expect(await installs()).toBe(true);
});
