import type { Policy } from '../../core/policy/schema.ts';
import { ledgerRemote, type Project } from '../gather/project.ts';
import type { EventLog } from '../gitlab/events.ts';
import { pushedToLedger } from './pushes.ts';
import { fetchLedger, readLedgerAt } from './store.ts';

/**
 * The project's ledger as it is now, checked for a rewind if `events` are given.
 * With no key in the policy no record can count, so nothing is fetched.
 */
export async function fetchRecords(
  project: Project,
  policy: Policy,
  events?: EventLog,
): ReturnType<typeof readLedgerAt> {
  const { repo, id } = project;
  const { keys } = policy.trust;
  const expected = keys.length > 0 && events ? await pushedToLedger(project, policy, events) : [];
  const tip = keys.length > 0 ? await fetchLedger({ repo, remote: ledgerRemote(project, policy) }) : undefined;
  return readLedgerAt(repo, tip, { keys, project: id, expected });
}
