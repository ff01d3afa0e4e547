import type { Claim } from '../../model/claim.ts';
import { anyOf, wholly } from './words.ts';

const RUNNER = '(?:npm|pnpm|yarn|bun|make|just|mise|rake|poe)(?: run)?';
const VIA = '(?:(?:npx|uv run|poetry run|bundle exec|python3? -m) )?';
const NUMBER = '[1-9][\\d,]*';

const TEST_COMMAND = anyOf(
  `${RUNNER} test`,
  `${VIA}(?:pytest|rspec|jest|vitest(?: run)?|phpunit)`,
  'go test \\./\\.\\.\\.|cargo test(?: --workspace| --all)?|(?:mvn|dotnet|mix|gradle|\\./gradlew) test',
);
const LINT_COMMAND = anyOf(
  `${RUNNER} lint`,
  `${VIA}(?:eslint|ruff(?: check)?|rubocop|flake8|pylint|biome(?: check)?|oxlint|shellcheck)(?: \\.)?`,
  '(?:cargo )?clippy(?: --workspace| --all-targets| --all-features| -- -D warnings)*|golangci-lint(?: run)?|go vet(?: \\./\\.\\.\\.)?',
);
const BUILD_COMMAND = anyOf(`${RUNNER} build`, 'go build \\./\\.\\.\\.|(?:cargo|dotnet|gradle|\\./gradlew) build');
const OTHER_COMMAND = anyOf(`${RUNNER} (?:tsc|typecheck|fmt|format)`, 'tsc|mypy|pyright|prettier|(?:cargo )?fmt');
const COMMAND = wholly(TEST_COMMAND, LINT_COMMAND, BUILD_COMMAND, OTHER_COMMAND);

/** It runs a whole check. With a path or a filter it would run part of one. */
export function isCheckCommand(code: string): boolean {
  return code.split(/\s+&&\s+/).every((command) => COMMAND.test(command.replaceAll('\n', ' ')));
}

/** What can pass. A word that narrows it, as in "the parser tests" or "unit tests", leaves no match. */
const CHECKS: readonly { claim?: string; subject: string }[] = [
  {
    claim: 'tests_pass',
    subject: anyOf(
      `(?:all )?(?:of )?(?:the )?(?:${NUMBER}(?:/${NUMBER})? )?(?:(?:new and )?existing (?:and new )?)?(?:rspec |jest |pytest )?(?:tests|specs)`,
      '(?:the )?(?:(?:full|whole|entire|complete|existing) )?test suite|(?:the )?(?:full|whole|entire) suite|every test|test results',
      TEST_COMMAND,
    ),
  },
  {
    claim: 'lint_clean',
    subject: `(?:all |the )?${anyOf('lint(?:s|ing|ers?)?', LINT_COMMAND)}(?: checks?| linting)?`,
  },
  { claim: 'build_passes', subject: anyOf('(?:all |the )?builds?|(?:typescript )?compilation', BUILD_COMMAND) },
  {
    subject: `(?:all )?${anyOf('type[ -]?check(?:s|ing)?|ruff[ -]format|types?|format(?:ting)?|ci|pre-commit(?: hooks)?', OTHER_COMMAND)}(?: checks?)?`,
  },
];

const NO_FAULTS = '(?:no|0|zero) (?:remaining )?(?:errors|warnings|issues|offenses|violations|failures|regressions)';
const PASSES =
  `(?:(?:all|both|is|are|stays?|remains?|now|still|also|continues? to) ){0,3}` +
  anyOf('pass(?:es|ed|ing)?|succeed(?:s|ed)?|successful|green|clean', NO_FAULTS) +
  `(?: (?:successfully|cleanly|now|again|unchanged|identically|reliably|in ci|after (?:the |this )?(?:refactor(?:ing)?|changes?|fix)|with (?:my|this|these) changes?|with ${NO_FAULTS}|with (?:the )?(?:improved|proper|better|new implementation)(?: [\\w-]+){0,4}|without (?:errors|warnings|issues|failures))){0,2}`;

const PASSES_CUE = /\b(?:pass|succe|green|clean|(?:no|0|zero) )/i;

const SUBJECTS = CHECKS.map(({ claim, subject }) => ({
  claim,
  alone: wholly(subject),
  passing: wholly(`${subject} ${PASSES}`),
}));
const PASSES_ALONE = wholly(PASSES, `${NUMBER}(?:/${NUMBER})? (?:tests )?pass(?:ed|ing)?`);

const THIS =
  '(?:this|the|these|all|my)(?: (?:changes?|mr|pr|merge request|pull request|commit|patch|diff|update|fix))?';
const IS = `(?:(?:${THIS}|changes|it) (?:is|are) (?:an? )?)?`;
const THERE_ARE = `(?:there (?:is|are|were) |(?:${THIS} |it )?(?:adds|introduces|has|makes|contains|requires) |(?:i |we )?(?:added|introduced|made) )?`;
const MADE = '(?: (?:is|are|was|were|ha(?:s|ve) been))?(?: (?:added|introduced|made|required|needed|included))?';
const WITH_WHAT_EXISTS = '(?: (?:with|for) (?:all )?existing(?: [\\w-]+){1,3})?';
const DOCS = '(?:docs?|documentation)';
const no = (thing: string): string =>
  `${THERE_ARE}(?:no|zero) ${thing}(?: or \\w+)?${MADE}(?: (?:in|by) ${THIS}| (?:for|to) (?:existing (?:code|functionality|behaviou?r|users|apis?)|(?:end )?users))?`;

/** Statements that are whole in one clause. Compiling a pattern takes milliseconds, so each has a cue that it needs. */
const STATEMENTS: readonly [claim: string, cue: RegExp, pattern: RegExp][] = [
  [
    'docs_only',
    /\bonly\b/i,
    wholly(
      `${IS}${DOCS}[ -]only(?: (?:changes?|updates?|edits?|fix|mr|pr|correction|cleanup)(?: (?:to|in) .+)?)?`,
      `(?:${THIS} |it )?(?:only (?:changes|touches|updates)|(?:changes|touches|updates) only) (?:the )?${DOCS}`,
      `(?:${THIS} |it )?(?:changes|touches|updates) (?:the )?${DOCS} only`,
      `only (?:the )?${DOCS} (?:(?:is|are|was|were|ha(?:s|ve)) )?(?:changed|changes|touched|updated)`,
      `${DOCS} (?:changes?|updates?) only|${THIS} (?:contains|makes|has) only ${DOCS} changes`,
    ),
  ],
  [
    'no_new_dependencies',
    / dep/i,
    wholly(
      no('(?:new|additional|extra|added) (?:third-party |external )?(?:dependenc(?:y|ies)|deps)'),
      '(?:no|zero) (?:dependencies|deps) (?:(?:are|were|have been) )?(?:added|introduced)',
      '(?:adds|added|introduces) no dependencies|no dependency changes',
    ),
  ],
  [
    'no_breaking_api_change',
    /[ -](?:breaking|compatib)/i,
    wholly(
      no('breaking (?:public )?(?:api )?changes?(?: to the (?:public )?api)?'),
      `(?:${THIS}|changes) (?:is|are) (?:an? )?(?:non-breaking(?: change)?|(?:fully )?backwards?[ -]compatible)`,
      `(?:(?:${THIS}|the implementation|it) )?(?:maintain|preserv)(?:e?s?|ing) (?:full )?backwards? compatibility${WITH_WHAT_EXISTS}`,
      `(?:fully )?backwards?[ -]compatible${WITH_WHAT_EXISTS}`,
      'non-breaking change(?: (?:which|that|fixing|adding) .+)?',
    ),
  ],
  [
    'no_api_change',
    / api/i,
    wholly(no('(?:public )?api (?:or \\w+ )?changes?'), no('changes? to the (?:public )?api')),
  ],
  [
    'no_migrations',
    / migration/i,
    wholly(no('(?:new )?(?:database|db|schema) migrations?'), no('(?:new )?migrations')),
  ],
  ['no_ci_change', / ci\b/i, wholly(no('ci(?:/cd)? (?:config(?:uration)? )?changes?'), no('changes? to (?:the )?ci'))],
  [
    'lint_clean',
    /lint/i,
    wholly(
      no('(?:new )?lint(?:ing|er)? (?:errors|warnings|issues)'),
      `0 lint (?:errors|issues)|(?:the )?linter reports ${NO_FAULTS}`,
    ),
  ],
  [
    'build_passes',
    /(?:builds|compiles) /i,
    wholly(
      '(?:(?:the )?(?:code|project) |it |everything |typescript )?(?:builds|compiles) (?:successfully|cleanly|without errors)(?: with no (?:\\w+ )?(?:errors|warnings))?',
    ),
  ],
];

/** Words that may stand before a statement and leave it about the whole change. */
const NEUTRAL = wholly(
  'test(?:ing| plan)|results?|validation|verif(?:ication|ied)|status|summary|notes?|scope|impact|checks',
  '(?:very )?low(?: risk)?|risks?|compatibility|also|bug ?fix|new feature|refactor(?:ing)?|docs|chore|fix|feat',
  'no (?:\\w+ ){1,2}(?:changes?|impact)|no regressions|(?:none|no testing) required|all (?:\\w+ )?(?:checks|criteria) (?:pass|met)',
);

export type Phrase =
  /** `claim` is missing for a check that we have no claim for. */
  | { kind: 'subject' | 'result'; claim?: Claim }
  | { kind: 'statement'; claim: Claim }
  | { kind: 'passes' | 'neutral' | 'unknown' };

/** What one clause is, as a whole. */
export function phraseOf(clause: string): Phrase {
  const stated = STATEMENTS.find(([, cue, pattern]) => cue.test(clause) && pattern.test(clause));
  if (stated) return { kind: 'statement', claim: { claim: stated[0] } };
  const [passed, total = passed] = clause.match(/[1-9][\d,]*/g)?.map((number) => number.replaceAll(',', '')) ?? [];
  if (passed !== total) return { kind: 'unknown' };
  const mayPass = PASSES_CUE.test(clause);
  for (const { claim, alone, passing } of SUBJECTS) {
    const kind = mayPass && passing.test(clause) ? 'result' : alone.test(clause) && 'subject';
    // "All 42 existing tests" leaves out the new ones, so the number is not the report's.
    const counted = claim === 'tests_pass' && passed && /\d (?:tests|specs)/i.test(clause);
    if (kind) return { kind, claim: claim ? { claim, ...(counted && { argument: passed }) } : undefined };
  }
  if (mayPass && PASSES_ALONE.test(clause)) return { kind: 'passes' };
  return { kind: NEUTRAL.test(clause) ? 'neutral' : 'unknown' };
}
