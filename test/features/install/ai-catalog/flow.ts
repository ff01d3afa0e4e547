/** A sound flow that uses every kind of component. */
export const FLOW = `version: "v1"
environment: ambient
coding_environment: none
components:
  - name: check
    type: DeterministicStepComponent
    tool_name: run_command
    inputs:
      - { from: "node check.js", as: command, literal: true }
      - { from: "600", as: timeout, literal: true }
    ui_log_events: [on_tool_execution_failed]
    ui_role_as: tool
  - name: writer
    type: AgentComponent
    prompt_id: brief
    toolset: []
    inputs:
      - { from: "context:check.tool_responses", as: report }
      - "context:inputs.pipeline.source_branch"
  - name: gate
    type: HumanInputComponent
    sends_response_to: writer
    message_template: "{{ text }}"
    inputs:
      - { from: "context:writer.final_answer", as: text }
    ui_log_events: [on_user_input_prompt, on_user_response]
  - name: post
    type: OneOffComponent
    prompt_id: commenter
    prompt_version: "^1.0.0"
    toolset: [get_merge_request, { create_merge_request_note: { internal: true } }]
    max_correction_attempts: 1
prompts:
  - prompt_id: brief
    name: Brief
    unit_primitives: []
    prompt_template:
      system: "Be brief. Today is {{ current_date }}."
      user: "<report>{{ report }}</report> of {{ source_branch }}"
    params: { timeout: 120 }
routers:
  - from: check
    condition:
      input: "context:check.tool_responses"
      routes:
        "Exit code: 0\\nask\\n": writer
        default_route: abort
  - { from: writer, to: gate }
  - from: gate
    condition: { input: "context:gate.approval", routes: { approve: post, default_route: end } }
  - { from: post, to: end }
flow:
  entry_point: check
  inputs:
    - category: pipeline
      input_schema: { source_branch: { type: string } }
`;
