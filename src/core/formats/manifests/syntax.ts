import { parseSyml } from '@yarnpkg/parsers';
import { getNodeValue, parseTree, visit } from 'jsonc-parser';
import { parse, TomlError } from 'smol-toml';
import { parseJsonDocuments } from '../reports/json.ts';
import { checkDepth } from '../reports/limits.ts';
import { malformed } from '../reports/malformed.ts';

// The parsers' own messages quote the file, which may hold a registry password, so only a line number is kept.

export function parseManifestJson(text: string): unknown {
  const documents = parseJsonDocuments(text);
  if (documents.length !== 1)
    throw malformed(documents.length === 0 ? 'The file is empty' : 'The file is not one JSON value');
  return documents[0];
}

/** JSON that may have comments and trailing commas. */
export function parseJsonc(text: string): unknown {
  const options = { allowTrailingComma: true };
  let depth = 0;
  const enter = (): void => checkDepth(++depth);
  const leave = (): number => depth--;
  const onError = (_code: unknown, _offset: number, _length: number, line: number): never => {
    throw malformed(`The file is not valid JSON at line ${line + 1}`);
  };
  // The parser recurses and reads on past a fault, so the text is checked before anything is built.
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError }, options);
  const tree = parseTree(text, [], options);
  return tree && getNodeValue(tree);
}

export function parseToml(text: string): unknown {
  try {
    return parse(text, { maxDepth: 200, integersAsBigInt: 'asNeeded' });
  } catch (error) {
    throw malformed(`The file is not valid TOML${error instanceof TomlError ? ` at line ${error.line}` : ''}`);
  }
}

/** YAML with every scalar as a string, or Yarn's classic dialect. Far quicker on a large lockfile than `yaml`. */
export function parseLockYaml(text: string, syntax = 'valid YAML'): Record<string, unknown> {
  try {
    return parseSyml(text);
  } catch {
    throw malformed(`The file is not ${syntax}`);
  }
}
