import { renderFailure } from '../../render/flow-notes.ts';
import { post } from './notes.ts';
import { readScratch } from './scratch.ts';
import type { FlowSession } from './session.ts';

const CONSEQUENCES: Record<string, string> = {
  verify: 'The verification did not finish, and nothing was approved.',
  report: 'The gate could not be opened, and nothing was approved.',
  record: 'The approval may not have been recorded.',
  handoff: 'The executor may not have been woken. It finds any approval on its next scheduled run.',
  verdicts: 'The verdicts could not be copied.',
};

/** Runs after any step that did not print one of its words. Returns what the session's page should show. */
export async function failedStep(session: FlowSession): Promise<string> {
  const { step = '', error } = readScratch(session);
  const what = CONSEQUENCES[step] ?? 'A step did not get started, and nothing was approved.';
  const note = renderFailure(what, error, session.sessionUrl);
  const summary = [error, what].filter(Boolean).join(' ');
  if (session.iid === undefined) return summary;
  return session
    .withProject((project) => post(project, session, 'failure', note))
    .then(
      () => summary,
      () => `${summary} The merge request could not be told.`,
    );
}
