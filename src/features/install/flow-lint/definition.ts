import * as z from 'zod';

const Name = z.string().regex(/^\w+$/, 'expected only letters, digits and _');
const Texts = z.array(z.string());
const events = (...names: string[]): z.ZodOptional<z.ZodType<string[]>> => z.array(z.enum(names)).optional();
const TOOL_EVENTS = ['on_tool_execution_success', 'on_tool_execution_failed'];
export const GATE_EVENTS = ['on_user_input_prompt', 'on_user_response'];

/** A bare path stands for a mapping that is named after the path's last word. */
const Input = z.preprocess(
  (value) => (typeof value === 'string' ? { from: value, as: value.split(/[:.]/).at(-1) } : value),
  z.strictObject({
    from: z.string('expected text: put a number or boolean in quotes'),
    as: z.string(),
    literal: z.boolean().optional(),
    optional: z.boolean().optional(),
  }),
);
export type Input = z.infer<typeof Input>;

const Plain = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const ToolOptions = z.record(z.string(), z.union([Plain, z.array(Plain), z.record(z.string(), Plain)]));
const ToolsWithOptions = z.record(z.string(), ToolOptions).refine((tools) => Object.keys(tools).length > 0);
const Toolset = z.array(z.union([z.string(), ToolsWithOptions], "expected a tool's name, or its name with options"));

const VERSION = /^[~^]?\d+\.\d+\.\d+(-[\dA-Za-z-]+(\.[\dA-Za-z-]+)*)?(\+[\dA-Za-z-]+(\.[\dA-Za-z-]+)*)?$/;
const Role = z.enum(['agent', 'tool']).optional();
const common = { name: Name, inputs: z.array(Input).optional() };
const prompted = {
  prompt_id: z.string(),
  prompt_version: z.string().regex(VERSION, 'expected a version such as ^1.0.0').nullish(),
};

const Component = z.discriminatedUnion('type', [
  z.strictObject({
    ...common,
    type: z.literal('DeterministicStepComponent'),
    tool_name: z.string(),
    toolset: Texts.optional(),
    ui_log_events: events(...TOOL_EVENTS),
    ui_role_as: Role,
  }),
  z.strictObject({
    ...common,
    ...prompted,
    type: z.literal('AgentComponent'),
    toolset: Toolset.optional(),
    description: z.string().optional(),
    subagents: z.array(z.strictObject({ name: Name })).optional(),
    max_delegations: z.int().min(1).optional(),
    model_size_preference: z.enum(['small', 'large']).optional(),
    model_tags: Texts.optional(),
    ui_log_events: events(...TOOL_EVENTS, 'on_agent_final_answer', 'on_delegation', 'on_delegation_returns'),
    ui_role_as: Role,
  }),
  z.strictObject({
    ...common,
    ...prompted,
    type: z.literal('OneOffComponent'),
    toolset: Toolset.min(1),
    max_correction_attempts: z.int().min(0).optional(),
    ui_log_events: events(...TOOL_EVENTS, 'on_tool_call_input'),
  }),
  z.strictObject({
    ...common,
    type: z.literal('HumanInputComponent'),
    sends_response_to: Name,
    message_template: z.string(),
    interaction_type: z.enum(['approval', 'input']).optional(),
    ui_log_events: events(...GATE_EVENTS),
  }),
]);
export type FlowComponent = z.infer<typeof Component>;
export type ComponentOf<Type extends FlowComponent['type']> = Extract<FlowComponent, { type: Type }>;

const Router = z
  .strictObject({
    from: z.string(),
    to: z.string().optional(),
    condition: z.strictObject({ input: z.string(), routes: z.record(z.string(), z.string()) }).optional(),
  })
  .refine(({ to, condition }) => (to === undefined) !== (condition === undefined), 'expected either to or condition');
export type Router = z.infer<typeof Router>;

const Prompt = z.strictObject({
  prompt_id: z.string(),
  name: z.string(),
  unit_primitives: Texts,
  prompt_template: z.strictObject({
    system: z.string().optional(),
    user: z.string().optional(),
    placeholder: z.literal('history').optional(),
  }),
  params: z.strictObject({ timeout: z.int().min(1).optional(), vertex_location: z.string().optional() }).optional(),
});

const Field = z.strictObject({ type: z.string(), format: z.string().optional(), description: z.string().optional() });

/** A custom flow, as the AI Catalog of GitLab 19.3 takes it. */
export const Flow = z.strictObject({
  version: z.literal('v1'),
  environment: z.literal('ambient'),
  coding_environment: z.enum(['full', 'none']).optional(),
  components: z.array(Component).min(1),
  prompts: z.array(Prompt).optional(),
  routers: z.array(Router),
  flow: z.strictObject({
    entry_point: Name.optional(),
    inputs: z.array(z.strictObject({ category: z.string(), input_schema: z.record(z.string(), Field) })).optional(),
  }),
});
export type Flow = z.infer<typeof Flow>;
