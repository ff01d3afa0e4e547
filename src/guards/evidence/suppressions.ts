import type { DiffLine, FileChange } from '../../model/change.ts';
import { matchUp } from '../../model/match-up.ts';
import { isTestPath } from '../../policy/path-rules.ts';
import type { DiffFacts } from '../diff-facts.ts';
import { languageOf } from '../source/language.ts';
import { MAX_SOURCE_LENGTH, Source } from '../source/source.ts';
import { within } from '../source/spans.ts';
import { readTestFile } from '../tests-weakened/test-file.ts';

export interface Suppression {
  directive: string;
  file: string;
  line: number;
}

const IN_COMMENT =
  /(?:\/\/|\/\*|#|<!--)[ *]{0,4}((?:eslint|oxlint|stylelint|tslint)[-:]disable(?:-next-line|-line)?|biome-ignore|deno-lint-ignore|@ts-(?:ignore|nocheck|expect-error)|(?:istanbul|[cv]8|node:coverage) (?:ignore|disable)|(?:ruff: ?|flake8: ?)?noqa|(?:type|pyright|ty): ?ignore|mypy: ?(?:ignore-errors|disable)|pylint: ?(?:disable|skip-file)|pragma:? ?no ?(?:cover|branch)|#?nosec|nosemgrep|nolint|lint:(?:file-)?ignore|(?:rubocop|standard): ?(?:disable|todo)|:nocov:|nosonar|nopmd|checkstyle: ?off|gitleaks:allow|pragma: allowlist|trivy:ignore|checkov:skip|shellcheck disable|phpcs:(?:ignore|disable)|@phpstan-ignore|lcov_excl_(?:line|start))/gi;
const IN_CODE = /(@Suppress(?:FB)?(?:Warnings)?(?=\()|#!?\[(?:allow|expect|coverage)(?=\()|#pragma warning disable)/g;

const GENERATED_PATH =
  /(?:^|\/)(?:vendor|node_modules|third_party|dist|_{0,2}generated_{0,2})\/|[._](?:pb|pb2|pb2_grpc|gen|generated|min)\.\w+$/;
const GENERATED_HEADER = /@generated|do not edit|auto-?generated/i;

/** Comments and annotations that silence a linter, a type checker, coverage or a scanner, beyond those removed. */
export function newSuppressions({ changes, categoryOf }: Pick<DiffFacts, 'changes' | 'categoryOf'>): Suppression[] {
  const counts = (change: FileChange): boolean =>
    !isTestPath(change.path) && !['tests', 'docs'].includes(categoryOf(change.path)) && !isGenerated(change);
  const code = changes.filter(counts);
  const added = code.flatMap(({ path, added, after }) => suppressionsIn(path, added, after));
  if (added.length === 0) return [];
  const removed = code.flatMap(({ oldPath, removed, before }) => suppressionsIn(oldPath, removed, before));
  return matchUp(
    removed,
    added,
    ({ file, directive }) => `${file}\0${directive}`,
    ({ directive }) => directive,
  ).gained;
}

/** The header is taken from the base, so that adding one excuses nothing. */
function isGenerated({ path, before, after }: FileChange): boolean {
  return GENERATED_PATH.test(path) || GENERATED_HEADER.test((before ?? after ?? '').slice(0, 600));
}

function suppressionsIn(file: string, lines: DiffLine[], text: string | undefined): Suppression[] {
  const candidates = lines.flatMap(({ line, text }) =>
    [...text.matchAll(IN_COMMENT), ...text.matchAll(IN_CODE)].map(([, directive = '']) => ({ directive, file, line })),
  );
  const language = languageOf(file);
  if (candidates.length === 0 || !language || text === undefined || text.length > MAX_SOURCE_LENGTH) return candidates;

  // One inside a string is only being talked about.
  const source = new Source(text, language);
  const tests = language === 'rust' ? (readTestFile(file, file, source, false)?.testCode ?? []) : [];
  const real = [
    ...[...text.matchAll(IN_COMMENT)].filter(({ index }) => within(source.comments, index)),
    ...source.code.matchAll(IN_CODE),
  ];
  const realLines = new Set(
    real.filter(({ index }) => !within(tests, index)).map(({ index }) => source.lineNumber(index)),
  );
  return candidates.filter(({ line }) => realLines.has(line));
}
