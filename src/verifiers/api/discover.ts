import { minimatch } from 'minimatch';
import type { ApiSettings } from '../../policy/verifiers/api.ts';

const DATA_FILE = /\.(json|ya?ml)$/i;
const API_WORD = /openapi|swagger|(^|[^a-z])(apis?|oas\d?|specs?|contracts?)([^a-z]|$)/i;
const NOT_OURS =
  /(^|\/)(node_modules|vendor|third[_-]party|tests?|__tests__|(__)?fixtures(__)?|testdata|examples?|samples?)\//i;
const NEVER_A_CONTRACT = /(^|\/)(package(-lock)?\.json|pnpm-lock\.yaml|composer\.json|tsconfig[^/]*\.json)$/;
const SCHEMA_WORD = /(^|[\s{,"'])(\$ref|properties|responses|schema|enum|type|allOf|oneOf|anyOf|in)["']?\s*:/;

/** Whether the settings allow this file to be a root. Its content decides whether it is one. */
export function mayBeContract(path: string, { contracts, ignore }: ApiSettings): boolean {
  const matches = (glob: string): boolean => minimatch(path, glob, { dot: true });
  if (ignore.some(matches)) return false;
  return contracts
    ? contracts.some(matches)
    : DATA_FILE.test(path) && !NOT_OURS.test(path) && !NEVER_A_CONTRACT.test(path);
}

export function isNamedLikeContract(path: string): boolean {
  return API_WORD.test(path);
}

/** Whether a file could be a part of a contract whose root has a name that gives nothing away. */
export function looksLikePart(text: string): boolean {
  return SCHEMA_WORD.test(text);
}
