# Verdict Gate: copies the verdicts of a merge request's pipeline into one note. It calls no model.
# Triggers: mention, pipeline passed or failed.
version: "v1"
environment: ambient
# No clone and no setup_script, so that no file of the merge request runs with this job's token.
coding_environment: none

components:
  # Takes the steps from the image or, with none there, from the protected branch permit/executor.
  - name: load
    type: DeterministicStepComponent
    tool_name: run_command
    inputs:
      - as: command
        literal: true
        from: >-
          dir="/tmp/permit-gate-$DUO_WORKFLOW_WORKFLOW_ID" && rm -rf "$dir" && mkdir -p "$dir" && cd "$dir" &&
          if [ -f /opt/permit-gate/steps.mjs ]; then cp /opt/permit-gate/steps.mjs .; else
          export http_proxy="${http_proxy:-$HTTP_PROXY}" GIT_DIR=bundle.git && git init -q --bare &&
          git -c credential.helper= -c 'credential.helper=!f() { echo username=oauth2; echo "password=$GITLAB_TOKEN"; }; f'
          fetch -q --depth=1 --no-tags "$GITLAB_BASE_URL/$GITLAB_PROJECT_PATH.git" refs/heads/permit/executor &&
          git cat-file blob FETCH_HEAD:steps.mjs >steps.mjs; fi >log 2>&1 && echo loaded ||
          { echo "No steps.mjs on the branch permit/executor. Run permit doctor."; cat log; exit 5; }
    ui_log_events: [on_tool_execution_success, on_tool_execution_failed]

  - name: verdicts
    type: DeterministicStepComponent
    tool_name: run_command
    inputs:
      - as: command
        literal: true
        from: dir="/tmp/permit-gate-$DUO_WORKFLOW_WORKFLOW_ID"; exec node "$dir/steps.mjs" verdicts 2>>"$dir/log"
      - { as: timeout, literal: true, from: "600" }
    ui_log_events: [on_tool_execution_success, on_tool_execution_failed]

  # Says in the merge request what went wrong. The session then ends with an error.
  - name: failed
    type: DeterministicStepComponent
    tool_name: run_command
    inputs:
      - as: command
        literal: true
        from: dir="/tmp/permit-gate-$DUO_WORKFLOW_WORKFLOW_ID"; exec node "$dir/steps.mjs" failed 2>>"$dir/log"
    ui_log_events: [on_tool_execution_success, on_tool_execution_failed]

routers:
  - from: load
    condition:
      input: "context:load.tool_responses"
      routes:
        "Exit code: 0\nloaded\n": verdicts
        default_route: abort
  - from: verdicts
    condition:
      input: "context:verdicts.tool_responses"
      routes:
        "Exit code: 0\nposted\n": end
        "Exit code: 0\nskip\n": end
        default_route: failed
  - { from: failed, to: abort }

flow:
  entry_point: load
