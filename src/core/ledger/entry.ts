import { PermitError } from '../model/errors.ts';
import type { BodyOf, Entry } from '../model/record.ts';
import { RECORD_BODIES } from '../model/record-bodies.ts';
import { clip } from '../model/words.ts';
import { MAX_RECORD_BYTES } from './layout.ts';

interface Limits {
  text: number;
  evidence: number;
}

const ROOMY: Limits = { text: 2000, evidence: 20 };
const TIGHT: Limits = { text: 100, evidence: 0 };
const MAX_FINDINGS = 200;
const PROSE = new Set(['title', 'reason', 'message', 'claim', 'argument', 'excuse', 'file', 'seen']);

/**
 * The entry as it will be stored. Text from a merge request is mended and cut, never refused:
 * an agent that could make its record unwritable could not be demoted.
 */
export function prepareEntry(entry: Entry): Entry {
  const parsed = RECORD_BODIES[entry.type].safeParse(entry.body);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const cause = `${issue?.path.join('.')}: ${issue?.message}`;
    throw new PermitError(
      'UNREADABLE',
      `Refused to sign a malformed ${entry.type} record (${cause}). Please report it.`,
    );
  }
  const checked = { type: entry.type, body: parsed.data } as Entry;
  const within = (limits: Limits): Entry => {
    const body = checked.type === 'verification' ? shorten(checked.body, limits) : checked.body;
    const mend = (key: string, value: unknown): unknown =>
      typeof value === 'string' ? clip(value, PROSE.has(key) ? limits.text : Infinity) : value;
    return JSON.parse(JSON.stringify({ type: entry.type, body }, mend));
  };
  const roomy = within(ROOMY);
  return Buffer.byteLength(JSON.stringify(roomy)) < MAX_RECORD_BYTES / 4 ? roomy : within(TIGHT);
}

function shorten(body: BodyOf<'verification'>, limits: Limits): BodyOf<'verification'> {
  const contradicted = body.claims.filter(({ verdict }) => verdict === 'contradicted');
  const kept = new Set([...new Set([...contradicted, ...body.claims])].slice(0, MAX_FINDINGS));
  return {
    ...body,
    claims: body.claims
      .filter((claim) => kept.has(claim))
      .map((claim) => ({ ...claim, evidence: claim.evidence.slice(0, limits.evidence) })),
    guards: body.guards.slice(0, MAX_FINDINGS),
    reasons: body.reasons.slice(0, MAX_FINDINGS),
  };
}
