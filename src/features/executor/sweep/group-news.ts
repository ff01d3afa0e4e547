import { record, type Session } from './session.ts';

/** Writes what the rest of the group means for this project into its ledger. True if there was any. */
export async function recordGroupNews(session: Session): Promise<boolean> {
  const entry = session.group?.due(session.ledger.records, session.policy);
  if (!entry) return false;
  await record(session, entry);
  await recordGroupNews(session);
  return true;
}
