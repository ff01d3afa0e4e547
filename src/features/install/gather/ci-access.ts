import * as z from 'zod';
import type { CiNeed } from '../../../core/formats/ci-needs.ts';
import { MAINTAINER } from '../../../core/model/setup.ts';
import { findNeeded, meetsNeed, readCiNeeds, whyCiWouldFail } from '../../../io/gather/ci-access.ts';
import type { Project } from '../../../io/gather/project.ts';
import { ifAllowed, parsed } from '../../../io/gitlab/client.ts';
import { currentUser, withToken } from '../../../io/gitlab/projects.ts';
import { listServiceAccounts } from '../../../io/gitlab/service-accounts.ts';
import { accessLevelOf } from '../../../io/gitlab/settings.ts';
import type { CiAccess, Installation } from '../installation.ts';
import type { Tokens } from './installation.ts';

/** The caller's own rights tell what the pipeline needs; each account's token tells what it lacks of that. */
export async function gatherCiAccess(
  project: Project,
  { token, rebaser }: Pick<Installation, 'token' | 'rebaser'>,
  tokens: Tokens,
): Promise<CiAccess> {
  const { gitlab, defaultBranch: branch } = project;
  const { needs = [], unread = [] } = (await readCiNeeds(project, { gitlab, branch })) ?? {};
  const lacks: CiAccess['lacks'] = [];
  for (const [account, secret] of [
    ['executor', token],
    ['rebaser', rebaser],
  ] as const) {
    // A rebase starts a merge request's pipeline, in which the default branch's trigger jobs need not run.
    for (const need of needs.filter(({ trigger }) => account === 'executor' || !trigger)) {
      const isMet =
        secret.state === 'valid'
          ? await meetsNeed(withToken(project, tokens[account] ?? '').gitlab, secret, need)
          : secret.state !== 'missing' || (await isOpenToAll(project, need));
      if (isMet) continue;
      const needed = await findNeeded(gitlab, need);
      const own = needed ? await accessLevelOf({ gitlab, id: needed.id }, (await currentUser(gitlab)).id) : 0;
      lacks.push({ account, need, role: needed?.role, mayGrant: own >= MAINTAINER });
    }
  }
  const asExecutor = { gitlab: withToken(project, tokens.executor ?? '').gitlab, branch };
  const fault = token.state === 'valid' ? await whyCiWouldFail(project, token, asExecutor) : undefined;
  return { reaches: new Set(needs.map((need) => need.project.toLowerCase())).size, lacks, fault, unread };
}

/** A service account is an external user, to whom an internal project is closed too. */
async function isOpenToAll({ gitlab }: Project, { project, trigger }: CiNeed): Promise<boolean> {
  const shown = await ifAllowed(
    parsed(z.object({ visibility: z.string().optional() }), gitlab.api.Projects.show(project)),
  );
  return !trigger && shown?.visibility === 'public';
}

/** The outermost, since its accounts can join the most projects. */
export async function findAccountGroup({
  gitlab,
  path,
}: Pick<Project, 'gitlab' | 'path'>): Promise<string | undefined> {
  const parts = path.split('/');
  for (let depth = 1; depth < parts.length; depth++) {
    const id = parts.slice(0, depth).join('/');
    if (await ifAllowed(listServiceAccounts({ gitlab, kind: 'groups', id }))) return id;
  }
  return undefined;
}
