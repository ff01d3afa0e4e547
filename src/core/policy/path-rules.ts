import { isDependencyFile } from '../formats/manifests/names.ts';

/** In order of precedence: a path takes the first category that matches. */
export const BUILT_IN_CATEGORIES = [
  'permit',
  'ci',
  'migrations',
  'dependencies',
  'docs',
  'auth',
  'payments',
  'tests',
  'translations',
  'api',
  'frontend',
  'backend',
  'other',
] as const;
export type BuiltInCategory = (typeof BUILT_IN_CATEGORIES)[number];

type Rule = (path: string) => boolean;

function matching(source: string): Rule {
  const pattern = new RegExp(source, 'i');
  return (path) => pattern.test(path);
}

const alternatives = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;
/** Each takes a list of patterns, separated by white space, in which a dot is a dot. */
const literalDots = (words: string): string => alternatives(words).replaceAll('.', '\\.');
const named = (words: string): Rule => matching(`(?:^|/)${literalDots(words)}$`);
const inFolder = (words: string): Rule => matching(`(?:^|/)${literalDots(words)}/`);
const endingIn = (words: string): Rule => matching(`\\.${literalDots(words)}$`);
const anyOf =
  (...rules: Rule[]): Rule =>
  (path) =>
    rules.some((rule) => rule(path));

const isPermit = anyOf(
  inFolder(`.permit .gitlab/duo .claude .cursor .codex .gemini .windsurf .clinerules .roo .continue .junie .kiro .agents
    .amazonq .opencode .github/(?:instructions|prompts|agents|chatmodes|skills)`),
  named(`CODEOWNERS .mcp.json .vscode/mcp.json copilot-instructions.md .cursorrules .windsurfrules .clinerules .roomodes
    .aider.conf.ya?ml opencode.jsonc?`),
  // Lower-case docs/agents.md is an ordinary page. At the root, a case-blind file system reads it as the real thing.
  (path) => /(?:^|\/)(?:AGENTS?|CLAUDE|GEMINI|QWEN|SKILL)(?:\.(?:local|override))?\.md$/.test(path),
  matching('^(?:agents?|claude|gemini)\\.md$'),
);

const isProse = endingIn('md markdown mdx rst adoc asciidoc rdoc textile pod');
const isPicture = endingIn('png jpe?g gif svg webp avif ico pdf mp4 webm drawio excalidraw puml plantuml mmd');
const isScript =
  endingIn(`[cm]?[jt]sx? py pyi go java kts? scala groovy rb rake rs php cs fs swift exs? erl clj dart lua
  c cc cpp cxx h hpp m mm`);

export const isSourcePath = anyOf(isScript, endingIn('vue svelte astro vb zig nim hs ml r jl pl pm cr sol sh bash'));

export const isFixturePath = inFolder(
  '_{0,2}fixtures?_{0,2} test[-_]?(?:data|fixtures|resources) __snapshots__ __mocks__ src/test/resources',
);
const inTestFolder = anyOf(
  inFolder(`tests? __tests__ e2e cypress test-d (?:unit|integration|e2e|functional|acceptance|system)[-_]?tests?
    androidTest jvmTest commonTest [\\w-]{1,80}.tests`),
  // `spec` also holds specifications.
  (path) => /(?:^|\/)specs?\//.test(path) && /\.(?:rb|[cm]?[jt]sx?)$/.test(path),
);
export const hasTestName = anyOf(
  matching('[.](?:test|spec|test-d|tst|cy|e2e|e2e-spec)\\.[cm]?[jt]sx?$'),
  matching('_(?:test\\.(?:go|py|rb|rs|exs|dart|cc|cpp|[jt]s)|spec\\.(?:rb|[jt]s))$'),
  named('test_[^/]*.(?:py|rb) test/spec_[^/]*.rb tests?.(?:py|rs|[cm]?[jt]s) conftest.py'),
  endingIn('snap feature bats'),
  (path) => /(?:Tests?|[a-z]IT)\.(?:java|kt|scala|groovy|cs|php|swift)$/.test(path) && !path.includes('src/main/'),
);
export const isTestPath = anyOf(hasTestName, inTestFolder, isFixturePath);

const isPipelineFile = anyOf(
  matching('\\.gitlab-ci(?:[.-][\\w.-]{1,60})?\\.ya?ml$'),
  inFolder(
    '.gitlab/ci .gitlab-ci .github/workflows .github/actions .circleci .buildkite .woodpecker .tekton .teamcity',
  ),
  inFolder('.(?:gitea|forgejo)/workflows .azure-pipelines .semaphore'),
  matching('^\\.ci/'),
  matching('^(?:ci|\\.gitlab/pipelines?)/.*\\.ya?ml$'),
  named(`Jenkinsfile(?:.\\w+)? .travis.yml .?appveyor.yml azure-pipelines[\\w.-]*.ya?ml bitbucket-pipelines.yml .drone.yml
    .woodpecker.ya?ml .cirrus.yml cloudbuild.ya?ml buildspec.ya?ml`),
);
const isCi: Rule = (path) => isPipelineFile(path) && !isProse(path) && !isFixturePath(path);
/** A pipeline file that the project ships or shows, and may not run itself. */
const isOfferedToOthers: Rule = (path) =>
  !/^(?:\.|ci\/)/.test(path) && /(?:^|\/)(?:templates?|examples?|samples?|docs?|vendor)\//.test(path);
const mayBeCi = anyOf(matching('^ci/'), matching('^\\.(?:gitlab|github)/(?:scripts/|[^/]*\\.(?:sh|ya?ml)$)'));

const inDocsFolder = inFolder('docs? documentation');
const inMigrationsFolder = inFolder('_?migrations db/(?:migrate|post_migrate|migration|changelog) alembic/versions');
const isSchemaDump = named('db/(?:schema.rb|structure.sql) schema.prisma');
const isVersionedSql = anyOf(named('V\\d[\\d._]{0,30}__[^/]*.sql drizzle/\\d[^/]*.sql'), endingIn('(?:up|down).sql'));
const isMigration: Rule = (path) =>
  (inMigrationsFolder(path) || isVersionedSql(path)) &&
  !(isProse(path) || isPicture(path) || inDocsFolder(path) || isTestPath(path));
/** A migration is numbered or dated, or is SQL. Anything else in the folder may be the tooling around them. */
const looksLikeOneMigration = anyOf(matching('(?:^|/)(?:[vm]|version)?_?\\d'), endingIn('sql'), inFolder('versions'));
const mentionsMigration = inFolder('_?migrations? migrate post_migrate alembic');

const isDependencies: Rule = (path) => isDependencyFile(path) && !isFixturePath(path);

export const isLicence = anyOf(
  named(`(?:(?:[\\w]{1,20}[-_]){0,2}(?:UN)?LICEN[CS]ES?|COPYING|COPYRIGHT|(?:THIRD[-_]?PARTY[-_]?)?NOTICES?|PATENTS|EULA)(?:.(?:txt|md|rst))?
    (?:LICEN[CS]E|COPYING)-[\\w-]{1,20}(?:.\\d)?(?:.(?:txt|md|rst))? (?:LICEN[CS]E|COPYING).(?:lesser|lib|mit|bsd|apache2?|l?gpl\\d?)`),
  (path) => /(?:^|\/)LICEN[CS]ES\//.test(path),
);
const inDeployFolder = inFolder(`deploy(?:ments?)? k8s kubernetes helm charts kustomize terraform infra(?:structure)?
  ansible cloudformation .ebextensions`);
const isDataForTools = endingIn('ya?ml json toml tpl j2');
/** It says how the product is built, shipped or run. */
const isInfrastructure = anyOf(
  named(`(?:Docker|Container)file(?:[-_.](?!(?:[cm]?[jt]sx?|py|go|rb|rs|java|md|rst)$)[\\w-]{1,40}){0,2} .dockerignore
    (?:docker-)?compose(?:[-.][\\w-]{1,40}){0,2}.ya?ml (?:GNU)?Makefile(?:.(?:am|in))? Justfile Rakefile Earthfile Tiltfile
    Taskfile.ya?ml CMakeLists.txt meson.build gradlew mvnw gradle.properties (?:gradle|maven)-wrapper.\\w+ Procfile
    Vagrantfile Caddyfile .htaccess crontab kustomization.ya?ml skaffold.ya?ml helmfile.ya?ml serverless.(?:ya?ml|[jt]s)
    Pulumi(?:.[\\w-]{1,40})?.ya?ml cdk.json (?:fly|netlify|wrangler).toml (?:vercel|firebase).json (?:app|render).yaml
    .env(?:.[\\w-]{1,40}){0,2} .git(?:attributes|ignore) .tool-versions .nvmrc .(?:node|python|ruby)-version`),
  endingIn('dockerfile tf tfvars tf.json tfvars.json tofu hcl bicep nomad nix mk cmake bazel bzl service env pem key'),
  (path) => inDeployFolder(path) && isDataForTools(path),
);
export const isShellScript = endingIn('sh bash zsh ksh ps1 bat cmd');
const isServerSetting = endingIn('conf');
/** What such a file is outranks the folder that it is in, unless it is a test's data. */
const isBeyondFolder: Rule = (path) =>
  !isFixturePath(path) &&
  !hasTestName(path) &&
  (isLicence(path) || isInfrastructure(path) || ((isShellScript(path) || isServerSetting(path)) && !isTestPath(path)));
const ordinary =
  (rule: Rule): Rule =>
  (path) =>
    rule(path) && !isBeyondFolder(path);

const NOTES = alternatives(`README CHANGELOG CHANGES HISTORY NEWS AUTHORS CONTRIBUTORS CONTRIBUTING
  SECURITY MAINTAINERS UPGRADING`);
const isProjectNote = named(`${NOTES}(?:.txt)?`);
const isText = endingIn('txt');
const isReadme = named('README[^/]{0,10}.(?:md|rst|adoc|txt)');
/** Markdown here is read by the product or its tests. */
const isProductText = anyOf(
  inFolder('prompts? templates? skills app/views src/(?:app|pages|routes|content) src/main/resources'),
  matching('^(?:app|pages)/.*\\.mdx$'),
  isTestPath,
);
const isBuildText = named('CMakeLists.txt robots.txt');
const inTopDocsFolder = matching('^(?:docs?|documentation)/');

function isDocs(path: string): boolean {
  if (isReadme(path)) return !isFixturePath(path);
  if (isDependencyFile(path) || isBuildText(path)) return false;
  if (!inTopDocsFolder(path) && isProductText(path)) return false;
  if (isProse(path)) return true;
  // bin/changelog is a script: a note with no extension is written in capitals.
  if (isProjectNote(path)) return isText(path) || /(?:^|\/)[A-Z][^/]*$/.test(path);
  return inDocsFolder(path) && (isPicture(path) || isText(path));
}

const mayBeDocs = anyOf(
  isLicence,
  isProse,
  isPicture,
  inDocsFolder,
  inFolder(
    'examples? samples? website site man guides? .changeset changelog.d changelogs? newsfragments [A-Z_]{0,30}_TEMPLATES?',
  ),
  inFolder('[\\w-]{0,40}[-_]docs? docs?[-_][\\w-]{1,40} .vitepress .storybook'),
  named(`mkdocs.ya?ml .readthedocs.ya?ml book.toml docusaurus.config.\\w+ typedoc.json Doxyfile CITATION.cff doc.go
    package-info.java .mailmap .all-contributorsrc (?:openapi|swagger).(?:ya?ml|json)`),
  endingIn('ipynb [1-8] tex org example sample'),
  (path) => isText(path) && !isDependencyFile(path) && !isBuildText(path),
);

/** A whole word of the path, be it set off by a separator or by a capital. A dot stands for a separator or none. */
function withWord(words: string): Rule {
  const pattern = new RegExp(`(?:^|[^a-z])${alternatives(words).replaceAll('.', '[-_. ]?')}(?![a-z])`);
  return (path) => pattern.test(path.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ').toLowerCase());
}

// Token, session, policy, signature, subscription, order and transaction are left out: most of their files are neither.
const isAuth =
  withWord(`auth[nz]? authenticat(?:e|ion|or) authori[sz](?:e|ation|er) oauth oidc sso saml ldap login logout
  sign.(?:in|out|up) passwords? passkeys? webauthn mfa 2.fa two.factor t?otp captcha permissions? superuser access rbac
  acls? jwts? jwks? cors [cx]srf csp xss ssrf cookies? crypto(?:graphy)? (?:en|de|b|s)crypt(?:ion|ed)? hmac tls ssl
  secrets? credentials? (?:api|private|signing).keys? (?:api|bearer|refresh).tokens? user.sessions? certificates?
  saniti[sz](?:e|er|ation) security`);
const isPayments =
  withWord(`payments? payouts? payroll billing invoic(?:es?|ing) refunds? charges? checkout tax(?:es)? vat
  prices? pricing discounts? coupons? vouchers? money currenc(?:y|ies) credit.cards? store.credits? gift.cards? wallets?
  stripe pay.pal braintree adyen`);

const inLocaleFolder = inFolder('_?locales? i18n l10n translations? langs?');
const isData = endingIn('json5? ya?ml properties toml xml csv');
const isTranslations = anyOf(
  endingIn('po pot mo xlf xliff arb ftl strings stringsdict xcstrings resx'),
  named('values[\\w+-]*/strings.xml messages(?:_\\w+)?.properties messages/[a-z]{2}(?:[-_][a-z]{2,4})?.json'),
  (path) => inLocaleFolder(path) && isData(path),
);

const isApi = anyOf(
  inFolder('apis? routes routers? controllers? endpoints? graphql resolvers serializers openapi'),
  named(
    '(?:[^/]*[-_.])?(?:openapi|swagger|asyncapi)[^/]{0,60}.(?:ya?ml|json) (?:api|routes|urls|serializers).(?:py|rb|go|[jt]s)',
  ),
  matching('controller\\.(?:java|kt|cs|php|[jt]s|rb)$'),
  endingIn('proto graphqls? gql thrift wsdl'),
);

const inFrontendFolder = inFolder('frontend client web webapp ui components pages app/javascript assets static public');
const isBrowserFile = anyOf(endingIn('[cm]?[jt]s woff2? ttf'), isPicture);
const isFrontend = anyOf(
  endingIn('[jt]sx vue svelte astro html? css scss sass less styl erb haml slim hbs ejs pug twig'),
  (path) => inFrontendFolder(path) && isBrowserFile(path),
);

const RULES: Record<BuiltInCategory, Rule> = {
  permit: isPermit,
  ci: isCi,
  migrations: (path) => isMigration(path) || (isSchemaDump(path) && !isTestPath(path)),
  dependencies: isDependencies,
  docs: ordinary(isDocs),
  auth: isAuth,
  payments: isPayments,
  tests: ordinary(isTestPath),
  translations: ordinary(isTranslations),
  api: ordinary(isApi),
  frontend: ordinary(isFrontend),
  backend: ordinary(isScript),
  other: () => true,
};

/** One rule alone. The caller applies the order of `BUILT_IN_CATEGORIES`. */
export function matchesBuiltIn(category: BuiltInCategory, path: string): boolean {
  return RULES[category](path);
}

/**
 * Reasonable people would disagree on whether the path is in the category, whichever way the rule went.
 * Such a path must not contradict a claim.
 */
export function isDoubtful(category: string, path: string): boolean {
  switch (category) {
    case 'docs':
      return (!RULES.docs(path) || isPermit(path)) && mayBeDocs(path);
    case 'ci':
      return isCi(path) ? isOfferedToOthers(path) : isPipelineFile(path) || mayBeCi(path);
    case 'migrations':
      if (inDocsFolder(path)) return false;
      return isMigration(path) ? !looksLikeOneMigration(path) : mentionsMigration(path) || isSchemaDump(path);
    default:
      return false;
  }
}
