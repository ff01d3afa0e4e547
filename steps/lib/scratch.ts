import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FlowSession } from './session.ts';

/** What a step leaves for a later one in the same job. None of it outlives the gate. */
export interface Scratch {
  /** The step that started last, and why it failed if it could tell. */
  step?: string;
  error?: string;
  /** The gate's lines. */
  gate?: string;
  /** Set once an approval is in the inbox. */
  approved?: { approver: string; head: string; observing: boolean };
}

export function readScratch(session: FlowSession): Scratch {
  return existsSync(fileOf(session)) ? JSON.parse(readFileSync(fileOf(session), 'utf8')) : {};
}

export function leave(session: FlowSession, more: Scratch): void {
  writeFileSync(fileOf(session), JSON.stringify({ ...readScratch(session), ...more }));
}

function fileOf({ dir }: FlowSession): string {
  return join(dir, 'scratch.json');
}
