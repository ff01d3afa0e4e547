# Permit Gate reads this file from the default branch only.
version: 1

# observe verifies, records and lets agents earn levels, but never merges. Change it to enforce when you trust the notes.
mode: enforce

# An agent is known by the account that pushes. Only these earn levels. For example:
#   my-agent: { accounts: [my-agent-bot] }
#   at-my-desk: { accounts: [my-username], shared: true }
agents:
  coder: { accounts: [agent] }
  writer: { accounts: [other-agent], ceiling: supervised }

# The jobs that tests_pass speaks of. Without this list they are told by their names and reports.
jobs:
  tests:
    - pytest

# permit, ci, migrations, dependencies, auth and other always wait for a person. To add files, or a category:
#   categories:
#     auth: { paths: [src/session/**] }
#     billing: { paths: [src/billing/**], ceiling: supervised }

# Only ledger records signed by these keys count. `permit init` and `permit catalog install` fill this in.
trust:
  keys:
    - publicKey: ed25519:593ussmeLuZYaCkZpHHX04-jEFjAhGYpHOT0SJEBISc

promotion: { cleanMerges: 2 }
production: { url: http://127.0.0.1:38889/version, incidentAfter: 0.1s, interval: 0.1s }
