import { spotLabel } from '../model/risk.ts';
import { isRoutine, releaseOf, type Update } from '../model/updates.ts';
import { listOf } from '../model/words.ts';
import { durationMs } from '../policy/fields.ts';
import type { Case, Concern } from './case.ts';

const NOT_ROUTINE = [
  ['major', 'major_update', 'it is a major update'],
  ['other', 'unranked_update', 'it is neither a patch nor a minor update'],
  ['new', 'new_package', 'it brings a new package or source'],
] as const;

/** Only patch and minor updates of packages that are already there merge alone. */
export function* aboutUpdates({ updates }: Case): Generator<Concern> {
  if (!updates) return;
  const label = ({ name, from, to }: Update): string => `${name} ${from ? `${from} to ${to}` : to}`.trim();
  for (const [step, code, words] of NOT_ROUTINE) {
    const found = updates.packages.filter((update) => update.step === step);
    if (found.length > 0)
      yield {
        code,
        message: `${words}: ${listOf(found.map(label))}`,
        next: 'A person has to look at those packages, and approve.',
      };
  }
  const [first] = updates.besides;
  if (first)
    yield {
      code: 'beyond_update',
      message: `it is no plain update: in ${spotLabel(first)}, ${first.message}`,
      next: 'A person has to review the dependency files and approve.',
    };
}

/** A poisoned release is usually withdrawn within days, so new versions wait. Unset once they have. */
export function updateDelay({
  updates,
  level,
  standing,
  policy,
  now,
}: Case): { concern: Concern; until: number } | undefined {
  const { updateDelay: delay } = policy.merge;
  const seen = updates?.packages.filter(isRoutine).map((update) => standing.firstSeen(releaseOf(update))) ?? [];
  const until = Math.max(...seen.map((time) => time ?? now)) + durationMs(delay);
  if (level !== 'hands_off' || until <= now) return undefined;
  const when = seen.includes(undefined)
    ? ''
    : `, until ${new Date(until).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  const message = `new versions wait ${delay} after they first pass here${when}`;
  return { concern: { code: 'update_delay', message, next: 'Wait, or have a person approve it sooner.' }, until };
}
