import * as z from 'zod';
import { ifAllowed, parsed } from './gitlab/client.ts';
import { listNotes, type Note } from './gitlab/merge-requests.ts';
import type { ProjectRef } from './gitlab/projects.ts';

export interface NoteUpdate {
  /** One note of each kind is kept current. */
  kind: string;
  body: string;
  /** The merge request's notes, newest first. */
  notes: readonly Note[];
  /** Anyone can post our marker, so a note is ours by its author. */
  isOurs(note: Note): boolean;
  /** A flow's token may edit a note only through its discussion. */
  viaDiscussion?: boolean;
}

const Discussions = z.array(z.object({ id: z.string(), notes: z.array(z.object({ id: z.int() })) }));

export function markerOf(kind: string): string {
  return `<!-- permit-gate:${kind} -->`;
}

function ownNotes({ kind, notes, isOurs }: Omit<NoteUpdate, 'body'>): Note[] {
  return notes.filter((note) => !note.system && note.body.startsWith(markerOf(kind)) && isOurs(note));
}

export function findOwnNote(update: Omit<NoteUpdate, 'body'>): Note | undefined {
  return ownNotes(update).at(-1);
}

/** Two executors at once can each post one. Both keep the oldest, and any that a person has answered. */
function spareNotes(update: NoteUpdate): Note[] {
  if (update.viaDiscussion) return [];
  return ownNotes(update)
    .slice(0, -1)
    .filter(({ resolvable }) => !resolvable);
}

export function isNoteCurrent(update: NoteUpdate): boolean {
  return findOwnNote(update)?.body.trim() === fullBody(update) && spareNotes(update).length === 0;
}

function fullBody({ kind, body }: NoteUpdate): string {
  return `${markerOf(kind)}\n\n${body.trim()}`;
}

export async function upsertNote(project: ProjectRef, iid: number, update: NoteUpdate): Promise<void> {
  const { gitlab, id } = project;
  const [own, body] = [findOwnNote(update), fullBody(update)];
  if (own?.body.trim() !== body) await writeNote(project, iid, update);
  if (update.viaDiscussion) return;
  const notes = own ? update.notes : ((await ifAllowed(listNotes(project, iid))) ?? []);
  // The other executor may remove it first.
  for (const spare of spareNotes({ ...update, notes }))
    await ifAllowed(gitlab.api.MergeRequestNotes.remove(id, iid, spare.id));
}

async function writeNote({ gitlab: { api }, id }: ProjectRef, iid: number, update: NoteUpdate): Promise<void> {
  const [own, body] = [findOwnNote(update), fullBody(update)];
  if (own && !update.viaDiscussion) {
    await api.MergeRequestNotes.edit(id, iid, own.id, { body });
    return;
  }
  const discussions = own ? await parsed(Discussions, api.MergeRequestDiscussions.all(id, iid, { perPage: 100 })) : [];
  const discussion = discussions.find(({ notes }) => notes.some((note) => note.id === own?.id));
  if (own && discussion) await api.MergeRequestDiscussions.editNote(id, iid, discussion.id, own.id, { body });
  else await api.MergeRequestNotes.create(id, iid, body);
}
