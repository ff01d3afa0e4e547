import { loadSigner } from '../../../core/ledger/keys.ts';
import { hasCode } from '../../../core/model/errors.ts';
import { currentUser, lookUpMember, type ProjectRef, withToken } from '../../../io/gitlab/projects.ts';
import { showOwnToken } from '../../../io/gitlab/settings.ts';
import type { Installation } from '../installation.ts';

/** `value` is null for a hidden variable and undefined for a missing one. */
export function describeKey(value: string | null | undefined): Installation['key'] {
  if (typeof value !== 'string') return { state: value === null ? 'hidden' : 'missing' };
  try {
    return { state: 'valid', publicKey: loadSigner(value).publicKey };
  } catch {
    return { state: 'invalid' };
  }
}

export async function describeToken(
  value: string | null | undefined,
  project: ProjectRef,
  ledger: ProjectRef,
): Promise<Installation['token']> {
  if (typeof value !== 'string') return { state: value === null ? 'hidden' : 'missing' };
  if (!/^[!-~]+$/.test(value)) return { state: 'invalid' };
  const { gitlab } = withToken(project, value);
  const account = await currentUser(gitlab).catch((error: unknown) => {
    if (!hasCode(error, 'UNAUTHORIZED', 'FORBIDDEN')) throw error;
  });
  if (!account) return { state: 'invalid' };
  const [member, token] = await Promise.all([lookUpMember(project, account), showOwnToken(gitlab)]);
  return {
    state: 'valid',
    ...member,
    ledgerAccessLevel: (ledger.id === project.id ? member : await lookUpMember(ledger, account)).accessLevel,
    scopes: token?.granular ? undefined : token?.scopes,
    expiresAt: token?.expires_at ?? undefined,
  };
}
