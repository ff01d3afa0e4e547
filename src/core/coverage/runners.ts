interface Runner {
  name: string;
  sources: RegExp;
  /** How a job's script starts it. */
  command: RegExp;
  /** How to make it write a report that GitLab takes. */
  how: string;
}

/** Of two for the same sources, the first is the more common. */
const RUNNERS: Runner[] = [
  { name: 'pytest', sources: /\.py$/, command: /\bpytest\b|\btox\b/, how: '`pytest --cov --cov-report=xml`' },
  {
    name: 'unittest',
    sources: /\.py$/,
    command: /\bunittest\b|manage\.py test/,
    how: '`coverage run`, then `coverage xml`',
  },
  {
    name: 'Vitest',
    sources: /\.([cm]?[jt]sx?|vue|svelte)$/,
    command: /\bvitest\b/,
    how: '`vitest run --coverage --coverage.reporter=cobertura`',
  },
  {
    name: 'Jest',
    sources: /\.[cm]?[jt]sx?$/,
    command: /\bjest\b/,
    how: '`jest --coverage --coverageReporters=cobertura`',
  },
  {
    name: 'Mocha or node --test',
    sources: /\.[cm]?[jt]s$/,
    command: /\b(mocha|ava|tap|node --test)\b/,
    how: '`c8 --reporter=cobertura` before the test command',
  },
  {
    name: 'Go',
    sources: /\.go$/,
    command: /\bgo test\b|\bgotestsum\b/,
    how: '`go test -coverprofile=coverage.out ./...`, then `gocover-cobertura`',
  },
  {
    name: 'Maven',
    sources: /\.(java|kt|scala)$/,
    command: /\bmvnw?\b/,
    how: '`mvn jacoco:prepare-agent test jacoco:report`',
  },
  {
    name: 'Gradle',
    sources: /\.(java|kt|scala)$/,
    command: /\bgradlew?\b/,
    how: '`gradle test jacocoTestReport`, with its XML report on',
  },
  {
    name: 'RSpec or Minitest',
    sources: /\.rb$/,
    command: /\brspec\b|\b(rake|rails) test\b/,
    how: 'SimpleCov with `simplecov-cobertura`',
  },
  {
    name: 'Cargo',
    sources: /\.rs$/,
    command: /\bcargo\b/,
    how: '`cargo llvm-cov --cobertura --output-path coverage.xml`',
  },
  {
    name: '.NET',
    sources: /\.(cs|fs|vb)$/,
    command: /\bdotnet test\b/,
    how: '`dotnet test --collect:"XPlat Code Coverage"`',
  },
  {
    name: 'PHPUnit',
    sources: /\.php$/,
    command: /\b(phpunit|pest)\b/,
    how: '`phpunit --coverage-cobertura coverage.xml`',
  },
];

/** How to get the evidence that hands-off code needs: by the runner in `scripts` if it is known, else by the languages of `paths`. */
export function coverageAdvice(paths: readonly string[], scripts = ''): string {
  const started = RUNNERS.filter(({ command }) => command.test(scripts));
  const likely =
    started.length > 0 ? started : RUNNERS.filter(({ sources }) => paths.some((path) => sources.test(path)));
  const ways = likely.slice(0, 2).map(({ name, how }) => `${name}: ${how}`);
  const example = ways.length > 0 ? ` (${ways.join('; ')})` : '';
  return `Have the test job write line coverage${example} and declare it under \`artifacts:reports:coverage_report\`, or set \`verifiers.proof.command\` in the policy.`;
}
