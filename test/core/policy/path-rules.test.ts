import { describe, expect, it } from 'vitest';
import { isLockfilePath } from '../../../src/core/formats/manifests/names.ts';
import { BUILT_IN_CATEGORIES, isDoubtful, matchesBuiltIn } from '../../../src/core/policy/path-rules.ts';

const categoryOf = (path) => BUILT_IN_CATEGORIES.find((category) => matchesBuiltIn(category, path));
const words = (text) => text.trim().split(/\s+/);

describe('the first matching category', () => {
  it.each(
    Object.entries({
      permit: `.permit/policy.yml AGENTS.md docs/AGENTS.md agents.md pkg/CLAUDE.md .cursor/rules/a.mdc .gitlab/duo/chat-rules.md
        .mcp.json .github/CODEOWNERS docs/CODEOWNERS .github/copilot-instructions.md`,
      ci: '.gitlab-ci.yml .gitlab/ci/test.yml jobs/build.gitlab-ci.yml .github/workflows/a.yml Jenkinsfile .ci/run ci/test.yml',
      migrations: `db/migrate/20240101_add.rb shop/migrations/0002_x.py src/main/resources/db/migration/V2__x.sql db/schema.rb
        prisma/migrations/2024_init/migration.sql alembic/versions/ab12_x.py sql/1_users.up.sql`,
      dependencies: `package.json web/yarn.lock requirements.txt docs/requirements.txt requirements/dev.txt dev-requirements.in
        go.sum a.gemspec gradle/libs.versions.toml e2e/package.json tests/requirements.pip project.clj api/deps.edn`,
      docs: `README.md readme.rst docs/dockerfile.md CHANGES.txt docs/migrations/v2.md docs/auth.md docs/agents.md docs/a.png
        docs/templates/a.md docs/test/a.md db/migrate/README.md .github/ISSUE_TEMPLATE/bug.md .github/workflows/README.md`,
      auth: `src/auth/a.ts src/useAuth.ts src/OAuth2Client.java src/SSOProvider.tsx app/reset_password.rb test/login.test.ts
        lib/jwt.ts src/CorsFilter.java ui/csrf.go src/csp.js src/cookies.py crypto/hash.go src/RefreshToken.kt src/sanitizer.go`,
      payments: 'src/billing/charge.py app/tax_rate.rb src/PayPalButton.tsx tests/test_refunds.py app/store_credit.rb',
      tests: `test/a.js src/a.test.tsx a_test.go tests.py spec/a_spec.rb src/test/java/A.java tests/fixtures/package.json
        tests/cases/a.md tests/migrations/test_a.py testdata/.gitlab-ci.yml tests/fixtures/Dockerfile testdata/LICENSE`,
      translations: 'locales/de.json po/de.po config/locales/en.yml res/values-de/strings.xml',
      api: 'openapi.yaml src/api/users.ts proto/a.proto app/controllers/a.rb',
      frontend: 'src/app/docs/page.tsx src/a.css web/main.ts docs/index.html',
      backend:
        'src/author.ts src/accessibility.ts src/token.go src/session.py src/syntax.ts src/order.go docs/conf.py src/migration/run.ts src/Latest.java src/i18n/load.ts src/license.py src/dockerfile.go',
      other: `CMakeLists.txt docs/CMakeLists.txt docs/Makefile .github/ISSUE_TEMPLATE/bug.yml Dockerfile prompts/system.md
        bin/changelog words.txt src/app/blog/page.mdx LICENSE LICENSE-MIT LICENSE.md docs/COPYING services/api/Dockerfile
        services/api/deploy/main.tf services/api/k8s/web.yaml api/Dockerfile.prod api/Makefile api/start.sh api/.env.production
        e2e/docker-compose.yml tests/Dockerfile web/nginx.conf locales/compose.yaml`,
    }),
  )('%s', (category, paths) => {
    expect(words(paths).map((path) => [path, categoryOf(path)])).toEqual(words(paths).map((path) => [path, category]));
  });
});

it.each([
  [
    'docs',
    'docs/conf.py docs/requirements.txt mkdocs.yml AGENTS.md examples/a.js logo.png LICENSE LICENSE.md',
    'README.md src/a.ts requirements.txt',
  ],
  [
    'migrations',
    'migrations/README.md src/migration/run.ts app/migrations/__init__.py db/schema.rb',
    'docs/migrations/v2.md db/migrate/2024_a.rb alembic/versions/ab12_x.py src/a.ts',
  ],
  [
    'ci',
    '.github/dependabot.yml ci/build.sh examples/.gitlab-ci.yml .github/workflows/README.md',
    '.gitlab-ci.yml .github/ISSUE_TEMPLATE/a.yml',
  ],
])('doubt about %s', (category, doubtful, clear) => {
  expect(words(`${doubtful} ${clear}`).filter((path) => isDoubtful(category, path))).toEqual(words(doubtful));
});

it('tells a lockfile from a manifest', () => {
  expect(words('a/Cargo.lock Cargo.toml go.sum src/lock.ts').filter(isLockfilePath)).toEqual([
    'a/Cargo.lock',
    'go.sum',
  ]);
});
