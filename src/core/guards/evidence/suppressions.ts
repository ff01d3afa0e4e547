import type { DiffLine, FileChange } from '../../model/change.ts';
import { matchUp } from '../../model/match-up.ts';
import type { Outline } from '../../model/outline.ts';
import { isTestPath } from '../../policy/path-rules.ts';
import { lineAmong, lineStarts, within } from '../../syntax/spans.ts';
import type { DiffFacts } from '../diff-facts.ts';
import { isInInlineTest } from '../tests-weakened/test-file.ts';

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
  const added = code.flatMap(({ path, added, after, syntax }) => suppressionsIn(path, added, after, syntax?.after));
  if (added.length === 0) return [];
  const removed = code.flatMap(({ oldPath, removed, before, syntax }) =>
    suppressionsIn(oldPath, removed, before, syntax?.before),
  );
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

function suppressionsIn(file: string, lines: DiffLine[], text?: string, outline?: Outline): Suppression[] {
  const candidates = lines.flatMap(({ line, text }) =>
    [...text.matchAll(IN_COMMENT), ...text.matchAll(IN_CODE)].map(([, directive = '']) => ({ directive, file, line })),
  );
  if (candidates.length === 0 || text === undefined || !outline || outline.errorLine !== undefined) return candidates;

  // One inside a string is only being talked about.
  const { comments, strings } = outline.excerpt(candidates.map(({ line }) => line));
  const real = [
    ...[...text.matchAll(IN_COMMENT)].filter(({ index }) => within(comments, index)),
    ...[...text.matchAll(IN_CODE)].filter(({ index }) => !within(comments, index) && !within(strings, index)),
  ];
  const starts = lineStarts(text);
  const realLines = new Set(real.map(({ index }) => lineAmong(starts, index)));
  return candidates.filter(({ line }) => realLines.has(line) && !isInInlineTest(outline, line));
}
