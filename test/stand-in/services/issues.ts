import type { Instance, Issue, MergeRequest, Noteable, Project, User } from '../state.ts';
import { addEventOn, deliverChange } from './events.ts';
import { recordMentions } from './notes.ts';

/** The fields that issues and merge requests start with. */
export function newIssuable(gl: Instance, project: Project, author: User, iid: number) {
  const now = gl.clock.now();
  const lists = { labels: [], assignees: [], notes: [] };
  return { id: gl.nextId(), iid, project, author, description: null, ...lists, createdAt: now, updatedAt: now };
}

export function announce(gl: Instance, item: Noteable) {
  addEventOn(gl, item, item.author, 'created');
  deliverChange(gl, item, item.author, 'open');
  recordMentions(gl, item, item.author, `${item.title}\n\n${item.description ?? ''}`);
}

export function createIssue(gl: Instance, project: Project, author: User, fields: Partial<Issue> & { title: string }) {
  const issue: Issue = {
    ...newIssuable(gl, project, author, project.issues.length + 1),
    type: 'Issue',
    state: 'opened',
    issueType: 'issue',
    confidential: false,
    ...fields,
  };
  project.issues.push(issue);
  announce(gl, issue);
  return issue;
}

/** Closing and reopening leave an event but no note. */
export function changeState(gl: Instance, item: Noteable, user: User, event: 'close' | 'reopen') {
  const closing = event === 'close';
  if (item.state !== (closing ? 'opened' : 'closed')) return;
  item.state = closing ? 'closed' : 'opened';
  item.updatedAt = gl.clock.now();
  item.closedAt = closing ? item.updatedAt : undefined;
  item.closedBy = closing ? user : undefined;
  addEventOn(gl, item, user, closing ? 'closed' : 'reopened');
  deliverChange(gl, item, user, event);
}

const CLOSING =
  /\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?):? +((?:(?:issues? +)?#\d+(?: *,? +and +| *,? *)?)+)/gi;

export function issuesClosedBy(mr: MergeRequest) {
  if (mr.targetBranch !== mr.project.settings.default_branch) return [];
  const references = [...`${mr.title}\n${mr.description}`.matchAll(CLOSING)].flatMap(
    (match) => match[1]!.match(/\d+/g)!,
  );
  return mr.project.issues.filter((issue) => references.includes(String(issue.iid)));
}
