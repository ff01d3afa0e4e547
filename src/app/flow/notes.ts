import { findOwnNote, type NoteUpdate, upsertNote } from '../../apply/notes.ts';
import type { Project } from '../../gather/project.ts';
import type { Note } from '../../gitlab/merge-requests.ts';
import { hasCode } from '../../model/errors.ts';
import { isListed } from '../../policy/fields.ts';
import type { Policy } from '../../policy/schema.ts';
import { type FlowSession, iidOf } from './session.ts';

/** The newest note of one kind that this flow wrote. */
export function ownNote(
  { account }: FlowSession,
  policy: Policy,
  kind: string,
  notes: readonly Note[],
): Note | undefined {
  const isOurs = ({ author }: Note): boolean => isListed(account ? [account] : policy.trust.flowAccounts, author);
  return findOwnNote({ kind, notes: notes.toReversed(), isOurs });
}

/** Rewrites `earlier` if there is one and GitLab lets a flow edit it, and otherwise posts a new note. */
export async function post(
  project: Project,
  session: FlowSession,
  kind: string,
  body: string,
  earlier?: Note,
): Promise<void> {
  const update: NoteUpdate = { kind, body, notes: earlier ? [earlier] : [], isOurs: () => true, viaDiscussion: true };
  try {
    await upsertNote(project, iidOf(session), update);
  } catch (error) {
    if (!earlier || !hasCode(error, 'FORBIDDEN', 'NOT_FOUND')) throw error;
    await post(project, session, kind, body);
  }
}
