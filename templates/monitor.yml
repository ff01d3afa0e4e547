spec:
  inputs:
    stage:
      default: test
      description: The stage of the job.
    image:
      default: node:22
      description: An image with git, Node 20.19 or later, and whatever the quarantined tests need.
    executor-url:
      default: $CI_REPOSITORY_URL
      description: The git URL of the repository whose permit/executor branch holds permit.mjs.
---
verdict-gate:monitor:
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  cache: []
  before_script: []
  after_script: []
  script:
    - |
      tools=$(mktemp -d)
      git init --quiet --bare "$tools/git"
      git -C "$tools/git" fetch --quiet --depth 1 "$[[ inputs.executor-url ]]" refs/heads/permit/executor ||
        { echo 'Cannot fetch the branch permit/executor. Run `permit init`, or set the input executor-url.'; exit 5; }
      git -C "$tools/git" show FETCH_HEAD:permit.mjs > "$tools/permit.mjs"
    - |
      recheck() { node "$tools/permit.mjs" verdict recheck --head "$CI_COMMIT_SHA" "$@"; }
      # The bundle holds none of the packages that verifiers load. A verifier that lacks one is BROKEN, and names it.
      packages=$(recheck --packages) || true
      if [ -n "$packages" ]; then
        npm install --prefix "$tools" --ignore-scripts --no-audit --no-fund --loglevel error $packages || true
      fi
      rm -rf permit-verdicts
      code=0
      recheck --out-dir permit-verdicts || code=$?
      rm -rf "$tools"
      exit $code
  # A test that is still flaky, or an upgrade that would break, is news and no fault of the default branch.
  allow_failure:
    exit_codes: [2, 3]
  artifacts:
    when: always
    paths: [permit-verdicts/]
    expire_in: 30 days
