spec:
  inputs:
    stage:
      default: test
      description: The stage of the jobs.
    image:
      default: node:22
      description: An image with git, Node 20.19 or later, and whatever the verifiers' commands need.
    always:
      default: ""
      regex: ^((api|i18n|upgrade|a11y|flaky|migrations|perf|proof)(,(api|i18n|upgrade|a11y|flaky|migrations|perf|proof))*)?$
      description: Verifiers to run on every merge request, with commas between them, such as upgrade,api.
    flaky-jobs:
      type: number
      default: 1
      description: Above 1, this many parallel jobs share the flaky verifier's runs.
    proof-jobs:
      type: number
      default: 1
      description: Above 1, this many parallel jobs share the proof verifier's faults.
    start-for-code:
      type: boolean
      default: true
      description: Start the job for every change to source code, since no rule can see whether the policy has a proof command.
    executor-url:
      default: $CI_REPOSITORY_URL
      description: The git URL of the repository whose permit/executor branch holds permit.mjs.
---
.verdict-gate:
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  interruptible: true
  variables:
    GIT_DEPTH: "0"
  cache: []
  before_script: []
  after_script: []

# The tool and the policy come from protected branches, by full names that no tag can shadow.
.verdict-gate:prepare:
  script: &prepare
    - |
      tools=$(mktemp -d)
      git init --quiet --bare "$tools/git"
      git -C "$tools/git" fetch --quiet --depth 1 "$[[ inputs.executor-url ]]" refs/heads/permit/executor ||
        { echo 'Cannot fetch the branch permit/executor. Run `permit init`, or set the input executor-url.'; exit 5; }
      git -C "$tools/git" show FETCH_HEAD:permit.mjs > "$tools/permit.mjs"
      git fetch --quiet --no-tags "$CI_REPOSITORY_URL" "+refs/heads/$CI_DEFAULT_BRANCH:refs/permit/default"
      auto() {
        node "$tools/permit.mjs" verdict auto --policy-at refs/permit/default --always '$[[ inputs.always ]]' \
          --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-refs/permit/default}}" \
          --head "$CI_COMMIT_SHA" "$@"
      }
      counts="permit-counts/$CI_PIPELINE_ID"
      code=0

verdict-gate:measure:
  extends: .verdict-gate
  parallel: $[[ inputs.flaky-jobs ]]
  needs: []
  rules:
    - if: '"$[[ inputs.flaky-jobs ]]" == "1" || $CI_PIPELINE_SOURCE != "merge_request_event"'
      when: never
    - if: $CI_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
      when: never
    - if: '"$[[ inputs.always ]]" =~ /flaky/ || $CI_MERGE_REQUEST_LABELS =~ /verdict:+ *flaky/i'
    - if: $CI_MERGE_REQUEST_SOURCE_BRANCH_NAME =~ /flak/i || $CI_MERGE_REQUEST_DESCRIPTION =~ /flaky.{0,3}fixed/i
  script:
    - *prepare
    - |
      auto --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --counts "$counts" ${PERMIT_SHARDED:+--sharded=$PERMIT_SHARDED} || code=$?
      rm -rf "$tools"
      exit $code
  # verdict-gate:verify still runs, and names the share that is missing.
  allow_failure: true
  artifacts:
    paths: [permit-counts/]
    expire_in: 1 week

verdict-gate:measure-proof:
  extends: verdict-gate:measure
  parallel: $[[ inputs.proof-jobs ]]
  variables:
    PERMIT_SHARDED: proof
  rules:
    - if: $CI_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
      when: never
    - if: '"$[[ inputs.proof-jobs ]]" != "1" && $CI_PIPELINE_SOURCE == "merge_request_event"'

verdict-gate:verify:
  extends: .verdict-gate
  needs:
    - job: verdict-gate:measure
      optional: true
    - job: verdict-gate:measure-proof
      optional: true
  # These only spare a job that would have nothing to do: `permit verdict auto` makes the choice.
  # Their branch words and claims are generated from the verifiers' registry.
  rules:
    - if: $CI_PIPELINE_SOURCE != "merge_request_event"
      when: never
    # A fork need not have the branch permit/executor, and its pipeline is no evidence.
    - if: $CI_PROJECT_ID != $CI_MERGE_REQUEST_PROJECT_ID
      when: never
    - if: '"$[[ inputs.always ]]" != "" || $CI_MERGE_REQUEST_LABELS =~ /verdict:/i'
    - if: $CI_MERGE_REQUEST_SOURCE_BRANCH_NAME =~ /api|swagger|i18n|l10n|translate|translation|upgrade|bump|deps|renovate|dependabot|a11y|accessibility|flaky|flake|flakiness|migration|perf/i
    - if: $CI_MERGE_REQUEST_DESCRIPTION =~ /upgrade.{0,3}safe|no.{0,3}new.{0,3}accessibility.{0,3}issues|flaky.{0,3}fixed|migrations.{0,3}safe|no.{0,3}perf.{0,3}regression|changes.{0,3}tested|fix.{0,3}proven/i
    # The executor judges a contract by itself, so only a project with requests to replay needs the job for these.
    - if: $CI_MERGE_REQUEST_DESCRIPTION =~ /no.{0,3}(breaking.{0,3})?api.{0,3}change/i
      exists: ["**/*.http", "**/*.rest", "**/*.har"]
    - if: '"$[[ inputs.start-for-code ]]" == "true"'
      changes:
        - "**/*.{js,jsx,cjs,mjs,ts,tsx,cts,mts,py,go,java,kt,rb,rake,rs,php,cs}"
  script:
    - *prepare
    - |
      # The bundle holds none of the packages that verifiers load. A verifier that lacks one is BROKEN, and names it.
      packages=$(auto --packages) || true
      if [ -n "$packages" ]; then
        npm install --prefix "$tools" --ignore-scripts --no-audit --no-fund --loglevel error $packages || true
      fi
      rm -rf permit-verdicts
      [ '$[[ inputs.flaky-jobs ]]' = 1 ] || { shares="--counts=$counts"; also=,flaky; }
      [ '$[[ inputs.proof-jobs ]]' = 1 ] || shares="--counts=$counts --sharded=proof${also:-}"
      auto --out-dir permit-verdicts ${shares:-} || code=$?
      rm -rf "$tools"
      exit $code
  # UNSURE and a guarded PASS leave the pipeline green, so that a person can approve them.
  allow_failure:
    exit_codes: [3, 6]
  artifacts:
    when: always
    paths: [permit-verdicts/]
    expire_in: 30 days
