import { isDeepStrictEqual } from 'node:util';
import type { WantedItem } from '../../../core/model/ai-catalog.ts';
import { hasCode } from '../../../core/model/errors.ts';
import type { Project } from '../../../io/gather/project.ts';
import { listCatalog } from '../../../io/gitlab/ai-catalog.ts';
import type { Installation } from '../installation.ts';

/** Undefined where there is no AI Catalog: the Free tier, or Duo switched off. */
export async function gatherFlows(project: Project, gate: WantedItem): Promise<Installation['flows']> {
  const items = await listCatalog(project).catch((error: unknown) => {
    if (!hasCode(error, 'FORBIDDEN', 'NOT_FOUND', 'GITLAB_FAILED')) throw error;
  });
  return items?.flatMap(({ name, isPrivate, content, triggers }) => {
    const account = triggers.find((trigger) => trigger.account)?.account;
    const isCurrent = isDeepStrictEqual(content, gate.content);
    return account ? [{ name, account, isPrivate, isCurrent, isGate: isCurrent || name === gate.name }] : [];
  });
}
