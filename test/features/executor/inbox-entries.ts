import { hashClaims } from '../../../src/core/decide/subject.ts';
import { readClaims } from '../../../src/core/formats/claims-section.ts';
import { INBOX_FILE, INBOX_PREFIX } from '../../../src/core/model/inbox.ts';

let sent = 0;

/** Pushes an entry as that user, trusted or not. */
export async function pushEntry(
  world,
  by,
  entry,
  content = JSON.stringify({ v: 1, project: world.project.id, entry }),
) {
  const branch = `${INBOX_PREFIX}${entry.type}-${entry.mr ? `${entry.mr}-` : ''}${(++sent).toString(16)}f`;
  const commit = await world.commit({ [INBOX_FILE]: content }, { by, branch, parent: null, message: branch });
  return { branch, commit };
}

/** What the flow sends when a person approves this merge request as it stands. */
export function gateApproval(world, mr, approver = 'reviewer') {
  const { id, username } = world.user(approver);
  const claimsHash = hashClaims(readClaims(mr.state.description).claims);
  const subject = { mr: mr.iid, head: mr.sha, target: mr.state.targetBranch, claimsHash };
  return { type: 'approval', ...subject, guards: [], approver: { id, username } };
}

export async function inboxOf(world) {
  return (await world.git('for-each-ref', '--format=%(refname:short)', `refs/heads/${INBOX_PREFIX}`))
    .split('\n')
    .filter(Boolean);
}
