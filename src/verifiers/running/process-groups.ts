import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Time for a test runner to close its browsers and containers between SIGTERM and SIGKILL. */
const GRACE_MS = 1000;
const POLL_MS = 20;

interface Process {
  id: number;
  parent: number;
  group: number;
  hasEnded: boolean;
  /** In clock ticks since the machine started. */
  startedAt: number;
}

/** Stops a process group. On Linux, also the groups of its children, which process managers and browsers make. */
export async function stopWithChildren(leader: number | undefined): Promise<void> {
  if (leader === undefined) return;
  await stopGroups(groupsUnder(leader, listProcesses()));
}

/** On Linux, stops the daemons and orphans of a command, which are known by a `NAME=value` that they inherited from it. */
export async function stopMarked(mark: string): Promise<void> {
  const processes = listProcesses();
  const since = processes.find(({ id }) => id === process.pid)?.startedAt ?? Infinity;
  const marked = processes.filter(({ id, startedAt }) => startedAt >= since && hasVariable(id, mark));
  await stopGroups([...new Set(marked.flatMap(({ group }) => groupsUnder(group, processes)))]);
}

function hasVariable(id: number, variable: string): boolean {
  try {
    return readFileSync(`/proc/${id}/environ`).includes(`${variable}\0`);
  } catch {
    // It ended meanwhile, or is another user's.
    return false;
  }
}

async function stopGroups(groups: readonly number[]): Promise<void> {
  for (const group of groups) signalGroup(group, 'SIGTERM');
  for (let waited = 0; waited < GRACE_MS && groups.some(isRunning); waited += POLL_MS) await sleep(POLL_MS);
  for (const group of groups) signalGroup(group, 'SIGKILL');
}

/** False when no process is left in the group. */
export function signalGroup(leader: number | undefined, signal: NodeJS.Signals | 0): boolean {
  try {
    return leader !== undefined && process.kill(-leader, signal);
  } catch {
    return false;
  }
}

/** The leader has a session of its own, so no child can have joined a group of anyone else. */
function groupsUnder(leader: number, processes: readonly Process[]): number[] {
  const family = new Set(processes.filter(({ group }) => group === leader));
  for (const { id } of family) for (const child of processes) if (child.parent === id) family.add(child);
  return [...new Set([leader, ...[...family].map(({ group }) => group)])];
}

/** In a container, nobody may collect an orphan that has ended, and a signal would still find it. */
function isRunning(leader: number): boolean {
  if (!signalGroup(leader, 0)) return false;
  return process.platform !== 'linux' || listProcesses().some(({ group, hasEnded }) => group === leader && !hasEnded);
}

function listProcesses(): Process[] {
  const ids = process.platform === 'linux' ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];
  return ids.flatMap((id) => {
    try {
      const [state, parent, group, ...rest] = readFileSync(`/proc/${id}/stat`, 'latin1')
        .replace(/^.*\) /s, '')
        .split(' ');
      return {
        id: Number(id),
        parent: Number(parent),
        group: Number(group),
        hasEnded: state === 'Z',
        startedAt: Number(rest[16]),
      };
    } catch {
      // It ended meanwhile.
      return [];
    }
  });
}
