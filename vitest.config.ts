import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

// These need more than Node, git and the checkout, so each has an npm script of its own.
const separate = ['corpus', 'pipelines', 'browser', 'postgres', 'package', 'glab'];

const shared = { isolate: false, testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ['test/kit/setup.ts'] };

// Extra certificates triple the start-up of every Node process, and only a download needs them.
const offline = (name: string) => (['core', 'browser', 'postgres'].includes(name) ? { NODE_EXTRA_CA_CERTS: '' } : {});

// The reports are the evidence for `tests_pass`. One job runs Vitest several times, so each run has its own file.
const reports = process.env.GITLAB_CI && { reporters: ['default', 'junit'], outputFile: `junit/${process.pid}.xml` };

/** These take longest, and one that started last would run alone. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number =>
      Number(/\/test\/(features\/executor|steps|features\/after-merge)\//.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}

export default defineConfig({
  test: {
    ...reports,
    // The default leaves a core free, and these tests spend much of their time waiting for git.
    maxWorkers: availableParallelism(),
    sequence: { sequencer: SlowFirst },
    coverage: { include: ['{src,steps}/**/*.{ts,tsx}'], reporter: ['text-summary', 'html', 'cobertura'] },
    globalSetup: ['test/kit/temp-root.ts'],
    projects: [
      {
        test: {
          ...shared,
          name: 'core',
          env: offline('core'),
          include: ['test/**/*.test.ts'],
          exclude: separate.map((name) => `test/${name}/**`),
        },
      },
      ...separate.map((name) => ({
        test: { ...shared, name, env: offline(name), include: [`test/${name}/**/*.test.ts`] },
      })),
    ],
  },
});
