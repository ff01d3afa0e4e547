import type { Instance, Note, Noteable } from '../state.ts';
import { basicUser } from './users.ts';

export function noteEntity(gl: Instance, on: Noteable, note: Note) {
  const resolvable = note.type === 'DiscussionNote' && on.type === 'MergeRequest';
  return {
    id: note.id,
    type: note.type,
    body: note.body,
    author: basicUser(gl, note.author),
    created_at: note.createdAt,
    updated_at: note.updatedAt,
    system: note.system,
    noteable_id: on.id,
    noteable_type: on.type,
    project_id: on.project.id,
    resolvable,
    ...(resolvable && { resolved: note.resolved, resolved_by: basicUser(gl, note.resolvedBy) }),
    confidential: note.internal,
    internal: note.internal,
    imported: false,
    imported_from: 'none',
    noteable_iid: on.iid,
    commands_changes: {},
  };
}
