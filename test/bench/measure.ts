import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '../kit/repo.ts';

/** One line of `npm run bench`. A `*.bench.ts` file default-exports an async function that returns a list of them. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
  /** The raw measurements behind a ratio. */
  detail?: string;
}

// Extra certificates more than double Node's start-up, which would flatter every ratio against it.
export const benchEnv = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export interface NodeOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Exit codes that mean the work was done. */
  codes?: number[];
}

export function runNode(args: string[], { cwd, env, codes = [0] }: NodeOptions = {}) {
  const options = { cwd, env: { ...benchEnv, ...env }, encoding: 'utf8', maxBuffer: 1 << 30 } as const;
  const result = spawnSync(process.execPath, args, options);
  if (!codes.includes(result.status!))
    throw new Error(`node ${args.join(' ')}: exit ${result.status}\n${result.stderr}`);
  return result;
}

/** The median milliseconds of each task. They take turns after a warm-up, so that noise falls on all alike. */
export async function medians(tasks: (() => unknown)[], rounds = 9, { warmUp = true } = {}) {
  const times = tasks.map(() => [] as number[]);
  for (let round = warmUp ? -1 : 0; round < rounds; round++) {
    for (const [index, task] of tasks.entries()) {
      const started = performance.now();
      await task();
      if (round >= 0) times[index]!.push(performance.now() - started);
    }
  }
  return times.map((list) => list.sort((a, b) => a - b)[list.length >> 1]!);
}

export function ratio(name: string, ms: number, referenceMs: number, target: Partial<Figure>): Figure {
  const detail = `${ms.toFixed(0)} ms against ${referenceMs.toFixed(0)} ms`;
  return { name, value: ms / referenceMs, unit: 'x', detail, ...target };
}

export function peakMegabytes(args: string[], options?: NodeOptions) {
  const probe = "data:text/javascript,process.on('exit',()=>console.error('maxRSS',process.resourceUsage().maxRSS))";
  return Number(/maxRSS (\d+)/.exec(runNode(['--import', probe, ...args], options).stderr)![1]) / 1024;
}

/** Installs a tool to compare with, or data to measure on, outside the project. Returns its `node_modules`. */
export function installPeers(...specs: string[]) {
  const dir = tempDir({ 'package.json': '{}' });
  spawnSync('npm', ['install', '--ignore-scripts', '--no-audit', ...specs], { cwd: dir, stdio: 'ignore' });
  if (!existsSync(join(dir, 'node_modules'))) throw new Error(`Could not install ${specs.join(', ')}`);
  return join(dir, 'node_modules');
}
