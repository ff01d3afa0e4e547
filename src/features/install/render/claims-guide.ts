import { CLAIM_CHECKS } from '../../../core/claims/index.ts';
import { EXECUTOR_REF } from '../../../core/model/setup.ts';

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

Let \`permit claims\` write it. Run the tests with a JUnit report, and paste what this prints:

\`\`\`sh
permit claims --reports /tmp/junit.xml
\`\`\`

It prints only what holds of the working tree and the reports, and says what it left out. Plain statements elsewhere in the
description, such as "Docs only", are checked too, but only a Claims section lets you merge without approval.
You may add any other claim that holds, by these exact names:

| Claim | Holds when |
| --- | --- |
${CLAIM_CHECKS.map(({ name, guide }) => `| \`${name}\` | ${guide} |`).join('\n')}

### Check your claims before you push

Save the whole description outside the repository, and then:

\`\`\`sh
permit verify --claims /tmp/description.md --reports /tmp/junit.xml
\`\`\`

Both commands judge the working tree, untracked files too, against the default branch. Leave out \`--reports\` if you ran no tests.
The MCP tool \`check_claims\` does the same check. If you have neither, take the command from this repository, and use \`node /tmp/permit.mjs\` in its place:

\`\`\`sh
git fetch origin ${EXECUTOR_REF} && git show FETCH_HEAD:permit.mjs > /tmp/permit.mjs
\`\`\`

| Exit code | Meaning | What to do |
| --- | --- | --- |
| 0 | every claim is verified | push |
| 2 | a claim is contradicted | fix the change or drop the claim; do not push it as it is |
| 3 | a claim has no evidence here, a plain statement is untrue, or there is no Claims section | read why; keep a claim only if you know that it holds and CI will show that |
| 6 | a guard fired | undo that part, or explain it in the description; a person must approve |

- Check again, and bring the description up to date, with every later push. Keep the merge request a draft until the claims hold.
- If a note from Permit Gate mentions you, the merge request is blocked. Take the one step under **Next**, and no other.
- Never skip, delete or loosen a test, or change CI, lint or coverage settings, to make a claim true. Guards find that.
- Do not approve or merge your own work. Do not change \`.permit/\` unless you were asked to, or push to a \`permit/\` branch.
`;
