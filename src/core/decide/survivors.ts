import { isPresent } from '../model/evidence.ts';
import type { RiskSpot } from '../model/risk.ts';
import type { Snapshot } from '../model/snapshot.ts';
import { clip } from '../model/words.ts';

const MAX_SURVIVORS = 50;

/** The faults that the proof verifier planted and no test noticed. Undefined when it gave no verdict. */
export function survivorsOf({ verdicts: { proof } }: Snapshot): RiskSpot[] | undefined {
  if (!proof || !isPresent(proof)) return undefined;
  return proof.value.evidence.slice(0, MAX_SURVIVORS).flatMap(({ kind, file, line, fault }) =>
    kind === 'survived' && typeof file === 'string' && typeof fault === 'string'
      ? {
          message: clip(fault.replace(/^- /, '').replace('\n+ ', ' → '), 300),
          file: clip(file, 500),
          line: Number.isSafeInteger(line) ? Number(line) : undefined,
        }
      : [],
  );
}
