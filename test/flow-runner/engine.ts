import { parse } from 'yaml';
import { redact, sanitise } from './sanitise.ts';

export type Status = 'completed' | 'error' | 'waiting' | 'cancelled';

export interface Input {
  from: string;
  as: string;
  literal?: boolean;
}

export interface Component {
  name: string;
  type: string;
  inputs?: Input[];
  [field: string]: any;
}

type ToolCall = (name: string, parameters: Record<string, any>) => Promise<string>;

/** What the graph needs from outside. A tool that throws makes its step `failed`. */
export interface Outside {
  tool(step: string, name: string, parameters: Record<string, any>): Promise<string>;
  /** `call` runs a tool as the model, and returns what the model would read. */
  model(prompt: { system: string; user: string }, call: ToolCall): string | Promise<string>;
}

const MAX_STEPS = 600;

/** A flow's graph and the state that the server keeps across a gate. It throws where the real engine would crash. */
export class Graph {
  readonly flow: any;
  readonly context: Record<string, any>;
  /** The components that ran, in order. */
  readonly path: string[] = [];
  /** The message of the gate that it last stopped at. */
  gate?: string;

  constructor(yaml: string, goal: string) {
    this.flow = parse(yaml, { maxAliasCount: 0 });
    if (this.flow.coding_environment !== 'none') throw new Error('The runner plays no job with a checkout.');
    this.context = { goal };
  }

  start(outside: Outside) {
    return this.runFrom(this.flow.flow.entry_point, outside);
  }

  /** Free text with no decision leaves the gate's output unset. */
  resume(approval: string | undefined, outside: Outside) {
    const gate = this.component(this.path.at(-1)!);
    const listener = this.component(gate.sends_response_to);
    if (listener.type !== 'AgentComponent' || !this.path.includes(listener.name))
      throw new Error(`${gate.name} answers to ${listener.name}, which is no agent that has run.`);
    if (approval) this.context[gate.name] = { approval };
    return this.runFrom(this.next(gate.name), outside);
  }

  private async runFrom(first: string, outside: Outside): Promise<Status> {
    for (let name = first; this.path.length < MAX_STEPS; name = this.next(name)) {
      if (name === 'end') return 'completed';
      if (name === 'abort') return 'error';
      // The engine stops silently before a component that has no router.
      if (!this.routerOf(name)) return 'completed';
      const component = this.component(name);
      this.path.push(name);
      if (component.type === 'HumanInputComponent') {
        this.gate = fill(component.message_template, this.inputsOf(component));
        return 'waiting';
      }
      const run = component.type === 'AgentComponent' ? this.ask : this.callTool;
      this.context[name] = await run.call(this, component, outside);
    }
    throw new Error(`More than ${MAX_STEPS} steps.`);
  }

  private async callTool(component: Component, outside: Outside): Promise<object> {
    try {
      const response = await outside.tool(component.name, component.tool_name, this.inputsOf(component));
      return { tool_responses: sanitise(response), error: null, execution_result: 'success' };
    } catch (error) {
      return { tool_responses: null, error: String(error), execution_result: 'failed' };
    }
  }

  private async ask(component: Component, outside: Outside): Promise<object> {
    const call: ToolCall = async (name, parameters) => {
      if (!component.toolset.includes(name)) return `Tool ${name} not found`;
      const clean = name === 'get_repository_file' ? redact : sanitise;
      return outside.tool(component.name, name, parameters).then(clean, String);
    };
    const { system, user } = this.flow.prompts.find(
      (each: any) => each.prompt_id === component.prompt_id,
    ).prompt_template;
    const inputs = this.inputsOf(component);
    return { final_answer: await outside.model({ system: fill(system, inputs), user: fill(user, inputs) }, call) };
  }

  private next(name: string): string {
    const { to, condition } = this.routerOf(name);
    if (to) return to;
    const value = String(this.lookUp(condition.input) ?? 'None');
    const target = Object.hasOwn(condition.routes, value) ? condition.routes[value] : condition.routes.default_route;
    if (!target) throw new Error(`The router of ${name} has no route for ${JSON.stringify(value)}.`);
    return target;
  }

  private inputsOf({ inputs = [] }: Component) {
    return Object.fromEntries(inputs.map((input) => [input.as, input.literal ? input.from : this.lookUp(input.from)]));
  }

  private lookUp(path: string) {
    const value = /^context:(.+)/
      .exec(path)![1]!
      .split('.')
      .reduce((parent, key) => parent?.[key], this.context);
    if (value === undefined) throw new Error(`Nothing is at ${path}.`);
    return value;
  }

  private routerOf(name: string) {
    return this.flow.routers.find((router: any) => router.from === name);
  }

  private component(name: string): Component {
    const found = this.flow.components.find((component: Component) => component.name === name);
    if (!found) throw new Error(`There is no component ${name}.`);
    return found;
  }
}

/** Plain variables only, which is all the Jinja that the flows use. Values are not rendered again. */
function fill(template: string, values: Record<string, unknown>) {
  return template.replace(/\{\{(.*?)\}\}/g, (_, name) => {
    if (!(name.trim() in values)) throw new Error(`The template's ${name.trim()} has no input.`);
    return String(values[name.trim()]);
  });
}
