import * as z from 'zod';
import { parsed } from '../gitlab/client.ts';
import type { Note } from '../gitlab/merge-requests.ts';
import type { ProjectRef } from '../gitlab/projects.ts';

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

export function findOwnNote({ kind, notes, isOurs }: Omit<NoteUpdate, 'body'>): Note | undefined {
  return notes.findLast((note) => !note.system && note.body.startsWith(markerOf(kind)) && isOurs(note));
}

export function isNoteCurrent(update: NoteUpdate): boolean {
  return findOwnNote(update)?.body.trim() === fullBody(update);
}

function fullBody({ kind, body }: NoteUpdate): string {
  return `${markerOf(kind)}\n\n${body.trim()}`;
}

export async function upsertNote({ gitlab: { api }, id }: ProjectRef, iid: number, update: NoteUpdate): Promise<void> {
  if (isNoteCurrent(update)) return;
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
