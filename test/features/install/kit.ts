import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type InitOptions, init } from '../../../src/features/install/init.ts';
import { tempDir } from '../../kit/repo.ts';
import type { Who, World } from '../../kit/scenario.ts';

export const NO_GITLAB = { GITLAB_TOKEN: '', PERMIT_TOKEN: '' };

export const PYTHON_CI = `# Runs on every merge request.
workflow:
  rules:
    - if: $CI_MERGE_REQUEST_IID
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

stages: [check, ship]

pytest:
  stage: check
  script: pytest --junitxml=junit.xml --cov --cov-report=xml   # all of them
  artifacts:
    when: always
    reports: { junit: junit.xml, coverage_report: { coverage_format: cobertura, path: coverage.xml } }
`;

export const PYTHON_PROJECT = {
  'README.md': '# Shop\n',
  '.gitlab-ci.yml': PYTHON_CI,
  'pyproject.toml': '[project]\nname = "shop"\n',
  'shop/cart.py': 'def total(items):\n    return sum(items)\n',
  'shop/login.py': '',
  'shop/migrations/0001_initial.py': '',
  'tests/test_cart.py': '',
};

/** A maintainer's clone of the stand-in's project. */
export async function cloneOf(world: World, who: Who = 'maintainer') {
  const dir = tempDir();
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgSign=false'];
  const git = async (...args: string[]) =>
    (await promisify(execFile)('git', [...identity, ...args], { cwd: dir })).stdout.trim();
  await git('clone', '--quiet', '--template=', world.remote(who), '.');
  return {
    dir,
    git,
    read: (path: string) => readFileSync(join(dir, path), 'utf8'),
    init: (options: InitOptions = {}) =>
      init({ repo: dir, env: world.env(who), confirm: async () => true, ...options }),
    async push() {
      await git('add', '--all');
      await git('commit', '--quiet', '--message', 'Set up Permit Gate');
      await git('push', '--quiet', 'origin', 'HEAD');
    },
  };
}
