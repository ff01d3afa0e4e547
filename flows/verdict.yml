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
          { echo "Could not fetch steps.mjs from the branch permit/executor. Run permit doctor."; cat log; exit 5; }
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

  # For when no step can run: a fixed note, to the merge request whose address GitLab put in the session's context.
  - name: stranded
    type: DeterministicStepComponent
    tool_name: run_command
    inputs:
      - as: command
        literal: true
        from: >-
          before='url\":\"'"$GITLAB_BASE_URL/$GITLAB_PROJECT_PATH/-/merge_requests/";
          iid=${DUO_WORKFLOW_ADDITIONAL_CONTEXT_CONTENT#*"$before"}; iid=${iid%%[!0-9]*};
          [ -z "$iid" ] || http_proxy="${http_proxy:-$HTTP_PROXY}" curl -fsS -m 60 -o /dev/null
          -H "Authorization: Bearer $GITLAB_TOKEN" -H 'Content-Type: application/json'
          -d '{"body": "### Permit Gate: the flow failed\n\nIt could not load or run its steps, and its session says why.
          Do not count on an answer given there.\n\n**Next:** Ask a Maintainer to run `permit doctor`."}'
          "$GITLAB_BASE_URL/api/v4/projects/$DUO_WORKFLOW_PROJECT_ID/merge_requests/$iid/notes"
    ui_log_events: [on_tool_execution_success, on_tool_execution_failed]

routers:
  - from: load
    condition:
      input: "context:load.tool_responses"
      routes:
        "Exit code: 0\nloaded\n": verdicts
        default_route: stranded
  - from: verdicts
    condition:
      input: "context:verdicts.tool_responses"
      routes:
        "Exit code: 0\nposted\n": end
        "Exit code: 0\nskip\n": end
        default_route: failed
  - from: failed
    condition:
      input: "context:failed.tool_responses"
      routes:
        "Exit code: 0\ntold\n": abort
        default_route: stranded
  - { from: stranded, to: abort }

flow:
  entry_point: load
