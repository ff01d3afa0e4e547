// Lets an npm script run on a fresh clone: installs when needed, and builds.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// npm writes this file last, so an install that was cut short is done again.
if (!['.package-lock.json', 'esbuild'].every((name) => existsSync(`node_modules/${name}`))) {
  const install = ['ci', '--include=dev', '--ignore-scripts'];
  execFileSync(process.execPath, [process.env.npm_execpath, ...install], { stdio: ['ignore', 2, 2] });
}
await import('./build.mjs');
