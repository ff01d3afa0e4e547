# The policy of this repository. `permit init` adds the executor's key, and `permit catalog install` the flow's account.
version: 1
mode: observe

agents:
  duo-developer:
    duoFlows: [developer/v1]

jobs:
  tests: [test]
  lint: [lint]
  build: [build]

categories:
  # These ship to users' pipelines, where they run beside secrets.
  ci:
    paths: [templates/**, flows/**, docker/**, .ci/**]
  # A fault here is a wrong merge or a false accusation.
  authority:
    paths:
      - src/{core,io}/**
      - src/features/{executor,install}/**
      - steps/**
    ceiling: supervised
    requires: [tests_pass, lint_clean]
    independent: true
  # It says how GitLab behaves, so a change can make a wrong product pass.
  stand-in:
    paths: [test/stand-in/**, test/flow-runner/**]
    ceiling: supervised
  backend:
    requires: [tests_pass, lint_clean]
