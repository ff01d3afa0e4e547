import { afterAll, beforeAll } from 'vitest';
import { type FlowOptions, IMAGE, runFlow } from '../flow-runner/index.ts';
import { type ExecutorWorld, startExecutorWorld } from '../kit/executor.ts';
import type { MrHandle } from '../kit/scenario.ts';

/** One world for a file's tests. It has no branch `permit/executor`, so its sessions take the steps from the image. */
export function useWorld() {
  const world = {} as ExecutorWorld;
  beforeAll(async () => void Object.assign(world, await startExecutorWorld({ quickFetch: true })));
  afterAll(() => world.close());
  return {
    world,
    start: (options: FlowOptions) => runFlow(world, { image: IMAGE, ...options }),
    inbox: (type: string, mr: MrHandle) => world.branches().filter((name) => name.includes(`inbox/${type}-${mr.iid}-`)),
  };
}

export const notesOf = (mr: MrHandle) => mr.notes('flow').map(({ body }) => body);
export const lastNote = (mr: MrHandle) => notesOf(mr).at(-1)!;
