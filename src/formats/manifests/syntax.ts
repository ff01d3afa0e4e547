import { parseSyml } from '@yarnpkg/parsers';
import { parse, TomlError } from 'smol-toml';
import { parseJsonDocuments } from '../reports/json.ts';
import { malformed } from '../reports/malformed.ts';

// The parsers' own messages quote the file, which may hold a registry password, so only a line number is kept.

export function parseJson(text: string): unknown {
  const documents = parseJsonDocuments(text);
  if (documents.length !== 1)
    throw malformed(documents.length === 0 ? 'The file is empty' : 'The file is not one JSON value');
  return documents[0];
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
