import { hasCode } from '../../src/core/model/errors.ts';
import { isListed } from '../../src/core/policy/fields.ts';
import type { Policy } from '../../src/core/policy/schema.ts';
import type { Project } from '../../src/io/gather/project.ts';
import { listNotes, type Note } from '../../src/io/gitlab/merge-requests.ts';
import { findOwnNote, markerOf, upsertNote } from '../../src/io/notes.ts';
import { SUPERSEDED, withGateClosed } from './render-notes.ts';
import { type FlowSession, iidOf } from './session.ts';

export const ADVICE_NOTE = 'flow';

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
  const rewrite = (note: Note, text: string): Promise<boolean> =>
    write(project, session, kind, text, note).then(() => true, ifRefused);

  if (earlier && !session.addressed && (await rewrite(earlier, body))) return;
  await write(project, session, kind, body);
  if (earlier && session.addressed) await rewrite(earlier, SUPERSEDED);
}

/** The answer at the gate is a new note each time, so that the people on the merge request hear of it. */
export async function postAnswer(project: Project, session: FlowSession, body: string): Promise<void> {
  await post(project, session, 'answer', body);
  await closeGate(project, session);
}

/** Takes the link to this session's gate out of the advice note. Returns the notes that it read. */
export async function closeGate(project: Project, session: FlowSession): Promise<Note[]> {
  const notes = await listNotes(project, iidOf(session));
  const advice = ownNote(session, ADVICE_NOTE, notes);
  const body = advice?.body.slice(markerOf(ADVICE_NOTE).length) ?? '';
  const closed = withGateClosed(body, session);
  if (closed !== body) await write(project, session, ADVICE_NOTE, closed, advice).catch(ifRefused);
  return notes;
}

function write(project: Project, session: FlowSession, kind: string, body: string, over?: Note): Promise<void> {
  const notes = over ? [over] : [];
  return upsertNote(project, iidOf(session), { kind, body, notes, isOurs: () => true, viaDiscussion: true });
}

/** Not every release of GitLab lets a flow edit its notes. */
function ifRefused(error: unknown): false {
  if (!hasCode(error, 'FORBIDDEN', 'NOT_FOUND')) throw error;
  return false;
}
