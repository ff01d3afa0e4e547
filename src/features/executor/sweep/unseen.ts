import { clip } from '../../../core/model/words.ts';
import { ifAllowed } from '../../../io/gitlab/client.ts';
import { showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import type { Executor } from '../open.ts';
import { judgeAsMerged, recordUnverifiedMerge } from './landed.ts';
import { isolated, type Session } from './session.ts';
import { isPlainlyNotOurs } from './visit.ts';

const HOUR_MS = 3_600_000;

/** What merged well before the first record did not pass a gate by. With no bookmarks, a day is read back at most. */
export function unseenSince({ ledger, stored }: Executor): number {
  const start = Date.parse(ledger.records[0]?.time ?? '') || Date.now();
  return Math.max(start - 2 * HOUR_MS, stored.bookmarks ? 0 : Date.now() - 24 * HOUR_MS);
}

/** Records the merges that came before any verification. Says whether there was any to look at. */
export async function recordUnseenMerges(session: Session, merged: readonly number[]): Promise<boolean> {
  const { ledger, stored, open } = session;
  const failedBefore = Object.entries(stored.bookmarks?.requests ?? {}).flatMap(([iid, { again }]) =>
    again && !open.some((request) => request.iid === Number(iid)) ? [Number(iid)] : [],
  );
  const isKnown = (iid: number): boolean =>
    ledger.records.some(
      ({ type, body }) => (type === 'verification' || type === 'unverified_merge') && body.mr === iid,
    );
  const unseen = [...new Set([...failedBefore, ...merged])].filter((iid) => !isKnown(iid));
  for (const iid of unseen) await isolated(session, iid, () => recordIfOurs(session, iid));
  return unseen.length > 0;
}

/** It is judged only to learn whose it is. Nothing that was never verified while open earns or demotes. */
async function recordIfOurs(session: Session, iid: number): Promise<void> {
  const request = await ifAllowed(showMergeRequest(session.project, iid));
  if (request?.state !== 'merged' || (await isPlainlyNotOurs(session, request))) return;
  const verification = (await judgeAsMerged(session, request))?.judgement.verification;
  if (!verification || verification.decision === 'skip') return;
  const { agent, categories } = verification;
  const unseen = { title: clip(request.title, 255), url: request.web_url, categories };
  await recordUnverifiedMerge(session, request, { agent, unseen });
}
