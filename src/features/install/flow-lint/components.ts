import { type ComponentOf, type Flow, type FlowComponent, GATE_EVENTS } from './definition.ts';
import { broken, type FlowProblem, flowWarning, type Path, refused, suggestion } from './problem.ts';
import { readTemplate } from './template.ts';
import { parameterFault, toolProblems } from './tools.ts';

/** The engine gives these to an agent's prompt itself. */
const GIVEN_TO_AGENTS = ['history', 'current_date', 'current_time', 'current_timezone'];

const HIDDEN_TEXT: [RegExp, string][] = [
  [/<!--/, 'an HTML comment'],
  [/^[ \t]*\[(\/\/|comment)\]:/im, 'a Markdown comment'],
  [/<\s*\/?\s*(system|goal|truncation_notice|truncated_tool_output)\s*>/i, 'a tag that the engine reserves'],
];

export function* componentProblems(flow: Flow): Iterable<FlowProblem> {
  for (const [index, component] of flow.components.entries()) {
    const at = ['components', index];
    if (component.type === 'DeterministicStepComponent') yield* stepProblems(component, at);
    else if (component.type === 'HumanInputComponent') yield* gateProblems(component, at);
    else yield* agentProblems(flow, component, at);
  }
  for (const [index, { prompt_template }] of (flow.prompts ?? []).entries())
    for (const role of ['system', 'user'] as const) {
      const text = prompt_template[role] ?? '';
      const path = ['prompts', index, 'prompt_template', role];
      yield* hiddenTextProblems(text, path);
      yield* templateProblems(text, path);
    }
}

export function* hiddenTextProblems(prompt: string, path: Path): Iterable<FlowProblem> {
  for (const [pattern, what] of HIDDEN_TEXT)
    if (pattern.test(prompt)) yield refused('prompt-text', path, `the prompt holds ${what}`);
}

function inputNames({ inputs = [] }: FlowComponent): string[] {
  return inputs.map((input) => input.as);
}

function* templateProblems(text: string, path: Path): Iterable<FlowProblem> {
  const { fault } = readTemplate(text);
  if (fault) yield broken('template', path, fault);
}

function* stepProblems(step: ComponentOf<'DeterministicStepComponent'>, at: Path): Iterable<FlowProblem> {
  yield* toolProblems(step.tool_name, [...at, 'tool_name']);
  if (step.toolset && !step.toolset.includes(step.tool_name))
    yield refused('tool', [...at, 'toolset'], `the toolset lacks ${step.tool_name}`);
  const fault = parameterFault(step.tool_name, inputNames(step));
  if (fault) yield refused('parameter', [...at, 'inputs'], fault);
  if (step.ui_role_as === 'agent')
    yield refused('component', [...at, 'ui_role_as'], 'a deterministic step can appear only as a tool');
  for (const [index, { from, literal }] of (step.inputs ?? []).entries())
    if (literal && /\{\{\s*\w+\s*\}\}/.test(from))
      yield flowWarning('template', [...at, 'inputs', index], 'a literal is not a template: {{ }} stays as typed');
}

function* gateProblems(gate: ComponentOf<'HumanInputComponent'>, at: Path): Iterable<FlowProblem> {
  if (gate.ui_log_events && !GATE_EVENTS.every((event) => gate.ui_log_events?.includes(event)))
    yield refused('component', [...at, 'ui_log_events'], `a gate must log both ${GATE_EVENTS.join(' and ')}`);
  const path = [...at, 'message_template'];
  yield* templateProblems(gate.message_template, path);
  const given = inputNames(gate);
  for (const variable of readTemplate(gate.message_template).variables ?? [])
    if (!given.includes(variable))
      yield broken('template', path, `no input is named ${variable}${suggestion(variable, given)}`);
}

function* agentProblems(
  flow: Flow,
  agent: ComponentOf<'AgentComponent' | 'OneOffComponent'>,
  at: Path,
): Iterable<FlowProblem> {
  if (!agent.toolset) yield refused('component', at, `${agent.name} needs a toolset; write toolset: [] for none`);
  for (const [index, tool] of (agent.toolset ?? []).entries())
    for (const name of typeof tool === 'string' ? [tool] : Object.keys(tool))
      yield* toolProblems(name, [...at, 'toolset', index]);

  // With a version, the prompt is one of the engine's own.
  if (agent.prompt_version) return;
  const { prompt_id: id, inputs = [] } = agent;
  const template = flow.prompts?.find(({ prompt_id }) => prompt_id === id)?.prompt_template;
  if (!template) {
    const known = flow.prompts?.map(({ prompt_id }) => prompt_id) ?? [];
    yield broken('prompt', [...at, 'prompt_id'], `prompts has no ${id}${suggestion(id, known)}`);
    return;
  }
  const { variables } = readTemplate(`${template.system ?? ''}\n${template.user ?? ''}`);
  if (!variables) return;
  if (agent.type === 'AgentComponent') for (const name of GIVEN_TO_AGENTS) variables.delete(name);
  for (const variable of variables)
    if (!inputNames(agent).includes(variable))
      yield refused('prompt', [...at, 'inputs'], `the prompt ${id} uses ${variable}, and no input has that name`);
  for (const [index, input] of inputs.entries())
    if (!input.optional && !variables.has(input.as))
      yield refused('prompt', [...at, 'inputs', index], `the prompt ${id} takes no input named ${input.as}`);
}
