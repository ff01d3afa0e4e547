import type { NoteOptions } from '../../../core/render/note.ts';
import type { Bookmark } from '../bookmarks/model.ts';

/** A wait that should end by itself can stick. After this long the note says so, and no run lingers for it. */
export const SETTLING_MS = 10 * 60_000;

/** What the executor has to add to a decision. */
export interface Conclusion extends NoteOptions {
  merged?: boolean;
  held?: string;
  bookmark?: Partial<Bookmark>;
}

export function soon(held: string): Conclusion {
  return { held, bookmark: { again: true } };
}

/** It is looked at again once GitLab reports another status than `mergeStatus`. */
export function heldByGitLab(held: string, mergeStatus: string, next = `Clear what holds it: ${held}.`): Conclusion {
  return { held, bookmark: { mergeStatus }, outcome: { title: 'ready, but GitLab will not merge it', next } };
}

export const ON_TRAIN: Conclusion = {
  held: 'it is on the merge train',
  bookmark: { riding: true },
  outcome: {
    title: 'on the merge train',
    next: "Nothing. GitLab merges it when the train's pipeline passes. To stop it at once, take it off the train.",
  },
};
