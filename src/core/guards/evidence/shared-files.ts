import type { DiffLine } from '../../model/change.ts';
import { fileNameOf } from '../paths.ts';

/** Picks the lines that configure tests, lint, coverage or scanners from a file that holds other things too. */
export type Picker = (lines: DiffLine[]) => DiffLine[];

const matching =
  (pattern: RegExp): Picker =>
  (lines) =>
    lines.filter(({ text }) => pattern.test(text));

/** From each line that matches `opens` to the next that matches `closes`. */
const sections =
  (opens: RegExp, closes: RegExp): Picker =>
  (lines) => {
    let inside = false;
    return lines.filter(({ text }) => {
      inside = opens.test(text) || (inside && !closes.test(text));
      return inside;
    });
  };

/** Each line that matches, with the lines indented under it. */
const blocks =
  (opens: RegExp): Picker =>
  (lines) => {
    let level: number | undefined;
    return lines.filter(({ text }) => {
      const indent = text.search(/\S/);
      if (level !== undefined && indent <= level) level = undefined;
      if (level === undefined && opens.test(text)) level = indent;
      return level !== undefined;
    });
  };

const both =
  (first: Picker, second: Picker): Picker =>
  (lines) => [...new Set([...first(lines), ...second(lines)])];

const TABLE = /^\s*\[\[?[\w.:"' *-]+\]\]?\s*(?:#.*)?$/;
const PYTHON_TOOL =
  /^\s*\[\[?(?:tool[.:])?(?:pytest|coverage|ruff(?!\.format)|mypy|pylint|flake8|pycodestyle|pyright|basedpyright|ty|bandit|tox|testenv|poe|pdm\.scripts|hatch\.envs\.[\w-]+\.scripts)\b/;
const MAVEN_TOOL = /<artifactId>[\w-]*(?:surefire|failsafe|jacoco|checkstyle|spotbugs|pmd|dependency-check)[\w-]*</;
const TASK = '(?:tests?|spec|unit|lint|vet|cover(?:age)?|check|ci|verify|default)';

const PICKERS: [RegExp, Picker][] = [
  [/^(?:pyproject\.toml|setup\.cfg)$/, sections(PYTHON_TOOL, TABLE)],
  [
    /^Cargo\.toml$/,
    both(
      sections(/^\[(?:(?:workspace\.)?lints|profile\.test)\b/, TABLE),
      matching(/^(?:test|doctest|harness|autotests|default-members|required-features)\s*=/),
    ),
  ],
  [
    /^pom\.xml$/,
    both(
      (lines) => sections(MAVEN_TOOL, /<\/plugin>|<\/dependency>/)(lines).filter(({ text }) => !/<version>/.test(text)),
      matching(
        /<(?:skip(?:Tests|ITs)|maven\.test\.[\w.]+|testFailureIgnore|(?:jacoco|checkstyle|spotbugs|pmd)\.skip|test)>/,
      ),
    ),
  ],
  [
    /\.gradle(?:\.kts)?$/,
    blocks(
      /^\s*(?:tasks\.)?(?:test|check|jacocoTest\w+|checkstyle|spotbugs|pmd|detekt|lint(?:Options)?)\s*[{.]|(?:withType|named)\W{1,3}[tT]est\b|ignoreFailures/,
    ),
  ],
  [
    /^(?:(?:GNU)?[mM]akefile|[jJ]ustfile)$/,
    both(
      blocks(new RegExp(`^(?:[\\w-]*[-_])?${TASK}(?:[-_][\\w-]*)?\\s*:`)),
      matching(/^\w*(?:TEST|LINT|COVER)\w*\s*[:?+]?=/),
    ),
  ],
  [/^Rakefile$/, blocks(new RegExp(`TestTask|RakeTask|^\\s*task\\W{1,3}${TASK}\\b`))],
  [/^vite\.config\.\w+$/, blocks(/^\s*test\s*:/)],
  [
    /^tsconfig[\w.-]*\.json$/,
    matching(/"(?:strict\w*|no(?:Implicit|Unused|Unchecked|Check|Fallthrough)\w*|checkJs|exclude)"/),
  ],
  [
    /^conftest\.py$/,
    blocks(
      /^collect_ignore|^def pytest_(?:collection_modifyitems|ignore_collect|runtest_\w+|sessionfinish|pyfunc_call)\b/,
    ),
  ],
  [
    /^(?:spec|rails|test)_helper\.rb$/,
    matching(/filter_run|exclude_pattern|minimum_coverage|add_filter|SimpleCov\.start|retry_count|failure_exit_code/),
  ],
];

export function pickerFor(path: string): Picker | undefined {
  const name = fileNameOf(path);
  return PICKERS.find(([pattern]) => pattern.test(name))?.[1];
}
