import { parseClaim } from '../formats/claim-item.ts';
import type { MadeClaim } from '../model/snapshot.ts';

export function withStandingClaims(written: readonly MadeClaim[], standing: readonly string[]): MadeClaim[] {
  const isWritten = (claim: MadeClaim): boolean =>
    written.some((own) => own.claim === claim.claim && own.argument === claim.argument);
  const added = standing.flatMap((text) => parseClaim(text) ?? []).filter((claim) => !isWritten(claim));
  return [...written, ...added.map((claim) => ({ ...claim, standing: true }))];
}
