import type { Flow, FlowComponent, Router } from './definition.ts';
import { alwaysRunsBefore, componentNamed, subagentsOf } from './graph.ts';
import { broken, type FlowProblem, type Path, refused, suggestion } from './problem.ts';

const BUILT_IN = `goal project_id project_http_url_to_repo project_default_branch namespace workflow_id session_url
  current_date gitlab_instance_url gitlab_instance_type gitlab_instance_version inputs.os_information
  inputs.shell_information inputs.agent_user_environment inputs.user_rule inputs.workspace_agent_skills`.split(/\s+/);

const OUTPUTS: Record<FlowComponent['type'], string[]> = {
  DeterministicStepComponent: ['tool_responses', 'error', 'execution_result'],
  AgentComponent: ['final_answer', 'cycle_count', 'tool_approval_decision'],
  OneOffComponent: ['tool_calls', 'tool_responses', 'execution_result'],
  HumanInputComponent: ['approval'],
};

const STEP_ROOTS = ['context', 'conversation_history'];
const ALL_ROOTS = [...STEP_ROOTS, 'status', 'ui_chat_log', 'agent_context_limits'];
const ROUTER_ROOTS = ['context', 'status'];

interface Read {
  from: string;
  path: Path;
  roots: string[];
  /** Whether the value may be read once this component has written it. */
  isReady(writer: string): boolean;
}

export function* pathProblems(flow: Flow): Iterable<FlowProblem> {
  for (const [index, { name, type, inputs = [] }] of flow.components.entries()) {
    const roots = type === 'AgentComponent' || type === 'HumanInputComponent' ? ALL_ROOTS : STEP_ROOTS;
    for (const [place, { from, literal, optional }] of inputs.entries()) {
      const isReady = (writer: string): boolean => optional || alwaysRunsBefore(flow, writer, name);
      if (!literal) yield* readProblems(flow, { from, path: ['components', index, 'inputs', place], roots, isReady });
    }
  }
  for (const [index, router] of flow.routers.entries()) {
    if (!router.condition) continue;
    const at = ['routers', index, 'condition'];
    const isReady = (writer: string): boolean => writer === router.from || alwaysRunsBefore(flow, writer, router.from);
    yield* readProblems(flow, { from: router.condition.input, path: [...at, 'input'], roots: ROUTER_ROOTS, isReady });
    yield* routeKeyProblems(flow, router.condition, [...at, 'routes']);
  }
}

function split(from: string): { root: string; keys: string[] } {
  const [root = '', ...rest] = from.split(':');
  return { root, keys: rest.length > 0 ? rest.join(':').split('.') : [] };
}

function* readProblems(flow: Flow, { from, path, roots, isReady }: Read): Iterable<FlowProblem> {
  const { root, keys } = split(from);
  if (!roots.includes(root))
    yield refused('path', path, `${from} is no path: start it with context:, or give the input literal: true`);
  const [first] = keys;
  if (root !== 'context' || first === undefined) return;
  const known = knownPaths(flow);
  const wanted = keys.join('.');
  const writer = componentNamed(flow, first);
  // These hold structures whose inside the flow does not declare.
  const isOpen = subagentsOf(writer).length > 0 || first === 'namespace';
  if (!isOpen && !known.some((name) => name === wanted || name.startsWith(`${wanted}.`))) {
    const hint = first === 'inputs' ? '; flow.inputs must declare it' : '';
    yield broken('path', path, `nothing writes ${from}${suggestion(wanted, known)}${hint}`);
  } else if (writer && !isReady(first)) yield broken('path', path, `${from} can be read before ${first} has run`);
}

function knownPaths({ components, flow }: Flow): string[] {
  return [
    ...BUILT_IN,
    ...components.flatMap(({ name, type }) => OUTPUTS[type].map((output) => `${name}.${output}`)),
    ...(flow.inputs ?? []).flatMap(({ category, input_schema }) =>
      Object.keys(input_schema).map((field) => `inputs.${category}.${field}`),
    ),
  ];
}

function* routeKeyProblems(
  flow: Flow,
  { input, routes }: NonNullable<Router['condition']>,
  at: Path,
): Iterable<FlowProblem> {
  const [writer = '', output] = split(input).keys;
  const values = possibleValues(componentNamed(flow, writer), output);
  for (const key of Object.keys(routes))
    if (values && key !== 'default_route' && !values.pattern.test(key))
      yield broken('route-key', [...at, key], `${JSON.stringify(key)} never matches: the value is ${values.are}`);
}

function possibleValues(
  writer: FlowComponent | undefined,
  output?: string,
): { pattern: RegExp; are: string } | undefined {
  if (writer?.type === 'HumanInputComponent' && output === 'approval')
    return { pattern: /^(approve|modify|reject)$/, are: 'approve, modify or reject' };
  if (writer?.type !== 'DeterministicStepComponent') return undefined;
  if (output === 'execution_result') return { pattern: /^(success|failed)$/, are: 'success or failed' };
  if (output === 'tool_responses' && writer.tool_name === 'run_command')
    return { pattern: /^None$|^Exit code: (\d+|null)\n/, are: '"Exit code: N\\n" and the output, in double quotes' };
  return undefined;
}
