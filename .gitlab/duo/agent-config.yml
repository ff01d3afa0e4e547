# Every Duo flow of this project uses this file, as the default branch has it.
# There is no setup_script: it would run a merge request's code outside the sandbox, with every token.
# An agent runs `npm ci` itself, inside the sandbox, and needs the package registry for that.
network_policy:
  include_recommended_allowed: true
