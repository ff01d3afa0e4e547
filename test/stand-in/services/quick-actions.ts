import { forbidden, Refusal } from '../errors.ts';
import {
  DRAFT_PREFIX,
  type Instance,
  type MergeRequest,
  type Note,
  type Noteable,
  ROLES,
  type User,
} from '../state.ts';
import { roleOf } from './access.ts';
import { extractCommands } from './markdown.ts';
import { applyEdit, approve, type Edit, unapprove } from './merge-requests.ts';
import { merge } from './merging.ts';
import { addNote } from './notes.ts';

export interface Writer {
  user: User;
  isFlow?: boolean;
  /** `merge_request_diff_head_sha`, without which `/merge` does nothing. */
  headSha?: string;
}

type Command = (context: Writer & { gl: Instance; item: Noteable; argument: string }) => unknown;

const labelsIn = (text: string) => [...text.matchAll(/~"([^"]+)"|~(\S+)/g)].map((match) => match[1] ?? match[2]!);
const usersIn = (gl: Instance, text: string) =>
  gl.users.filter((user) => text.split(/[\s,]+/).includes(`@${user.username}`));
const edits =
  (change: (item: Noteable, argument: string, gl: Instance) => Edit): Command =>
  ({ gl, item, user, argument }) =>
    applyEdit(gl, item, user, change(item, argument, gl));
const onMr =
  (command: (gl: Instance, mr: MergeRequest, writer: Writer) => unknown): Command =>
  ({ gl, item, ...writer }) =>
    item.type === 'MergeRequest' && command(gl, item, writer);

const COMMANDS: Record<string, Command> = {
  close: edits(() => ({ stateEvent: 'close' })),
  reopen: edits(() => ({ stateEvent: 'reopen' })),
  title: edits((_, title) => ({ title: title || undefined })),
  label: edits((item, text) => ({ labels: [...item.labels, ...labelsIn(text)] })),
  relabel: edits((_, text) => ({ labels: labelsIn(text) })),
  unlabel: edits((item, text) => ({ labels: item.labels.filter((label) => text && !labelsIn(text).includes(label)) })),
  assign: edits((item, text, gl) => ({ assignees: [...new Set([...item.assignees, ...usersIn(gl, text)])] })),
  unassign: edits(() => ({ assignees: [] })),
  request_review: edits((_, text, gl) => ({ reviewers: usersIn(gl, text) })),
  target_branch: edits((_, targetBranch) => ({ targetBranch })),
  draft: onMr((gl, mr, { user }) => applyEdit(gl, mr, user, { title: `Draft: ${mr.title.replace(DRAFT_PREFIX, '')}` })),
  ready: onMr((gl, mr, { user }) => applyEdit(gl, mr, user, { title: mr.title.replace(DRAFT_PREFIX, '') })),
  approve: onMr((gl, mr, { user }) => approve(gl, mr, user)),
  unapprove: onMr((gl, mr, { user }) => unapprove(gl, mr, user)),
  merge: onMr((gl, mr, { user, headSha }) => headSha && merge(gl, mr, user, { sha: headSha, autoMerge: true })),
};
const ALIASES: Record<string, string> = {
  labels: 'label',
  remove_label: 'unlabel',
  assign_reviewer: 'request_review',
  reviewer: 'request_review',
};

// ee/app/services/ee/quick_actions/interpret_service.rb
const OPEN_TO_FLOWS = `label unlabel relabel milestone remove_milestone assign unassign reassign request_review
  unassign_reviewer reassign_reviewer title due remove_due_date estimate remove_estimate spend remove_time_spent
  weight clear_weight health_status clear_health_status iteration remove_iteration status draft ready`.split(/\s+/);
// These are removed from the text and recorded, with no effect here.
const OTHERS =
  `rebase lock unlock subscribe unsubscribe todo done award react cc shrug tableflip confidential move clone
  duplicate copy_metadata submit_review run_pipeline`.split(/\s+/);
const KNOWN = new Set([...Object.keys(COMMANDS), ...Object.keys(ALIASES), ...OPEN_TO_FLOWS, ...OTHERS]);

/** Splits a note or description into the text to store and a function that runs its commands. */
export function interpret(gl: Instance, writer: Writer, content: string) {
  const { text, commands } = extractCommands(content, (name) => KNOWN.has(name));
  const names = commands.map(({ name }) => ALIASES[name] ?? name);
  const blocked = names.filter((name) => writer.isFlow && !OPEN_TO_FLOWS.includes(name));
  if (blocked.length > 0) throw forbidden(`Quick actions ${blocked.join(', ')} cannot be used with AI workflows.`);
  const run = async (item: Noteable) => {
    for (const [index, { argument }] of commands.entries()) {
      const command = names[index]!;
      gl.quickActions.push({ command, argument, by: writer.user.username, on: item });
      if (!canEdit(item, writer.user)) continue;
      try {
        await COMMANDS[command]?.({ ...writer, gl, item, argument });
      } catch (error) {
        // A command that cannot be applied is dropped, and the note is still posted.
        if (!(error instanceof Refusal)) throw error;
      }
    }
  };
  return { text, names, run };
}

export function canEdit(item: Noteable, user: User) {
  return (
    item.author === user || roleOf(item.project, user) >= (item.type === 'Issue' ? ROLES.reporter : ROLES.developer)
  );
}

export function checkNoteBody(body: string) {
  const invalid = (problem: string) => new Refusal(400, `400 Bad request - Note {:note=>["${problem}"]}`);
  if (body.trim() === '') throw invalid("can't be blank");
  if (body.length > 1_000_000) throw invalid('is too long (maximum is 1000000 characters)');
  if (body.includes('\0')) throw new Refusal(400, '400 Bad request');
}

/** Comments as a user does. A body of commands only gives no note. */
export async function postNote(gl: Instance, item: Noteable, writer: Writer, body: string, details?: Partial<Note>) {
  checkNoteBody(body);
  const { text, names, run } = interpret(gl, writer, body);
  const note = text.trim() ? addNote(gl, item, writer.user, text.trimEnd(), details) : undefined;
  await run(item);
  return { note, commands: names };
}

/** Edits as a user does: commands in a new description are run and removed. */
export async function edit(gl: Instance, item: Noteable, writer: Writer, changes: Edit) {
  if (!canEdit(item, writer.user)) throw forbidden();
  if ((changes.description?.length ?? 0) > 1_048_576) {
    throw new Refusal(400, { message: { description: ['is too long (maximum is 1048576 characters)'] } });
  }
  const { text, run } = interpret(gl, writer, changes.description ?? '');
  await applyEdit(gl, item, writer.user, {
    ...changes,
    description: changes.description === undefined ? undefined : text,
  });
  await run(item);
}
