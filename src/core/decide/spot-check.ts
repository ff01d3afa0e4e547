import { hash } from 'node:crypto';
import type { Signer } from '../ledger/keys.ts';
import { isProductPath } from '../risk/size.ts';
import type { Case, Concern } from './case.ts';

const MAX_FILES = 20;

export const SPOT_CHECK: Concern = {
  code: 'spot_check',
  message: 'it would merge alone, and was drawn at random for a spot check',
  next: 'A person has to review it. Approve if it is right to merge; requesting changes or closing it demotes the agent here.',
};

/** From 0 up to 1. Ed25519 signs alike every time, so only the holder of the key can tell, and no push changes it. */
export function lotOf(signer: Signer, project: number, mr: number): number {
  const signature = signer.sign(Buffer.from(`permit-spot-check/1 ${project} ${mr}`));
  return hash('sha256', signature, 'buffer').readUInt32BE() / 2 ** 32;
}

/** The files by which the same work is known, should it come back as another merge request. */
export function checkedFiles({ changes, categoryOf }: Case): string[] {
  const paths = changes.map(({ path }) => path);
  const product = paths.filter((path) => isProductPath(path, categoryOf));
  return (product.length > 0 ? product : paths).slice(0, MAX_FILES);
}

/** The lot is drawn only when nothing else is in the way, or an agent could try it out on a draft. */
export function isSpotChecked(facts: Case, wouldMergeAlone: boolean): boolean {
  const { request, identity, level, policy, standing, changes } = facts;
  const share = policy.merge.spotChecks;
  if (!request || level !== 'hands_off' || share === 0) return false;
  const unanswered = standing.spotChecks.filter(({ agent }) => agent === identity.agent);
  if (unanswered.some(({ mr }) => mr === request.iid)) return true;
  if (!wouldMergeAlone) return false;
  const owed = new Set(unanswered.flatMap(({ files }) => files));
  return changes.some(({ path }) => owed.has(path)) || (standing.lotOf?.(request.iid) ?? 1) < share;
}
