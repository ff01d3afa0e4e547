import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { brotliCompressSync, constants } from 'node:zlib';

const LANGUAGES = 'src/core/syntax/languages';
const CACHE = 'node_modules/.cache/permit-grammars';

/** The parser's runtime, and each grammar that a language file names. */
const wasmFiles = [
  'web-tree-sitter/web-tree-sitter.wasm',
  ...readdirSync(LANGUAGES).flatMap(
    (name) => readFileSync(`${LANGUAGES}/${name}`, 'utf8').match(/[\w@/-]+\.wasm(?=')/g) ?? [],
  ),
];

function compressed(file) {
  const bytes = readFileSync(`node_modules/${file}`);
  const cached = `${CACHE}/${createHash('sha256').update(bytes).digest('hex')}.br`;
  if (!existsSync(cached)) {
    // The two higher qualities take many times as long, and every fresh install pays for it.
    const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(`${cached}.${process.pid}`, brotliCompressSync(bytes, { params }));
    renameSync(`${cached}.${process.pid}`, cached);
  }
  return readFileSync(cached, 'base64');
}

// Each file is a module of its own, so that a split build loads only those that a change needs.
const contents = `import { brotliDecompressSync } from 'node:zlib';
const files = { ${wasmFiles.map((file) => `'${file}': () => import('wasm:${file}')`).join(', ')} };
export const readWasm = async (file) => brotliDecompressSync(Buffer.from((await files[file]()).default, 'base64'));`;

/** An esbuild plugin that puts those files inside the build. */
export const withGrammars = {
  name: 'with-grammars',
  setup({ onLoad, onResolve }) {
    onLoad({ filter: /[\\/]grammar-files\.ts$/ }, () => ({ contents }));
    onResolve({ filter: /^wasm:/ }, ({ path }) => ({ path: path.slice('wasm:'.length), namespace: 'wasm' }));
    onLoad({ filter: /./, namespace: 'wasm' }, ({ path }) => ({ contents: compressed(path), loader: 'text' }));
  },
};
