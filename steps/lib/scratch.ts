import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PermitError } from '../../src/core/model/errors.ts';
import type { RepairTask } from './repair/task.ts';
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
  /** What is to be repaired, and how the model is told. */
  repair?: { task: RepairTask; brief: string };
}

export function readScratch(session: FlowSession): Scratch {
  return existsSync(fileOf(session)) ? JSON.parse(readFileSync(fileOf(session), 'utf8')) : {};
}

export function repairOf(session: FlowSession): NonNullable<Scratch['repair']> {
  const { repair } = readScratch(session);
  if (!repair) throw new PermitError('USAGE', 'The diagnose step left no task in this job. Mention the flow again.');
  return repair;
}

export function leave(session: FlowSession, more: Scratch): void {
  writeFileSync(fileOf(session), JSON.stringify({ ...readScratch(session), ...more }));
}

function fileOf({ dir }: FlowSession): string {
  return join(dir, 'scratch.json');
}
