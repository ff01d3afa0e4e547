// Writes dist/types: the declarations that src/index.ts refers to, and none for the code behind them.
import { dirname, resolve } from 'node:path';
import ts from 'typescript';

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
const { options } = ts.convertCompilerOptionsFromJson(
  { ...config.compilerOptions, ...emitting, types: [], rootDir: 'src', outDir: 'dist/types' },
  resolve(),
);

const wanted = new Set([resolve('src/index.ts')]);
const host = ts.createCompilerHost(options);
// No public type comes from a feature or a verifier, and parsing all that they import takes most of the time.
host.fileExists = (file) => !/\/src\/(features|verifiers)\//.test(resolve(file)) && ts.sys.fileExists(file);
const program = ts.createProgram([...wanted], options, host);
for (const source of wanted) {
  const { emitSkipped } = program.emit(program.getSourceFile(source), (file, text) => {
    ts.sys.writeFile(file, text);
    for (const { fileName } of ts.preProcessFile(text).importedFiles)
      if (fileName.startsWith('.')) wanted.add(resolve(dirname(source), fileName));
  });
  if (emitSkipped) throw new Error(`Cannot write the declarations of ${source}. Run npm run typecheck.`);
}
