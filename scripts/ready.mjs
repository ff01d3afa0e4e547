// Lets an npm script run on a fresh clone: installs and builds, each when needed.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';

// npm writes this file last, so an install that was cut short is done again.
if (!['.package-lock.json', 'esbuild'].every((name) => existsSync(`node_modules/${name}`))) {
  const install = ['ci', '--include=dev', '--ignore-scripts'];
  execFileSync(process.execPath, [process.env.npm_execpath, ...install], { stdio: ['ignore', 2, 2] });
}

// A build empties dist, which would break a script that runs beside this one.
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
const inputs = ['src', 'steps', 'scripts']
  .filter(existsSync)
  .flatMap((folder) => [folder, ...readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`)])
  .concat('package.json', 'package-lock.json', 'tsconfig.json');
const builtAt = changedAt('dist/NOTICES.txt');
if (inputs.some((path) => changedAt(path) >= builtAt)) await import('./build.mjs');
