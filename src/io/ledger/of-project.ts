import type { Policy } from '../../core/policy/schema.ts';
import { ledgerRemote, type Project } from '../gather/project.ts';
import { fetchLedger, readLedgerAt } from './store.ts';

/** The project's ledger as it is now. With no key in the policy no record can count, so nothing is fetched. */
export async function fetchRecords(project: Project, policy: Policy): ReturnType<typeof readLedgerAt> {
  const { repo, id } = project;
  const { keys } = policy.trust;
  const tip = keys.length > 0 ? await fetchLedger({ repo, remote: ledgerRemote(project, policy) }) : undefined;
  return readLedgerAt(repo, tip, { keys, project: id });
}
