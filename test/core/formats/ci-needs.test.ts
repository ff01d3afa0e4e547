import { expect, it } from 'vitest';
import { ciNeedsOf } from '../../../src/core/formats/ci-needs.ts';

const SHOP = { path: 'acme/web/shop', branch: 'main' };
const ofJob = (yaml: string, name = 'ship', when = 'on_success') =>
  ciNeedsOf({ errors: [], merged_yaml: `---\n${yaml}`, jobs: [{ name, when }] }, SHOP);
const starts = (project: string, branch?: string) => [{ project, trigger: { job: 'ship', branch } }];

it.each<[string, object[]]>([
  ['ship: { trigger: acme/ops }', starts('acme/ops')],
  ['ship: { trigger: { project: acme/ops, branch: $CI_COMMIT_REF_NAME } }', starts('acme/ops', 'main')],
  ['variables: { TO: { value: $CI_PROJECT_ROOT_NAMESPACE/ops } }\nship: { trigger: $TO }', starts('acme/ops')],
  ['variables: { TO: a/b }\nship: { variables: { TO: c/d }, trigger: $TO }', starts('c/d')],
  ['ship: { trigger: { include: [{ project: acme/ci, file: a.yml }, { local: b.yml }] } }', [{ project: 'acme/ci' }]],
  ['ship: { trigger: { include: child.yml } }', []],
  ['ship: { script: x }\nrelease: { trigger: acme/ops }', []],
])('reads what a job needs: %s', (yaml, needs) => {
  expect(ofJob(yaml)).toEqual({ needs, unread: [] });
});

it('knows a job of a matrix, leaves out a manual one, and names one that it cannot read', () => {
  expect(ofJob('ship: { trigger: acme/ops }', 'ship: [eu]').needs).toEqual(starts('acme/ops'));
  expect(ofJob('ship: { trigger: acme/ops }', 'ship', 'manual').needs).toEqual([]);
  expect(ofJob('ship: { trigger: $TARGET }')).toEqual({ needs: [], unread: ['ship'] });
});

it('lists each other project that is included, once', () => {
  const includes = [
    ...['acme/ci', 'acme/ci', 'acme/web/shop'].map((project) => ({
      type: 'file',
      location: 'a.yml',
      extra: { project },
    })),
    { type: 'component', location: 'gitlab.example.com/acme/parts/lint/ruff@1.0', extra: {} },
    { type: 'template', location: 'Jobs/SAST.gitlab-ci.yml', extra: {} },
  ];
  const { needs } = ciNeedsOf({ errors: [], includes }, { ...SHOP, ciPath: 'main.yml@acme/central:v2' });
  expect(needs.map(({ project }) => project)).toEqual(['acme/central', 'acme/ci', 'acme/parts/lint']);
});

it.each([
  ['Project `acme/ci` not found or access denied! Make sure any includes are correctly defined.', true],
  ["Component 'a/b/c@1' - project is `Internal`, it cannot be accessed by an External User", true],
  ["Component 'a/b/c@1' - project does not exist or you don't have sufficient permissions", true],
  ['jobs config should contain at least one visible job', false],
  ['Please provide content of .gitlab-ci.yml', false],
])('tells a lack of access from a fault that anyone would meet: %s', (error, isDenied) => {
  expect(ciNeedsOf({ errors: [error] }, SHOP).denied !== undefined).toBe(isDenied);
});
