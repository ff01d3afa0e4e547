import type { Account } from '../../core/model/record-bodies.ts';
import { parsed } from '../../io/gitlab/client.ts';
import { Issue, listIssueNotes } from '../../io/gitlab/issues.ts';
import type { ProjectRef } from '../../io/gitlab/projects.ts';
import { markerOf } from '../../io/notes.ts';

/** Our text, under a marker for each fact that it tells. */
function marked(facts: readonly string[], body: string): string {
  return `${facts.map(markerOf).join('\n')}\n\n${body}`;
}

/** Only the markers at the top count: a title further down could quote one. */
export function tells(body: string | null | undefined, fact: string): boolean {
  const [top = ''] = (body ?? '').split(/\r?\n\r?\n/, 1);
  return top.split(/\r?\n/).includes(markerOf(fact));
}

/** The facts that no note of ours on this issue tells yet. Anyone can post a marker, so the author is checked. */
export async function untold(
  project: ProjectRef,
  self: Account,
  iid: number,
  facts: readonly string[],
): Promise<string[]> {
  const ours = (await listIssueNotes(project, iid)).filter(({ author }) => author.id === self.id);
  return facts.filter((fact) => !ours.some(({ body }) => tells(body, fact)));
}

export async function tell(
  { gitlab, id }: ProjectRef,
  iid: number,
  facts: readonly string[],
  body: string,
): Promise<void> {
  await gitlab.api.IssueNotes.create(id, iid, marked(facts, body));
}

export function openIncidentIssue(
  { gitlab, id }: ProjectRef,
  facts: readonly string[],
  { title, body }: { title: string; body: string },
): Promise<Issue> {
  return parsed(
    Issue,
    gitlab.api.Issues.create(id, title, { description: marked(facts, body), issueType: 'incident' }),
  );
}

export function setIssueState({ gitlab, id }: ProjectRef, iid: number, stateEvent: 'close' | 'reopen'): Promise<Issue> {
  return parsed(Issue, gitlab.api.Issues.edit(id, iid, { stateEvent }));
}
