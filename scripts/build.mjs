import { chmod, rm } from 'node:fs/promises';
import { build } from 'esbuild';

// CommonJS dependencies expect these three, which an ES module lacks.
const commonJsGlobals = [
  "import { createRequire as __createRequire } from 'node:module';",
  'const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;',
].join('');

const common = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  minify: true,
  mainFields: ['module', 'main'],
  external: ['typescript'],
  banner: { js: commonJsGlobals },
  logLevel: 'warning',
};

await rm('dist', { recursive: true, force: true });

// Split, so that a command parses only the code it runs.
await build({ ...common, entryPoints: { cli: 'src/cli/main.ts' }, outdir: 'dist', splitting: true });
await chmod('dist/cli.js', 0o755);

// Whole, for a CI job or a flow that has one file and no installed package.
const bundles = { permit: 'src/cli/main.ts', steps: 'steps/main.ts' };
await build({ ...common, entryPoints: bundles, outdir: 'dist/bundle', outExtension: { '.js': '.mjs' } });
