import { hasCode } from '../../src/core/model/errors.ts';
import { isListed } from '../../src/core/policy/fields.ts';
import type { Policy } from '../../src/core/policy/schema.ts';
import type { Project } from '../../src/io/gather/project.ts';
import type { Note } from '../../src/io/gitlab/merge-requests.ts';
import { findOwnNote, upsertNote } from '../../src/io/notes.ts';
import { SUPERSEDED } from './render-notes.ts';
import { type FlowSession, iidOf } from './session.ts';

/** The answer at the gate is a new note each time, so that the people on the merge request hear of it. */
export const ANSWER_NOTE = 'answer';

/** The newest note of one kind that this flow wrote. */
export function ownNote(
  { account }: FlowSession,
  kind: string,
  notes: readonly Note[],
  policy?: Policy,
): Note | undefined {
  const accounts = account ? [account] : (policy?.trust.flowAccounts ?? []);
  return findOwnNote({ kind, notes: notes.toReversed(), isOurs: ({ author }) => isListed(accounts, author) });
}

/** Takes the place of `earlier`. A person who called on the flow looks for its answer below their own comment. */
export async function post(
  project: Project,
  session: FlowSession,
  kind: string,
  body: string,
  earlier?: Note,
): Promise<void> {
  const write = (text: string, notes: Note[]): Promise<void> =>
    upsertNote(project, iidOf(session), { kind, body: text, notes, isOurs: () => true, viaDiscussion: true });
  const rewrite = (note: Note, text: string): Promise<boolean> => write(text, [note]).then(() => true, ifRefused);

  if (earlier && !session.addressed && (await rewrite(earlier, body))) return;
  await write(body, []);
  if (earlier && session.addressed) await rewrite(earlier, SUPERSEDED);
}

/** Not every release of GitLab lets a flow edit its notes. */
function ifRefused(error: unknown): false {
  if (!hasCode(error, 'FORBIDDEN', 'NOT_FOUND')) throw error;
  return false;
}
