import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readVerdictLines } from '../../src/core/formats/verdict-log.ts';
import { ROOT } from '../kit/cli.ts';
import { schemaFaults } from '../kit/schemas.ts';

it("accepts the line that Verdict Gate's own verifiers print", () => {
  const text = readFileSync(join(ROOT, '../shared/background/verdict-gate.txt'), 'utf8');
  const published = JSON.parse(/^VERDICT (.*)$/m.exec(text)![1]!);
  expect(schemaFaults('verdict-v1', published)).toEqual([]);
  expect(readVerdictLines(text)).toEqual({ verdicts: [published], malformed: 0, truncated: false });
});
