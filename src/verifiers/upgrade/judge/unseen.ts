import type TS from 'typescript';
import { descendants, ts } from '../compiler.ts';
import type { Published } from '../installation.ts';
import { splitSpecifier } from '../package-json.ts';
import { EMBEDDED_SOURCE, type NpmProject } from '../project/project.ts';
import { type UpgradeProblem, unsure } from '../types.ts';
import { placeOfNode, specifierOf } from '../uses/use.ts';
import type { Located } from './uses.ts';

/** Imports that cannot be followed: in a file that is not plain JavaScript, or with a computed path. */
export function unfollowedImports(
  name: string,
  project: NpmProject,
  naming: string[],
  files: TS.SourceFile[],
): Located[] {
  const embedded = naming
    .filter((path) => EMBEDDED_SOURCE.test(path))
    .map((path) => ({
      ...unsure('not-followed', `uses of ${name} in this kind of file are not read`),
      ...project.placeOf(path, name),
    }));
  const computed = files
    .flatMap((file) => [...descendants(file)].flatMap((node) => specifierOf(node) ?? []))
    .filter(
      (specifier) => !ts.isStringLiteralLike(specifier) && splitSpecifier(specifier.getText().slice(1)).name === name,
    )
    .map((specifier) => ({
      ...unsure('not-followed', `the path into ${name} is computed at run time`),
      ...placeOfNode(specifier),
    }));
  return [...embedded, ...computed];
}

/** A major version of a package that no file imports, but that the project may use in another way. */
export function judgeUnimported(name: string, { manifest }: Published, isNamed: boolean): UpgradeProblem | undefined {
  const roles: [boolean, string][] = [
    [manifest.bin !== undefined, 'it is a command'],
    [name.startsWith('@types/'), 'it declares types'],
    [Object.keys(manifest.peerDependencies).length > 0, 'it plugs into another package'],
    [isNamed, 'the project names it'],
  ];
  const role = roles.find(([applies]) => applies)?.[1];
  return role ? unsure('not-followed', `no file imports ${name}, but ${role}, and that use is not checked`) : undefined;
}

/** With a syntax error, the compiler may have missed a use. */
export function unparsedFiles(program: TS.Program, files: TS.SourceFile[]): Located[] {
  // From 8000 up are the errors for type annotations in a JavaScript file, which parse well enough.
  return files.flatMap((file) => {
    const error = program.getSyntacticDiagnostics(file).find(({ code }) => code < 8000 || code > 9000);
    if (!error) return [];
    const reason = `this file does not parse: ${ts.flattenDiagnosticMessageText(error.messageText, ' ')}`;
    return [
      {
        ...unsure('not-followed', reason),
        file: placeOfNode(file).file,
        line: file.getLineAndCharacterOfPosition(error.start).line + 1,
      },
    ];
  });
}
