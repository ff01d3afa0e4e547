import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Vitest ends its workers without an exit event, so the run removes their directories for them. */
export default function setup() {
  const root = mkdtempSync(join(tmpdir(), 'permit-run-'));
  process.env.TEST_TEMP_ROOT = root;
  return () => rmSync(root, { recursive: true, force: true });
}
