import type { Shown } from './model.ts';
import { shortDigest } from './short-digest.ts';

/**
 * The gate's lines, and a last one that says what they are about and ends in a digest of all before it.
 * They are all that crosses the gate, since the next job starts with no files.
 */
export function sealed(lines: string, { mr, head, target, claims, findings }: Shown): string {
  const bound = `${lines}\n\nBound to: mr ${mr} head ${head} target ${target} claims ${claims} findings ${findings.join(' ') || 'none'}`;
  return `${bound} lines ${shortDigest(bound)}`;
}

const RESULT = /^Exit code: 0\n(.*) lines (\w+)\n?$/s;
const BINDING = /\nBound to: mr (\d+) head (\w+) target (\w+) claims (\w+) findings ([\w ]+)$/;

/** Takes the report step's result as the engine kept it. Nothing was shown if that step failed or a character differs. */
export function readShown(result: string): Shown | undefined {
  const [, bound = '', digest] = RESULT.exec(result) ?? [];
  const [, mr, head = '', target = '', claims = '', findings = ''] = BINDING.exec(bound) ?? [];
  if (!mr || digest !== shortDigest(bound)) return undefined;
  return { mr: Number(mr), head, target, claims, findings: findings === 'none' ? [] : findings.split(' ') };
}
