import { sameSubject } from '../decide/subject.ts';
import type { BodyOf, Entry, LedgerRecord, RecordType } from '../model/record.ts';
import { lineOf } from './line.ts';

/** The record that already states this fact, so that a rerun or a second writer adds nothing. */
export function findRepeat(records: readonly LedgerRecord[], entry: Entry): LedgerRecord | undefined {
  const newest = <T extends RecordType>(type: T, test: (body: BodyOf<T>) => boolean): LedgerRecord<T> | undefined =>
    records.findLast((record) => record.type === type && test(record.body as BodyOf<T>)) as LedgerRecord<T> | undefined;

  const inbox = inboxOf(entry.body);
  const admitted = inbox !== undefined && newest(entry.type, (body) => inboxOf(body) === inbox);
  if (admitted) return admitted;

  const { type, body } = entry;
  switch (type) {
    case 'verification': {
      // A new inbox entry is always recorded, for that is how it is known to have been admitted.
      const last = inbox === undefined ? newest(type, ({ mr }) => mr === body.mr) : undefined;
      return last && sameSubject(last.body, body) && outcomeOf(last.body) === outcomeOf(body) ? last : undefined;
    }
    case 'approval':
      return newest(
        type,
        (old) =>
          sameSubject(old, body) && old.approver.id === body.approver.id && old.via === body.via && old.at === body.at,
      );
    case 'rebase':
      return newest(type, (old) => lineOf(old) === lineOf(body));
    case 'merge_intent': {
      const last = newest(type, (old) => sameSubject(old, body));
      if (!last || newest('merge_abandoned', ({ intent }) => intent === last.seq)) return undefined;
      return (newest('merge', ({ mr }) => mr === body.mr)?.seq ?? -1) > last.seq ? undefined : last;
    }
    case 'merge_abandoned':
      return newest(type, ({ intent }) => intent === body.intent);
    case 'merge':
    case 'unverified_merge':
    case 'rejection':
      return newest(type, ({ mr }) => mr === body.mr);
    case 'revert':
    case 'breakage':
    case 'revert_request':
    case 'red_pipeline':
      return newest(type, ({ merge }) => merge === body.merge);
    case 'deployment': {
      const last = newest(type, ({ environment }) => environment === body.environment);
      // A person's merge can be live before it is recorded, and then ships under the same commit.
      const isKnown = last?.body.commit === body.commit && body.merges.every((seq) => last.body.merges.includes(seq));
      return isKnown ? last : undefined;
    }
    case 'incident': {
      const last = newest(type, ({ environment }) => environment === body.environment);
      return last && !newest('recovery', ({ incident }) => incident === last.seq) ? last : undefined;
    }
    case 'recovery':
      return newest(type, ({ incident }) => incident === body.incident);
    default:
      return undefined;
  }
}

function inboxOf(body: Entry['body']): string | undefined {
  return 'inbox' in body ? body.inbox : undefined;
}

/** What was decided, without the wording and links, which may differ from one look to the next. */
function outcomeOf({
  agent,
  claims,
  guards,
  clean,
  demotes,
  endsStreak,
  decision,
  level,
  reasons,
  spotCheck,
  releases,
  withdraws = [],
}: BodyOf<'verification'>): string {
  return lineOf({
    agent,
    clean,
    demotes,
    endsStreak,
    decision,
    level,
    reasons: reasons.map(({ code }) => code).sort(),
    spotCheck,
    releases,
    claims: claims.map(({ claim, argument, verdict }) => lineOf({ claim, argument, verdict })).sort(),
    guards: guards.map(lineOf).sort(),
    withdraws: withdraws.toSorted(),
  });
}
