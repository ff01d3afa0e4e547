import { chmod, readFile, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { withGrammars } from './grammars.mjs';
import { noticesOf } from './notices.mjs';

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
  plugins: [withGrammars],
  metafile: true,
  logLevel: 'warning',
};

const withoutMcp = {
  name: 'without-mcp',
  setup: ({ onResolve }) => onResolve({ filter: /\/mcp\/server\.ts$/ }, () => ({ path: resolve('src/mcp/absent.ts') })),
};

// esbuild leaves patterns and comments as they are, and one such character slows the loading of the whole file.
const inAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

await rm('dist', { recursive: true, force: true });

// Split, so that a command parses only the code it runs.
const entryPoints = { cli: 'src/cli/main.ts', index: 'src/index.ts' };
const split = await build({ ...common, entryPoints, outdir: 'dist', splitting: true });
await chmod('dist/cli.js', 0o755);

// Whole, for a CI job or a flow that has one file and no installed package.
const whole = await build({
  ...common,
  entryPoints: { permit: 'src/cli/main.ts', steps: 'steps/main.ts' },
  outdir: 'dist/bundle',
  outExtension: { '.js': '.mjs' },
  plugins: [withGrammars, withoutMcp],
});

// A bundle is copied into projects and images alone, so it carries its own notices.
for (const [file, output] of Object.entries(whole.metafile.outputs)) {
  const notices = `${await readFile('LICENSE', 'utf8')}\n${noticesOf([output])}`;
  const comment = notices.trimEnd().replace(/^/gm, '// ').replace(/ +$/gm, '');
  await writeFile(file, inAscii(`${await readFile(file, 'utf8')}${comment}\n`));
}

// Last, because ready.mjs takes it as the sign of a finished build.
await writeFile('dist/NOTICES.txt', noticesOf(Object.values({ ...split.metafile.outputs, ...whole.metafile.outputs })));
