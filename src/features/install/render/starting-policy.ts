import { stringify } from 'yaml';

/** A first policy. Agents and the key are added to it as to any other. */
export function startingPolicy(testJobs: readonly string[]): string {
  const jobs =
    testJobs.length > 0
      ? `# The jobs that tests_pass speaks of. Without this list they are told by their names and reports.\n${stringify({ jobs: { tests: testJobs } })}`
      : '# Test jobs are told by their names and reports. To name them:\n#   jobs: { tests: [unit, "e2e *"] }\n';
  return `# Permit Gate reads this file from the default branch only.
version: 1

# observe verifies, records and lets agents earn levels, but never merges. Change it to enforce when you trust the notes.
mode: observe

# An agent is known by the account that pushes. Only these earn levels. For example:
#   my-agent: { accounts: [my-agent-bot] }
#   at-my-desk: { accounts: [my-username], shared: true }
agents:

${jobs}
# permit, ci, migrations, auth, payments and other always wait for a person. To add files, or a category:
#   categories:
#     auth: { paths: [src/session/**] }
#     billing: { paths: [src/billing/**], ceiling: supervised }

# Only ledger records signed by these keys count. \`permit init\` and \`permit catalog install\` fill this in.
trust:
`;
}
