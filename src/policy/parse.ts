import { isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type * as z from 'zod';
import { offsetOf } from '../formats/yaml-offset.ts';
import { messageOf, PermitError } from '../model/errors.ts';
import { nearest } from '../model/nearest.ts';
import { type Problem, ruleProblems } from './rules.ts';
import { Policy } from './schema.ts';

export { defaultPolicy } from './default.ts';

const MAX_POLICY_CHARACTERS = 1024 * 1024;

/** Reads a policy in YAML or JSON. An error names the file and the line. */
export function parsePolicy(text: string, file: string): Policy {
  if (text.length > MAX_POLICY_CHARACTERS) throw new PermitError('POLICY_INVALID', `${file} is over 1 MB. Shorten it.`);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const invalid = (offset: number, message: string): PermitError =>
    new PermitError('POLICY_INVALID', `${file}:${lineCounter.linePos(offset).line}: ${message}. Correct the policy.`);

  const [syntax] = document.errors;
  if (syntax) throw invalid(syntax.pos[0], syntax.message);
  // A key with nothing under it, as left by commenting its lines out, means the default.
  visit(document, { Pair: (_, { value }) => (isScalar(value) && value.value === null ? visit.REMOVE : undefined) });

  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (error) {
    throw invalid(0, `${messageOf(error)} (a glob that starts with * needs quotes)`);
  }
  const parsed = Policy.safeParse(data);
  const [problem] = parsed.success ? ruleProblems(parsed.data) : parsed.error.issues.map(describeIssue);
  if (parsed.success && !problem) return parsed.data;
  const { path = [], message } = problem ?? {};
  throw invalid(offsetOf(document, path), [path.join('.'), message].filter(Boolean).join(': '));
}

function describeIssue(issue: z.core.$ZodIssue): Problem {
  if (issue.code === 'invalid_key') return { path: issue.path, message: issue.issues[0]?.message ?? issue.message };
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
