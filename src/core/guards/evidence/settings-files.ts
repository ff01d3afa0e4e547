import { fileNameOf } from '../paths.ts';

const names = (patterns: string): RegExp =>
  new RegExp(`^(?:${patterns.trim().split(/\s+/).join('|').replaceAll('.', '\\.')})$`, 'i');

const SUFFIX = '(?:.[\\w.-]{1,40})?';

/** Files that hold nothing but the settings of a tool that makes evidence. */
const SETTINGS: Record<string, RegExp> = {
  test: names(`(?:jest|vitest|playwright|cypress|karma|ava|wdio|web-test-runner)(?:.[\\w-]{1,30})?.(?:config|conf|workspace|projects)${SUFFIX}
    (?:jest|vitest)[.-]setup.\\w+ setupTests.\\w+ .mocharc${SUFFIX} mocha.opts .taprc .borp.ya?ml jasmine.json .?pytest.(?:ini|toml) tox.(?:ini|toml)
    noxfile.py .rspec phpunit.xml${SUFFIX} nextest.toml testng.xml junit-platform.properties
    (?:run[-_]?)?(?:tests?|lint|coverage|check).(?:sh|bash|ps1|bat)`),
  coverage: names(
    `.coveragerc .nycrc${SUFFIX} nyc.config.\\w+ .c8rc${SUFFIX} .?codecov.ya?ml .simplecov .?tarpaulin.toml`,
  ),
  lint: names(`.eslintrc${SUFFIX} eslint.config.\\w+ .eslintignore eslint-suppressions.json biome.jsonc? .oxlintrc.jsonc? .stylelintrc${SUFFIX}
    stylelint.config.\\w+ .stylelintignore tslint.json .flake8 .?pylintrc .?ruff.toml .?mypy.ini pyrightconfig.json .golangci.\\w+
    staticcheck.conf .rubocop[\\w-]{0,20}.yml .standard.yml .?clippy.toml checkstyle[\\w-]{0,20}.xml (?:spotbugs|pmd)[\\w-]{0,20}.xml
    detekt.ya?ml phpstan[\\w-]{0,20}.neon${SUFFIX} psalm.xml .codeclimate.ya?ml .pre-commit-config.ya?ml`),
  scanner:
    names(`.?gitleaks.toml .gitleaksignore .semgrepignore .?semgrep.ya?ml .trivyignore${SUFFIX} trivy.ya?ml .snyk .bandit .secrets.baseline
    (?:sast|secret-detection)-ruleset.toml vulnerability-allowlist.ya?ml .grype.ya?ml osv-scanner.toml deny.toml audit.toml .nsprc
    brakeman.(?:ignore|yml) sonar-project.properties codeql-config.ya?ml`),
};

/** `test`, `coverage`, `lint` or `scanner`. */
export function settingsKind(path: string): string | undefined {
  if (/(?:^|\/)(?:scripts?|bin)\/(?:run[-_]?)?(?:tests?|lint|coverage|check)$/.test(path)) return 'test';
  const name = fileNameOf(path);
  return Object.entries(SETTINGS).find(([, pattern]) => pattern.test(name))?.[0];
}
