import { createHash } from 'node:crypto';
import { noteEntity } from '../entities/notes.ts';
import type { Instance, Note, Noteable, User } from '../state.ts';
import { addEvent, deliver } from './events.ts';
import { mentionedNames } from './markdown.ts';

const TOUCH_INTERVAL = 60_000;

/** Stores a note as it is. `postNote` is what a user does, quick actions included. */
export function addNote(gl: Instance, on: Noteable, author: User, body: string, details: Partial<Note> = {}) {
  const id = gl.nextId();
  const now = gl.clock.now();
  const note: Note = {
    id,
    discussionId: createHash('sha1').update(`discussion ${id}`).digest('hex'),
    type: null,
    body,
    author,
    system: false,
    internal: false,
    resolved: false,
    createdAt: now,
    updatedAt: now,
    ...details,
  };
  on.notes.push(note);
  touch(on, now);
  if (note.system) return note;
  const entity = noteEntity(gl, on, note);
  const target = { target_id: id, target_iid: id, target_type: note.type ?? 'Note', target_title: on.title };
  addEvent(gl, on.project, author, 'commented', { ...target, note: entity });
  deliver(gl, on.project, 'note_events', { object_kind: 'note', object_attributes: entity });
  recordMentions(gl, on, author, body);
  return note;
}

/** A note moves `updated_at` at most once a minute (app/models/concerns/throttled_touch.rb). */
export function touch(on: Noteable, now: string) {
  if (Date.parse(now) - Date.parse(on.updatedAt) > TOUCH_INTERVAL) on.updatedAt = now;
}

export function addSystemNote(gl: Instance, on: Noteable, author: User, body: string) {
  return addNote(gl, on, author, body, { system: true });
}

export function recordMentions(gl: Instance, on: Noteable, by: User, text: string, before = '') {
  const known = mentionedNames(before);
  for (const username of mentionedNames(text)) {
    if (!known.includes(username)) gl.mentions.push({ username, by: by.username, on });
  }
}

export const escapeHtml = (text: string) =>
  text.replace(/[&<>"']/g, (char) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' })[char] ?? '&#39;');

/** With no user it reopens. A resolved note keeps its resolver, and `updated_at` stays (concerns/resolvable_note.rb). */
export function resolveThread(notes: Note[], by: User | undefined) {
  for (const note of notes) Object.assign(note, { resolved: !!by, resolvedBy: by && (note.resolvedBy ?? by) });
}
