import type { Shown } from './model.ts';

/** The last line of the gate's message. It is all that crosses the gate, since the next job starts with no files. */
export function shownLine({ mr, head, target, claims, findings }: Shown): string {
  return `Bound to: \`mr ${mr} head ${head} target ${target} claims ${claims} findings ${findings.join(' ') || 'none'}\``;
}

const LINE = /^Bound to: `mr (\d+) head (\w+) target (\w+) claims (\w+) findings ([\w ]+)`$/;

/** Takes the report step's whole result. The gate opens even when that step failed, and then nothing was shown. */
export function readShown(result: string): Shown | undefined {
  const lines = result.trimEnd().split('\n');
  const [, mr, head = '', target = '', claims = '', findings = ''] = LINE.exec(lines.at(-1) ?? '') ?? [];
  if (lines[0] !== 'Exit code: 0' || !mr) return undefined;
  return { mr: Number(mr), head, target, claims, findings: findings === 'none' ? [] : findings.split(' ') };
}
