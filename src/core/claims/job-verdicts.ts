import { absent, type Evidence, present } from '../model/evidence.ts';
import type { Job } from '../model/pipeline.ts';
import { type Verdict, verdictExitCode } from '../model/verdict.ts';
import { listOf } from '../model/words.ts';
import type { Policy } from '../policy/schema.ts';

export interface JobVerdicts {
  job: Job;
  verdicts: Verdict[];
  /** Why these may not be all that the job gave. */
  fault?: string;
}

/**
 * The verdicts that can be believed, by verifier. Code under test can print a line but cannot choose the job's
 * exit code, so the two have to agree. `commits` are the head, and the merge that the job ran on if there is one.
 */
export function believedVerdicts(
  outputs: readonly JobVerdicts[],
  commits: readonly [string, ...string[]],
  { unheededSettings = {} }: Pick<Policy, 'unheededSettings'> = {},
): Record<string, Evidence<Verdict>> {
  const found = new Map<string, Evidence<Verdict>>();
  for (const { job, verdicts, fault: unread } of outputs) {
    const source = { name: `job ${job.name}`, url: job.url };
    const allPass = verdicts.every((verdict) => verdictExitCode(verdict) === 0);
    const disagrees = allPass !== (job.status === 'passed');
    const fault =
      unread ?? (disagrees ? `job ${job.name} ${job.status}, which its verdicts do not account for` : undefined);
    if (fault && verdicts.length === 0) found.set(`job ${job.name}`, absent('unreadable', fault, source));

    for (const verdict of verdicts) {
      const { verifier, head } = verdict;
      // A failure holds whatever the settings, or the project's own could turn a block into a question.
      const unheeded = verdictExitCode(verdict) === 0 && Object.hasOwn(unheededSettings, verifier);
      const refusal =
        fault ??
        (unheeded
          ? `the ${verifier} verifier ran by the project's own policy, which differs from the group's in ${listOf(unheededSettings[verifier] ?? [])}`
          : undefined) ??
        (found.has(verifier) ? `there are two verdicts from the ${verifier} verifier` : undefined) ??
        (head !== undefined && !commits.includes(head) ? `the ${verifier} verdict is for another commit` : undefined);
      found.set(verifier, refusal ? absent('unreadable', refusal, source) : present(verdict, commits[0], source));
    }
  }
  return Object.fromEntries(found);
}
