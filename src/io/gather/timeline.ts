import { ifAllowed } from '../gitlab/client.ts';
import { type DiffVersion, listNotes, listVersions, type MergeRequest, type Note } from '../gitlab/merge-requests.ts';
import type { ProjectRef } from '../gitlab/projects.ts';

/** What happened to a merge request and when, from its versions and system notes. Lists are newest first. */
export interface Timeline {
  /** False when this token may read neither. */
  whole: boolean;
  notesRead: boolean;
  versions: DiffVersion[];
  /** All of them, whatever `until` says, or a writer would miss its own later note. */
  notes: Note[];
  pushedAt: string;
  firstHead: boolean;
  retargetedAt?: string;
  edit?: Note;
  approvals: Note[];
  pushes: Note[];
}

/** An edit that also toggles a checkbox leaves only the note about the checkbox. */
const EDIT = /^(changed the description|marked the (checklist item|task))/;

/** `until` leaves out what happened later. */
export async function readTimeline(
  project: ProjectRef,
  request: MergeRequest,
  head: string,
  until = Infinity,
): Promise<Timeline> {
  const [allVersions, allNotes] = await Promise.all([
    ifAllowed(listVersions(project, request.iid)),
    ifAllowed(listNotes(project, request.iid)),
  ]);
  const inTime = ({ created_at }: { created_at: string }): boolean => Date.parse(created_at) <= until;
  const [versions, notes] = [allVersions?.filter(inTime) ?? [], allNotes ?? []];
  const saying = (pattern: RegExp): Note[] =>
    notes.filter((note) => note.system && inTime(note) && pattern.test(note.body));

  // A retarget adds a version with the same head, so the push is the oldest of the newest run.
  const older = versions.findIndex((version) => version.head_commit_sha !== head);
  const push = versions.at(older < 0 ? -1 : Math.max(older - 1, 0));
  return {
    whole: allVersions !== undefined && allNotes !== undefined,
    notesRead: allNotes !== undefined,
    versions,
    notes,
    pushedAt: push?.created_at ?? request.created_at,
    firstHead: older < 0,
    retargetedAt: saying(/^(changed target branch|deleted the `.*` branch\. This merge request now targets)/)[0]
      ?.created_at,
    edit: saying(EDIT)[0],
    approvals: saying(/^approved this merge request/),
    pushes: saying(/^added \d+ (new )?commits?/),
  };
}
