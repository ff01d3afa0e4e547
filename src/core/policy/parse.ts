import { type ErrorCode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type * as z from 'zod';
import { offsetOf } from '../formats/yaml-offset.ts';
import { messageOf, PermitError } from '../model/errors.ts';
import { nearest } from '../model/nearest.ts';
import { type PolicyProblem, ruleProblems } from './rules.ts';
import { Policy, type WrittenPolicy } from './schema.ts';

export { defaultPolicy } from './default.ts';

const MAX_POLICY_CHARACTERS = 1024 * 1024;
const NEEDS_QUOTES = 'a value that starts with a sign such as *, ! or @ needs quotes';
/** Where the YAML library's own words do not tell a person what to change. */
const ADVICE: Partial<Record<ErrorCode, string>> = {
  BAD_SCALAR_START: NEEDS_QUOTES,
  TAG_RESOLVE_FAILED: NEEDS_QUOTES,
  MULTIPLE_DOCS: 'a --- starts a second document, and a policy is one',
  RESOURCE_EXHAUSTION: 'it nests too deep',
};

/** Reads a policy in YAML or JSON. An error names the file and the line. */
export function parsePolicy(text: string, file: string): Policy {
  return readPolicy(text, file).policy;
}

export function readPolicy(text: string, file: string): WrittenPolicy {
  if (text.length > MAX_POLICY_CHARACTERS) throw new PermitError('POLICY_INVALID', `${file} is over 1 MB. Shorten it.`);
  const lineCounter = new LineCounter();
  const document = parseDocument(asTyped(text), { lineCounter, prettyErrors: false, merge: true });
  const invalid = (offset: number, message: string): PermitError =>
    new PermitError('POLICY_INVALID', `${file}:${lineCounter.linePos(offset).line}: ${message}. Correct the policy.`);

  const [syntax] = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  if (syntax) throw invalid(syntax.pos[0], ADVICE[syntax.code] ?? syntax.message);
  const anchors = new Set<string | undefined>();
  visit(document, {
    // A key with nothing under it, as left by commenting its lines out, means the default.
    Pair: (_, { key, value }) =>
      String(key) === '$schema' || (isScalar(value) && value.value === null) ? visit.REMOVE : undefined,
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias(_, { source, range }) {
      if (!anchors.has(source)) throw invalid(range?.[0] ?? 0, NEEDS_QUOTES);
    },
  });

  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    throw invalid(0, messageOf(error));
  }
  const parsed = Policy.safeParse(data);
  const [problem] = parsed.success ? ruleProblems(parsed.data) : parsed.error.issues.map(describeIssue);
  if (parsed.success && !problem) return { policy: parsed.data, written: data };
  const { path = [], message } = problem ?? {};
  throw invalid(offsetOf(document, path), [path.join('.'), message].filter(Boolean).join(': '));
}

/** A policy pasted from a web page has no-break spaces, which YAML does not take for indentation. */
function asTyped(text: string): string {
  return text.replace(/\r\n?/g, '\n').replaceAll('\u00A0', ' ');
}

function describeIssue(issue: z.core.$ZodIssue): PolicyProblem {
  if (issue.code === 'invalid_key') return { path: issue.path, message: issue.issues[0]?.message ?? issue.message };
  if (issue.code === 'invalid_type' && issue.expected === 'boolean')
    return { ...issue, message: 'expected true or false' };
  if (issue.code === 'invalid_type' && issue.expected === 'object') {
    return { ...issue, message: 'expected keys with values, written as `key: value`' };
  }
  if (issue.code !== 'unrecognized_keys') return issue;
  const [key = ''] = issue.keys;
  const meant = nearest(key, knownKeys(issue.path));
  return { path: [...issue.path, key], message: meant ? `unknown key (nearest: ${meant})` : 'unknown key' };
}

function knownKeys(path: readonly PropertyKey[]): string[] {
  interface Walkable {
    def: { shape?: Record<PropertyKey, Walkable>; innerType?: Walkable; valueType?: Walkable; element?: Walkable };
  }
  const bare = (schema?: Walkable): Walkable | undefined =>
    schema?.def.innerType ? bare(schema.def.innerType) : schema;
  let schema = bare(Policy as unknown as Walkable);
  for (const key of path) schema = bare(schema?.def.shape?.[key] ?? schema?.def.valueType ?? schema?.def.element);
  return Object.keys(schema?.def.shape ?? {});
}
