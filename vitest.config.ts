import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// These need more than Node, git and the checkout, so each has an npm script of its own.
const separate = ['corpus', 'pipelines', 'browser', 'package'];

const shared = { testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ['test/kit/setup.ts'] };

// The reports are the evidence for `tests_pass`. One job runs Vitest several times, so each run has its own file.
const reports = process.env.GITLAB_CI && { reporters: ['default', 'junit'], outputFile: `junit/${process.pid}.xml` };

export default defineConfig({
  test: {
    ...reports,
    // The default leaves a core free, and these tests spend much of their time waiting for git.
    maxWorkers: availableParallelism(),
    globalSetup: ['test/kit/temp-root.ts'],
    projects: [
      {
        test: {
          ...shared,
          name: 'core',
          isolate: false,
          include: ['test/**/*.test.ts'],
          exclude: separate.map((name) => `test/${name}/**`),
        },
      },
      ...separate.map((name) => ({ test: { ...shared, name, include: [`test/${name}/**/*.test.ts`] } })),
    ],
  },
});
