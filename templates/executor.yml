spec:
  inputs:
    project:
      default: $CI_PROJECT_ID
      description: The id or path of the project whose merge requests the executor handles.
    branch:
      default: permit/executor
      description: The protected branch that holds this pipeline and permit.mjs. The jobs run on no other.
    image:
      default: node:22
      description: An image with git and Node 20.19 or later.
    linger:
      # Longer than the schedule's hour, so that the next run is there to take over.
      default: 70m
      regex: ^\d+(\.\d+)? ?[smhd]$
      description: How long a run keeps going while a candidate waits for its pipeline.
    production:
      type: boolean
      default: false
      description: Record deployments and watch production. Needs `production` in the policy.
    release-notes:
      type: boolean
      default: false
      description: Publish a release for each new tag. Needs `releaseNotes.publish` in the policy.
    dashboard:
      default: none
      options: [none, artifact, pages]
      description: Where the dashboard goes. `pages` needs `dashboard.publish` in the policy to say so too.
---
.permit:
  image: $[[ inputs.image ]]
  # PERMIT_TOKEN, PERMIT_SIGNING_KEY and PERMIT_REBASE_TOKEN are scoped to this environment.
  # The last is optional: the token of a Developer account, with which `permit merge` rebases what is behind.
  environment:
    name: permit-executor
    action: access
  inherit:
    default: [tags]
    variables: false
  variables:
    GIT_DEPTH: "1"
  # Nothing that another job made, such as a dotenv report, reaches a job that holds the secrets.
  dependencies: []
  before_script:
    # Set here because a project or group variable of the same name would outrank `variables:`.
    - export GITLAB_HOST="$CI_SERVER_URL" GITLAB_TOKEN="$PERMIT_TOKEN"
    - unset NODE_OPTIONS

# Never on a push, and never when another pipeline's job token asks.
.permit:rules:
  own-branch:
    - if: $CI_COMMIT_BRANCH != "$[[ inputs.branch ]]" || $CI_COMMIT_REF_PROTECTED != "true"
      when: never
  when-woken:
    - if: $CI_PIPELINE_SOURCE =~ /^(trigger|schedule|web|api)$/
  # Not for each merge request event, which would spend the project's minutes for nothing. A failed sweep does not stop these.
  when-scheduled:
    - if: $CI_PIPELINE_SOURCE =~ /^(schedule|web|api)$/
      when: always

# The webhook fires for the executor's own merges too. Unless something waits, such a run ends at once, so no loop can start.
permit:merge:
  extends: .permit
  stage: build
  resource_group: permit
  timeout: 3h
  rules:
    - !reference [.permit:rules, own-branch]
    - !reference [.permit:rules, when-woken]
  script:
    - node permit.mjs merge "$[[ inputs.project ]]" --linger "$[[ inputs.linger ]]"

# The jobs that wait for production queue apart, so that a slow deployment holds up no merge.
permit:deployed:
  extends: .permit
  stage: test
  resource_group: permit-production
  rules:
    - if: '"$[[ inputs.production ]]" != "true"'
      when: never
    - !reference [.permit:rules, own-branch]
    - !reference [.permit:rules, when-woken]
  script:
    - node permit.mjs deployed "$[[ inputs.project ]]"

permit:monitor:
  extends: .permit
  stage: test
  # An outage does not wait for a run that lingers.
  needs: []
  resource_group: permit-production
  rules:
    - if: '"$[[ inputs.production ]]" != "true"'
      when: never
    - !reference [.permit:rules, own-branch]
    - !reference [.permit:rules, when-scheduled]
  script:
    - node permit.mjs monitor "$[[ inputs.project ]]"

permit:release-notes:
  extends: .permit
  stage: deploy
  resource_group: permit
  rules:
    - if: '"$[[ inputs.release-notes ]]" != "true"'
      when: never
    - !reference [.permit:rules, own-branch]
    - !reference [.permit:rules, when-scheduled]
  script:
    - node permit.mjs release-notes --project "$[[ inputs.project ]]" --publish-new

permit:dashboard:
  extends: .permit
  stage: deploy
  rules:
    - if: '"$[[ inputs.dashboard ]]" != "artifact"'
      when: never
    - !reference [.permit:rules, own-branch]
    - !reference [.permit:rules, when-scheduled]
  script:
    - node permit.mjs dashboard "$[[ inputs.project ]]" --out permit-dashboard
  artifacts:
    when: always
    paths: [permit-dashboard]
    expire_in: 1 week

# GitLab deploys Pages only when this job succeeds, and `check-pages` fails it where there is another site.
permit:pages:
  extends: permit:dashboard
  pages:
    publish: permit-dashboard
  rules:
    - if: '"$[[ inputs.dashboard ]]" != "pages"'
      when: never
    - !reference [.permit:rules, own-branch]
    - !reference [.permit:rules, when-scheduled]
  script:
    - !reference [permit:dashboard, script]
    - node permit.mjs check-pages "$[[ inputs.project ]]"
  allow_failure:
    exit_codes: [2]
