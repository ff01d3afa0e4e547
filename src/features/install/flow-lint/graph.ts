import type { Flow, FlowComponent, Router } from './definition.ts';
import { broken, type FlowProblem, flowWarning, type Path, refused, suggestion } from './problem.ts';

const ENDINGS = ['end', 'abort'];

export function componentNamed(flow: Flow, name: string): FlowComponent | undefined {
  return flow.components.find((component) => component.name === name);
}

export function subagentsOf(component: FlowComponent | undefined): string[] {
  return component?.type === 'AgentComponent' ? (component.subagents ?? []).map(({ name }) => name) : [];
}

function targetsOf({ to, condition }: Router): { name: string; path: Path }[] {
  if (to !== undefined) return [{ name: to, path: ['to'] }];
  return Object.entries(condition?.routes ?? {}).map(([key, name]) => ({ name, path: ['condition', 'routes', key] }));
}

/** The components that a session can arrive at without having run `avoided`. */
function reachable(flow: Flow, avoided?: string): Set<string | undefined> {
  const reached = new Set([flow.flow.entry_point]);
  for (const name of reached) {
    if (name === undefined || name === avoided) continue;
    const routed = flow.routers.filter(({ from }) => from === name).flatMap(targetsOf);
    for (const next of [...routed.map((target) => target.name), ...subagentsOf(componentNamed(flow, name))])
      reached.add(next);
  }
  return reached;
}

export function alwaysRunsBefore(flow: Flow, earlier: string, later: string): boolean {
  return !reachable(flow, earlier).has(later);
}

export function* graphProblems(flow: Flow): Iterable<FlowProblem> {
  const names = flow.components.map(({ name }) => name);
  function* requireOneOf(known: string[], name: string, path: Path): Iterable<FlowProblem> {
    if (!known.includes(name)) yield refused('target', path, `no component is named ${name}${suggestion(name, known)}`);
  }

  const entry = flow.flow.entry_point;
  if (entry === undefined) yield refused('target', ['flow'], 'entry_point is missing');
  else yield* requireOneOf(names, entry, ['flow', 'entry_point']);

  for (const [index, router] of flow.routers.entries()) {
    const at = ['routers', index];
    yield* requireOneOf(names, router.from, [...at, 'from']);
    for (const { name, path } of targetsOf(router)) yield* requireOneOf([...names, ...ENDINGS], name, [...at, ...path]);
    if (flow.routers.findIndex(({ from }) => from === router.from) < index)
      yield refused('router', at, `${router.from} has a router already`);
    if (router.condition && !('default_route' in router.condition.routes))
      yield broken('default-route', [...at, 'condition', 'routes'], 'with no default_route, any other value crashes');
  }

  const reached = reachable(flow);
  const subagents = flow.components.flatMap(subagentsOf);
  for (const [index, component] of flow.components.entries()) {
    const { name } = component;
    const at = ['components', index];
    if (ENDINGS.includes(name) || names.indexOf(name) < index) {
      yield refused('name', [...at, 'name'], `the name ${name} is taken`);
      continue;
    }
    for (const subagent of subagentsOf(component)) yield* requireOneOf(names, subagent, [...at, 'subagents']);
    if (!reached.has(name)) {
      if (entry !== undefined && names.includes(entry))
        yield flowWarning('unreachable', at, `no route leads to ${name}`);
    } else if (!subagents.includes(name) && !flow.routers.some(({ from }) => from === name))
      yield broken('router', at, `${name} has no router of its own, so the session stops silently before it`);
    if (component.type === 'HumanInputComponent')
      yield* gateProblems(flow, name, component.sends_response_to, [...at, 'sends_response_to']);
  }
}

function* gateProblems(flow: Flow, gate: string, receiver: string, path: Path): Iterable<FlowProblem> {
  if (componentNamed(flow, receiver)?.type !== 'AgentComponent')
    yield broken('gate', path, `${receiver} is no AgentComponent, so the session crashes on resume`);
  else if (!alwaysRunsBefore(flow, receiver, gate))
    yield broken('gate', path, `${gate} can be reached before ${receiver} has run, and then crashes on resume`);
}
