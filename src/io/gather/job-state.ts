import { type Absent, absent, type EvidenceSource } from '../../core/model/evidence.ts';
import type { CiJob } from './pipeline-jobs.ts';

export function jobSource({ name, url }: CiJob): EvidenceSource {
  return { name: `job ${name}`, url };
}

/** An optional manual job that nobody started. It leaves no hole in the other jobs' reports. */
export function isUnplayed({ item, allowFailure }: CiJob): boolean {
  return item.status === 'manual' && allowFailure;
}

export function hasExpired({ item }: CiJob, now: number): boolean {
  return Boolean(item.erased_at) || Date.parse(item.artifacts_expire_at ?? '') < now;
}

/** Why the reports of these jobs cannot be whole, if one of them has not run to its end. */
export function unfinished(jobs: readonly CiJob[]): Absent | undefined {
  const pending = jobs.find((job) => job.status === 'pending');
  if (pending) return absent('pending', `waiting for job ${pending.name}`, jobSource(pending));
  const cut = jobs.find((job) => job.status === 'not_run');
  return cut && absent('unreadable', `job ${cut.name} gave no result (${cut.detail})`, jobSource(cut));
}
