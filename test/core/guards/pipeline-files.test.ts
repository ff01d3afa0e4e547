import { describe, expect, it } from 'vitest';
import { tracePipelines } from '../../../src/core/guards/evidence/pipeline/trace.ts';
import { evidenceChanged } from '../../../src/core/guards/evidence-changed.ts';
import { factsOf, replacing } from './facts.ts';

const traced = (files) =>
  tracePipelines(new Map(Object.entries<string>(files).map(([path, text]) => [path, { id: path, text }]))).uses;
const ci = (text) => ({ '.gitlab-ci.yml': text });
const running = (...script) => ci(JSON.stringify({ test: { script } }));
const scripts = (all) => JSON.stringify({ version: '1.0.0', scripts: all }, null, 2);

describe('the files that a pipeline uses', () => {
  it.each<[string, any, string, string]>([
    ['an include', ci('include:\n  - local: /e2e/pipeline.yml'), 'e2e/pipeline.yml', 'e2e/data.yml'],
    ['a glob', ci('include: jobs/*.yml'), 'jobs/new.yml', 'jobs/deep/a.yml jobs/a.js'],
    ['a deep glob', ci('include: jobs/**.yml'), 'jobs/a.yml jobs/deep/a.yml', 'a.yml'],
    [
      'includes in includes, in a circle',
      { ...ci('include: a.yml'), 'a.yml': 'include: [b.yml]', 'b.yml': 'include: a.yml\nj: {script: ./go.sh}' },
      'a.yml b.yml go.sh',
      'c.yml',
    ],
    [
      'a child pipeline',
      {
        ...ci('j:\n  trigger:\n    include:\n      - local: api/child.yml'),
        'api/child.yml': 'j: {script: sh api/t.sh}',
      },
      'api/child.yml api/t.sh',
      'api/a.yml',
    ],
    ['a file of another project', ci('include: {project: a/b, file: x.yml}'), '', 'x.yml'],
    ['its own component', ci('include: {component: $CI_SERVER_FQDN/$CI_PROJECT_PATH/t@1}'), 'templates/t.yml', 't.yml'],
    [
      'extends',
      ci('.in: {before_script: [cd $DIR]}\nj: {extends: .in, variables: {DIR: api}, script: ./go.sh}'),
      'api/go.sh',
      'web/go.sh',
    ],
    [
      '!reference',
      ci('.in: {a: [cd api]}\nj:\n  script:\n    - !reference [.in, a]\n    - ./go.sh'),
      'api/go.sh',
      'go.sh',
    ],
    [
      'a matrix',
      ci('j:\n  parallel: {matrix: [{S: [a, b]}]}\n  script: make -C "services/$S" test'),
      'services/a/Makefile services/b/Makefile',
      'services/c/Makefile Makefile',
    ],
    ['an unknown variable', running('bash ops/$SUITE.sh', '$TOOL'), 'ops/a.sh', 'ops/a.txt a.sh'],
    [
      'a subshell',
      running('(cd a && ./x.sh)', 'cd b; cd ..', '$CI_PROJECT_DIR/y.sh; ./z.sh'),
      'a/x.sh y.sh z.sh',
      'a/z.sh',
    ],
    [
      'interpreters and wrappers',
      running(
        'CI=1 uv run python -u scripts/run_tests.py src/a.py',
        'node scripts/check-coverage.js',
        'timeout 5 sh -e test/ci.sh',
        'python -m tools.gate',
      ),
      'scripts/run_tests.py scripts/check-coverage.js test/ci.sh tools/gate.py',
      'src/a.py',
    ],
    [
      'tests and product files',
      running(
        'pytest tests/test_a.py',
        'node test/a.test.js',
        'node src/server.js &',
        'python app.py',
        'eslint tools/a.js',
        'shellcheck a.sh # ./b.sh',
        'echo "./c.sh"',
        'node --test tools/b.js',
      ),
      '',
      'tests/test_a.py test/a.test.js src/server.js app.py tools/a.js a.sh b.sh c.sh tools/b.js',
    ],
    ['settings', running('jest --config=test/unit.json'), 'test/unit.json', 'test/a.json'],
    [
      'scripts in scripts',
      {
        ...running('ops/a.sh'),
        'ops/a.sh': 'HERE="$(cd "$(dirname "$0")" && pwd)"\n. "$HERE/env.sh"\nn=$(node $GATE)\nops/a.sh',
        'ops/env.sh': 'GATE=tools/gate.js',
        'tools/gate.js': "import './limits.js';\nimport '../src/cart.js';\nexecSync('sh ops/b.sh');",
      },
      'ops/env.sh tools/gate.js tools/limits.js ops/b.sh',
      'src/cart.js env.sh',
    ],
    [
      'make targets',
      {
        ...running('cd api && make -j 4 all'),
        'api/Makefile':
          'include ../base.mk\nPY = python3\nall: gate\n\t$(MAKE) -C sub\ngate:\n\t@$(PY) gate.py\nserve:\n\t./serve.sh',
      },
      'api/Makefile base.mk api/gate.py api/sub/Makefile',
      'api/serve.sh Makefile',
    ],
    [
      'package scripts',
      {
        ...running('npm --prefix web run all'),
        'web/package.json': scripts({ all: 'run-s q:*', 'q:a': 'node a.js', preall: './b.sh', dev: './dev.sh' }),
      },
      'web/package.json web/a.js web/b.sh',
      'web/dev.sh package.json',
    ],
    [
      'a GitHub workflow',
      {
        '.github/workflows/a.yml':
          'jobs:\n  a:\n    defaults: {run: {working-directory: api}}\n    steps: [{run: ./go.sh}, {uses: ./act}]',
        'act/action.yml': 'runs: {steps: [{run: $GITHUB_ACTION_PATH/x.sh}]}',
      },
      'api/go.sh act/action.yml act/x.sh',
      'go.sh',
    ],
  ])('%s', (_, files, used, unused) => {
    const uses = traced(files);
    const words = (text) => text.match(/\S+/g) ?? [];
    expect(words(`${used} ${unused}`).filter((path) => uses.of(path))).toEqual(words(used));
    expect(uses.gap).toBeUndefined();
  });

  it.each(['a: [', `a: ${'['.repeat(5000)}${']'.repeat(5000)}`])('says when a CI file cannot be read (%#)', (text) => {
    const { gap } = traced(ci(text));
    const reasons = (path) =>
      evidenceChanged({ ...factsOf({ [path]: ['a', 'b'] }), pipelineFiles: { uses: new Map(), gap } });
    expect(reasons('src/a.js')).toMatchObject([{ reason: expect.stringContaining('.gitlab-ci.yml cannot be read') }]);
    expect(reasons('README.md')).toEqual([]);
  });

  it('ends on variables and references that hold themselves', () => {
    const text =
      'variables: {A: $A$A}\n.a: {s: [!reference [.a, s], !reference [.a, s]]}\nj: {extends: j, script: [./$A.sh, !reference [.a, s]]}';
    expect(traced(ci(text)).of('a.sh')).toBeDefined();
  });
});

describe('a change to a shared file', () => {
  const MAKEFILE = 'MIN = 90\nPORT = 80\nall: gate\ngate:\n\tcov --min $(MIN)\nserve:\n\trun $(PORT)\n';
  const PACKAGE = scripts({ gate: 'npm run min', min: 'cov 90', serve: 'run 80' });
  const uses = traced({ ...running('make', 'yarn gate'), Makefile: MAKEFILE, 'package.json': PACKAGE });

  it.each<[string, any, number]>([
    ['Makefile', replacing(MAKEFILE, '90', '0'), 1],
    ['Makefile', replacing(MAKEFILE, '\tcov', '\t-cov'), 1],
    ['Makefile', replacing(MAKEFILE, 'all: gate', 'all:'), 1],
    ['Makefile', replacing(MAKEFILE, 'all:', 'first:\nall:'), 1],
    ['Makefile', replacing(MAKEFILE, 'serve:', '.IGNORE:\nserve:'), 1],
    ['Makefile', replacing(MAKEFILE, '80', '81'), 0],
    ['Makefile', replacing(MAKEFILE, 'run', 'start'), 0],
    ['package.json', replacing(PACKAGE, '90', '0'), 1],
    ['package.json', replacing(PACKAGE, '80', '81'), 0],
    ['package.json', replacing(PACKAGE, '1.0.0', '1.0.1'), 0],
  ])('counts only where the pipeline runs it: %s (%#)', (path, edit, findings) => {
    const pipelineFiles = { uses: new Map([[path, uses.of(path)]]) };
    expect(evidenceChanged({ ...factsOf({ [path]: edit }), pipelineFiles })).toHaveLength(findings);
  });

  it.each(['jest', 'scripts'])('is judged when %s nests 5,000 deep', (key) => {
    const deep = (leaf, version) =>
      `{"version":${version},"${key}":${'{"test":'.repeat(5000)}${leaf}${'}'.repeat(5001)}`;
    expect(evidenceChanged(factsOf({ 'package.json': [deep(1, 1), deep(2, 1)] }))).toHaveLength(1);
    expect(evidenceChanged(factsOf({ 'package.json': [deep(1, 1), deep(1, 2)] }))).toEqual([]);
  });
});
