import { defineConfig } from 'vitest/config';

// These need more than Node, git and the checkout, so each has an npm script of its own.
const separate = ['corpus', 'pipelines', 'browser', 'package'];

const shared = { testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ['test/kit/setup.ts'] };

export default defineConfig({
  test: {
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
