import { stringify } from 'yaml';

export function startingGroupPolicy(projects: readonly string[]): string {
  const listed = projects.length > 0 ? stringify(projects).replace(/^(?=.)/gm, '    ') : '';
  return `# The policy of every project listed below. Permit Gate reads it from the default branch only.
version: 1

# observe verifies, records and lets agents earn levels, but never merges. Change it to enforce when you trust the notes.
mode: observe

# An agent is known by the account that pushes. Only these earn levels. For example:
#   my-agent: { accounts: [my-agent-bot] }
agents:

# Only ledger records signed by these keys count. \`permit init\` fills this in.
trust:

group:
  # A project's own .permit/policy.yml can tighten this one. These parts it may set as it likes.
  mayLoosen: [jobs, verifiers]
  # A project joins by a line here.
  projects:
${listed}`;
}

export function controlReadme(group: string): string {
  return `# Permit Gate for ${group}

\`.permit/policy.yml\` is the policy of each project that it lists. The executor runs from the branch \`permit/executor\`.

- Check the set-up: \`permit doctor --group ${group}\`
- Stop all merging: \`permit freeze --group ${group} --reason "…"\`
`;
}
