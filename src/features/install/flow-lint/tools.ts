import { nearest } from '../../../core/model/nearest.ts';
import { type FlowProblem, flowWarning, type Path, refused } from './problem.ts';

/** The engine's tools as of GitLab 19.3. */
const TOOLS = `
  add_merge_request_reviewers add_new_task ascp_create_component ascp_create_scan ascp_create_security_context
  ascp_list_components ascp_list_scans build_review_merge_request_context ci_linter clarification_question
  confirm_vulnerability create_branch create_commit create_epic create_file_with_contents create_issue
  create_issue_note create_merge_request create_merge_request_diff_note create_merge_request_note create_plan
  create_vulnerability_issue create_work_item create_work_item_note dismiss_vulnerability edit_file
  evaluate_vuln_fp_status extract_lines_from_text find_files get_commit get_commit_comments get_commit_diff
  get_current_user get_downstream_pipelines get_epic get_failing_bridge_jobs get_glql_schema get_issue
  get_issue_note get_job_logs get_merge_request get_pipeline_failing_jobs get_plan get_project
  get_repository_file get_repository_files get_security_finding_details get_session_context
  get_vulnerability_details get_wiki_page get_work_item get_work_item_notes get_work_item_statuses
  gitlab__user_search gitlab_api_get gitlab_blob_search gitlab_commit_search gitlab_documentation_search
  gitlab_graphql gitlab_group_project_search gitlab_issue_search gitlab_merge_request_search
  gitlab_milestone_search gitlab_note_search gitlab_wiki_blob_search grep link_vulnerability_to_issue
  link_vulnerability_to_merge_request list_all_merge_request_notes list_commits list_dir list_epic_notes
  list_epics list_group_audit_events list_instance_audit_events list_issue_notes list_issues
  list_merge_request_diffs list_mr_discussions list_project_audit_events list_repository_tree
  list_security_findings list_vulnerabilities list_work_items mkdir notify_me_when post_duo_code_review
  post_sast_fp_analysis_to_gitlab post_secret_fp_analysis_to_gitlab read_file read_files remove_task render_ui
  reply_to_discussion revert_to_detected_vulnerability run_command run_git_command run_glql_query run_tests
  set_discussion_resolved set_form_permissions set_task_status start_flow submit_mr_review todo_write update_epic
  update_form_fields update_form_permissions update_issue update_merge_request update_task_description
  update_vulnerability_severity update_work_item`
  .trim()
  .split(/\s+/);

const PARAMETERS = new Map<string, { required: string[]; optional: string[] }[]>([
  [
    'run_command',
    [
      { required: ['command'], optional: ['timeout'] },
      { required: ['program'], optional: ['args', 'timeout'] },
    ],
  ],
  ['create_file_with_contents', [{ required: ['file_path', 'contents'], optional: [] }]],
]);

/** A name one slip away from a tool's is a typo. Any other may be a tool of a later release. */
export function* toolProblems(name: string, path: Path): Iterable<FlowProblem> {
  if (TOOLS.includes(name)) return;
  const meant = nearest(name, TOOLS, 2);
  yield meant
    ? refused('tool', path, `no tool is named ${name} (nearest: ${meant})`)
    : flowWarning('tool', path, `GitLab 19.3 has no tool named ${name}`);
}

export function parameterFault(tool: string, given: readonly string[]): string | undefined {
  const forms = PARAMETERS.get(tool);
  const fits = forms?.some(
    ({ required, optional }) =>
      required.every((name) => given.includes(name)) &&
      given.every((name) => required.includes(name) || optional.includes(name)),
  );
  if (!forms || fits) return undefined;
  const usage = forms.map(({ required, optional }) => [...required, ...optional.map((name) => `[${name}]`)].join(' '));
  return `${tool} takes ${usage.join(', or ')}; it was given ${given.join(', ') || 'nothing'}`;
}
