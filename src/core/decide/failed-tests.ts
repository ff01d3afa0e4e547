import { failureMessage, placesIn } from '../formats/test-output.ts';
import { outcomeLabel, testLabel } from '../guards/test-identity.ts';
import type { TestCase } from '../model/reports.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { AtFault } from '../model/verification.ts';
import { clip } from '../model/words.ts';

const MAX_PLACES = 3;

/** A failed test with its message, and the lines that it names: those in changed files first. */
export function faultOfTest(test: TestCase, { changes, onHead }: Snapshot, url?: string): AtFault {
  const { output = '' } = test;
  const changed = changes.map(({ path }) => path);
  const places = placesIn(output, onHead.paths ?? changed)
    .toSorted((a, b) => Number(changed.includes(b.file)) - Number(changed.includes(a.file)))
    .slice(0, MAX_PLACES);
  return {
    message: clip(outcomeLabel(test), 300),
    url,
    output: failureMessage(output, testLabel(test)) || undefined,
    places: places.length > 0 || !test.file ? places : [{ file: clip(test.file, 500) }],
  };
}
