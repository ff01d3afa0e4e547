import { noteEntity } from '../entities/notes.ts';
import { forbidden, found } from '../errors.ts';
import {
  flag,
  issueOf,
  mergeRequestOf,
  oneOf,
  ordered,
  paginate,
  Reply,
  type Request,
  removeFrom,
  required,
  route,
  writerOf,
} from '../server/route.ts';
import { recordMentions, resolveThread, touch } from '../services/notes.ts';
import { checkNoteBody, interpret, postNote } from '../services/quick-actions.ts';
import { type Note, type Noteable, ROLES } from '../state.ts';

const isVisible = ({ role }: Request, note: Note) => !note.internal || role >= ROLES.reporter;

function noteOf(request: Request, on: Noteable) {
  const { note_id, discussion_id } = request.params;
  const note = on.notes.find(
    (each) => String(each.id) === note_id && (discussion_id ?? each.discussionId) === each.discussionId,
  );
  return found(note && isVisible(request, note) ? note : undefined);
}

/** Its author and Maintainers may change a note; nobody may change a system note. */
function ownNote(request: Request, on: Noteable) {
  const note = noteOf(request, on);
  if (note.system || (note.author !== request.user && request.role < ROLES.maintainer)) throw forbidden();
  return note;
}

function threadOf({ params }: Request, on: Noteable) {
  const notes = on.notes.filter((note) => note.discussionId === params.discussion_id);
  return found(notes.length > 0 ? notes : undefined, 'Discussion');
}

const discussionEntity = ({ gl }: Request, on: Noteable, notes: Note[]) => ({
  id: notes[0]!.discussionId,
  individual_note: notes[0]!.type === null,
  notes: notes.map((note) => noteEntity(gl, on, note)),
});

async function create(
  request: Request,
  on: Noteable,
  details: Partial<Note>,
  present = (note: Note): unknown => noteEntity(request.gl, on, note),
) {
  const { gl, params, role } = request;
  required(request, 'body');
  const backdated = params.created_at &&
    role >= ROLES.owner && { createdAt: new Date(params.created_at).toISOString() };
  const fields = { ...details, ...backdated, internal: flag(params.internal) ?? false };
  const { note, commands } = await postNote(gl, on, writerOf(request), String(params.body), fields);
  return note ? present(note) : new Reply(202, { commands_changes: {}, summary: commands });
}

async function update(request: Request, on: Noteable) {
  const { gl, params, user } = request;
  const note = ownNote(request, on);
  required(request, 'body');
  checkNoteBody(params.body);
  const { text, run } = interpret(gl, writerOf(request), params.body);
  recordMentions(gl, on, user, text, note.body);
  if (text.trimEnd() !== note.body) Object.assign(note, { body: text.trimEnd(), updatedAt: gl.clock.now() });
  if (note.body === '') on.notes.splice(on.notes.indexOf(note), 1);
  touch(on, note.updatedAt);
  await run(on);
  return noteEntity(gl, on, note);
}

function routesOn(collection: string, find: (request: Request) => Noteable, readers: string) {
  const at = (method: string, path: string, openTo: string, handle: (request: Request, on: Noteable) => unknown) =>
    route(`${method} /projects/:id/${collection}/:iid/${path}`, openTo, (request) => handle(request, find(request)));
  return [
    at('GET', 'notes', readers, async (request, on) => {
      const filter = oneOf(request, 'activity_filter', ['all_notes', 'only_comments', 'only_activity'], 'all_notes');
      const wanted = on.notes.filter((note) => filter === 'all_notes' || note.system === (filter === 'only_activity'));
      const page = await paginate(
        request,
        ordered(request, wanted, { created_at: (note) => note.createdAt, updated_at: (note) => note.updatedAt }),
      );
      // Hidden notes are removed after paging, so a short page need not be the last.
      page.body = (page.body as Note[])
        .filter((note) => isVisible(request, note))
        .map((note) => noteEntity(request.gl, on, note));
      return page;
    }),
    at('GET', 'notes/:note_id', readers, (request, on) => noteEntity(request.gl, on, noteOf(request, on))),
    at('POST', 'notes', 'flow', (request, on) => create(request, on, {})),
    at('PUT', 'notes/:note_id', '', update),
    at('DELETE', 'notes/:note_id', '', (request, on) => removeFrom(on.notes, ownNote(request, on))),
    at('GET', 'discussions', 'flow', (request, on) => {
      const notes = on.notes.filter((note) => isVisible(request, note));
      const ids = [...new Set(notes.map((note) => note.discussionId))];
      return paginate(request, ids, (id) =>
        discussionEntity(
          request,
          on,
          notes.filter((note) => note.discussionId === id),
        ),
      );
    }),
    at('GET', 'discussions/:discussion_id', 'flow', (request, on) =>
      discussionEntity(request, on, threadOf(request, on)),
    ),
    at('POST', 'discussions', 'flow', (request, on) =>
      create(request, on, { type: 'DiscussionNote' }, (note) => discussionEntity(request, on, [note])),
    ),
    at('PUT', 'discussions/:discussion_id', 'flow', (request, on) => {
      required(request, 'resolved');
      const notes = threadOf(request, on);
      if (notes[0]!.type === null || (request.role < ROLES.developer && on.author !== request.user)) throw forbidden();
      resolveThread(notes, flag(request.params.resolved) ? request.user : undefined);
      return discussionEntity(request, on, notes);
    }),
    at('POST', 'discussions/:discussion_id/notes', 'flow', (request, on) => {
      const [first] = threadOf(request, on);
      first!.type = 'DiscussionNote';
      return create(request, on, { type: 'DiscussionNote', discussionId: first!.discussionId });
    }),
    at('PUT', 'discussions/:discussion_id/notes/:note_id', 'flow', update),
  ];
}

export const noteRoutes = [
  ...routesOn('merge_requests', mergeRequestOf, 'flow job'),
  ...routesOn('issues', issueOf, 'flow'),
];
