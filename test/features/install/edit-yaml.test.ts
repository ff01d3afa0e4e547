import { describe, expect, it } from 'vitest';
import { appendInYaml, setInYaml } from '../../../src/features/install/formats/edit-yaml.ts';

const JOB = "test:   # odd spacing stays\n    script: [ 'a',  b ]\n    rules: !reference [.r, rules]\n";

describe('adding to a list', () => {
  it.each([
    ['an empty file', '', 'include:\n  - local: v.yml\n'],
    ['only comments', '# Soon\n', '# Soon\n\ninclude:\n  - local: v.yml\n'],
    ['no such key', JOB, `${JOB}\ninclude:\n  - local: v.yml\n`],
    ['no final line feed', 'a: 1', 'a: 1\n\ninclude:\n  - local: v.yml\n'],
    ['an end marker', 'a: 1\n...\n', 'a: 1\n\ninclude:\n  - local: v.yml\n...\n'],
    [
      'a list with comments',
      `# Top\ninclude:\n  # Why\n  - a.yml # here\n\n# Jobs\n${JOB}`,
      `# Top\ninclude:\n  # Why\n  - a.yml # here\n  - local: v.yml\n\n# Jobs\n${JOB}`,
    ],
    ['a list that is not indented', `include:\n- a.yml\n${JOB}`, `include:\n- a.yml\n- local: v.yml\n${JOB}`],
    ['four spaces', 'include:\n    - a.yml\n', 'include:\n    - a.yml\n    - local: v.yml\n'],
    ['one string', `include: 'a.yml' # why\n${JOB}`, `include:\n  - 'a.yml' # why\n  - local: v.yml\n${JOB}`],
    ['one map', 'include:\n  template: T.yml\n', 'include:\n  - template: T.yml\n  - local: v.yml\n'],
    ['brackets', 'include: [a.yml]\nb: 1\n', 'include: [a.yml, {local: v.yml}]\nb: 1\n'],
    ['empty brackets', 'include: []\n', 'include:\n  - local: v.yml\n'],
    ['an alias', '.a: &a a.yml\ninclude:\n  - *a\n', '.a: &a a.yml\ninclude:\n  - *a\n  - local: v.yml\n'],
    ['nothing under the key', 'include:\n  # - a.yml\nb: 1\n', 'include:\n  - local: v.yml\n  # - a.yml\nb: 1\n'],
    [
      'a header',
      'spec:\n  include: []\n---\nb: 1\n',
      'spec:\n  include: []\n---\nb: 1\n\ninclude:\n  - local: v.yml\n',
    ],
    [
      'Windows',
      '\uFEFFinclude:\r\n  - a.yml\r\nb: 1\r\n',
      '\uFEFFinclude:\r\n  - a.yml\r\n  - local: v.yml\r\nb: 1\r\n',
    ],
    ['JSON', '{"b": 1}', `${JSON.stringify({ b: 1, include: [{ local: 'v.yml' }] }, null, 2)}\n`],
  ])('%s', (_name, before, after) => {
    expect(appendInYaml(before, ['include'], { local: 'v.yml' })).toBe(after);
  });

  it.each([
    ['trust:\n', 'trust:\n  keys:\n    - k\n'],
    ['trust: # who\n', 'trust:\n  # who\n  keys:\n    - k\n'],
    ['trust:\n  keys:\n  other: 1\n', 'trust:\n  keys:\n    - k\n  other: 1\n'],
    ['trust:\n  other: 1 # one\n\n# Next\nb: 1\n', 'trust:\n  other: 1 # one\n  keys:\n    - k\n\n# Next\nb: 1\n'],
  ])('under %j', (before, after) => {
    expect(appendInYaml(before, ['trust', 'keys'], 'k')).toBe(after);
  });
});

it('sets a value and keeps its neighbours', () => {
  expect(setInYaml('executor:\n  tags: [a] # ours\n', ['executor', 'project'], 'g/p')).toBe(
    'executor:\n  tags: [a] # ours\n  project: g/p\n',
  );
});
