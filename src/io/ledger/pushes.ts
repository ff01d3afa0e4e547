import { LEDGER_BRANCH } from '../../core/ledger/layout.ts';
import type { Policy } from '../../core/policy/schema.ts';
import type { Project } from '../gather/project.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { eventLog, isPushTo, type ProjectEvent } from '../gitlab/events.ts';
import { showProject } from '../gitlab/projects.ts';

/** The executor stops writing at a rewind, so one is always among the newest pushes to the branch. */
const MAX_LEDGER_PUSHES = 20;
const MAX_PUSHES = 1000;

/**
 * Commits that the ledger branch has held, for a reader who does not know which account is the executor's:
 * both ends of each account's newest push. Ask before fetching the branch. Empty if the token may not read events.
 */
export async function pushedToLedger(
  project: Project,
  { ledger }: Policy,
  events = eventLog(project),
): Promise<string[]> {
  const holder = ledger.project === undefined ? project : await showProject(project.gitlab, ledger.project);
  const pushes = await ifAllowed(newestPushes(events.read('pushed', { project: holder.id })));
  const newestByAuthor = new Map(pushes?.toReversed().map(({ author_id, push_data }) => [author_id, push_data]));
  const ends = [...newestByAuthor.values()].flatMap((push) => [push?.commit_to, push?.commit_from]);
  return [...new Set(ends.filter((commit) => typeof commit === 'string'))];
}

async function newestPushes(events: AsyncIterable<ProjectEvent>): Promise<ProjectEvent[]> {
  const pushes: ProjectEvent[] = [];
  let seen = 0;
  for await (const event of events) {
    if (isPushTo(event, LEDGER_BRANCH)) pushes.push(event);
    if (pushes.length === MAX_LEDGER_PUSHES || ++seen === MAX_PUSHES) break;
  }
  return pushes;
}
