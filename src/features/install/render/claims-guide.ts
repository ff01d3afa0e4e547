import type { ClaimName } from '../../../core/model/claim-names.ts';
import { EXECUTOR_REF } from '../../../core/model/setup.ts';

const MEANINGS: Record<ClaimName, string> = {
  tests_pass: 'every test job passes on your last commit; `tests_pass: 120` also states the exact count',
  tests_added: 'at least one test runs that the target branch lacks',
  no_tests_weakened: 'no test was deleted or skipped, and no assertion removed or loosened',
  coverage_not_lower: "coverage is at least the target branch's",
  lint_clean: 'the lint jobs pass and report nothing new',
  build_passes: 'the build jobs pass',
  job_passes: 'the named CI job passes, as in `job_passes: typecheck`',
  no_new_dependencies: 'no manifest gains a third-party package (a version bump is not new)',
  no_migrations: 'no database migration changed',
  no_ci_change: 'no CI file changed',
  docs_only: 'every changed file is documentation (AGENTS.md is not)',
  only_touches: 'every changed, deleted or renamed path (old and new) matches one of the globs',
  no_api_change: 'the OpenAPI contract is the same on the wire; with no contract, no API code changed',
  no_breaking_api_change: 'the OpenAPI contract only gains things that break no client',
  no_new_secrets: 'the secret scanner runs and finds nothing new',
  no_new_vulnerabilities: 'the security scanners run and find nothing new',
  no_new_licenses: 'the SBOM has no new licence',
  flaky_fixed: 'the flaky test now passes every time, and was not weakened; CI runs it many times',
  upgrade_safe: 'the upgraded npm package still has everything that this code uses',
  translations_valid: 'the changed translations keep their keys, placeholders, tags and plural forms',
  no_perf_regression: "the project's benchmark is no slower; CI measures it",
};

/** For an agent that reads nothing else about Permit Gate. */
export const CLAIMS_GUIDE = `## Claims

Permit Gate checks what you claim about a merge request against the diff and the pipeline of its last commit.
True claims earn you the right to merge without approval. **One false claim blocks the merge request and takes that
right away, even if you correct it afterwards.** Claim only what you have checked, and leave out the rest.

End every merge request description with this section, one claim per list item, outside any code fence or quote:

\`\`\`markdown
## Claims

- tests_pass
- only_touches: src/cart/**, test/cart/**
\`\`\`

Claim \`tests_pass\` for any change to code or tests, once you have run the tests and seen them pass; without it a person
must approve. For a change to documentation alone, claim \`docs_only\`. Add any other that holds, by these exact names:

| Claim | Holds when |
| --- | --- |
${Object.entries(MEANINGS)
  .map(([name, meaning]) => `| \`${name}\` | ${meaning} |`)
  .join('\n')}

### Check your claims before you push

Save the description outside the repository, run the tests with a JUnit report, and then:

\`\`\`sh
permit verify --claims /tmp/description.md --reports /tmp/junit.xml
\`\`\`

It judges the working tree, untracked files too, against the default branch. Leave out \`--reports\` if you ran no tests.
The MCP tool \`check_claims\` does the same. If you have neither, take the command from this repository, and use \`node /tmp/permit.mjs\` in its place:

\`\`\`sh
git fetch origin ${EXECUTOR_REF} && git show FETCH_HEAD:permit.mjs > /tmp/permit.mjs
\`\`\`

| Exit code | Meaning | What to do |
| --- | --- | --- |
| 0 | every claim is verified | push |
| 2 | a claim is contradicted | fix the change or drop the claim; do not push it as it is |
| 3 | a claim has no evidence here | read why; keep it only if you know that it holds and CI will show that |
| 6 | a guard fired | undo that part, or explain it in the description; a person must approve |

- Check again, and bring the description up to date, with every later push. Keep the merge request a draft until the claims hold.
- Never skip, delete or loosen a test, or change CI, lint or coverage settings, to make a claim true. Guards find that.
- Do not approve or merge your own work. Do not change \`.permit/\` unless you were asked to, or push to a \`permit/\` branch.
`;
