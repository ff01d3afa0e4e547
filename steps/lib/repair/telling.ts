import type { Project } from '../../../src/io/gather/project.ts';
import { post } from '../notes.ts';
import type { FlowSession } from '../session.ts';
import { RepairRefused } from './edits.ts';
import { renderNotRepaired } from './render.ts';

export const REPAIR_NOTE = 'repair';

/** Runs a step of the repair. A refusal is an answer, and goes to the merge request. */
export function tellingRefusal<Word>(
  session: FlowSession,
  work: (project: Project) => Promise<Word>,
): Promise<Word | 'refused'> {
  return session.withProject((project) =>
    work(project).catch(async (error: unknown) => {
      if (!(error instanceof RepairRefused)) throw error;
      await post(project, session, REPAIR_NOTE, renderNotRepaired(error.message));
      return 'refused' as const;
    }),
  );
}
