// Lets an npm script run on a fresh clone: installs when needed, and builds.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (existsSync('node_modules/esbuild')) await import('./build.mjs');
else execFileSync(process.execPath, [process.env.npm_execpath, 'ci'], { stdio: ['ignore', 2, 2] });
