import type * as z from 'zod';
import { ChatAgent, isChatAgent } from './chat-agent.ts';
import { componentProblems, hiddenTextProblems } from './components.ts';
import { Flow } from './definition.ts';
import { graphProblems } from './graph.ts';
import type { FlowFinding } from './model.ts';
import { pathProblems } from './paths.ts';
import { type FlowProblem, refused } from './problem.ts';
import { readSource } from './source.ts';
import { toolProblems } from './tools.ts';

const MAX_YAML_BYTES = 40 * 1024;
/** GitLab stores the data and the text together, as JSON. */
const MAX_STORED_BYTES = 80 * 1024;

const bytes = (text: string): number => new TextEncoder().encode(text).length;

/** What the AI Catalog would refuse in a flow or a chat agent, and what it would accept and then fail to run. */
export function lintFlow(text: string): FlowFinding[] {
  if (bytes(text) > MAX_YAML_BYTES)
    return [{ line: 1, severity: 'refused', rule: 'size', message: 'the YAML is over 40 KiB' }];
  const { data, findings, lineOf } = readSource(text);
  if (data === undefined) return findings;
  const problems = isChatAgent(data) ? agentProblems(data) : flowProblems(data, text);
  const placed = [...problems].map(({ path, ...problem }) => ({ line: lineOf(path), ...problem }));
  return [...findings, ...placed].sort((a, b) => a.line - b.line);
}

function* flowProblems(data: unknown, text: string): Iterable<FlowProblem> {
  const { data: flow, error } = Flow.safeParse(data, { reportInput: true });
  if (error) return yield* error.issues.flatMap(schemaProblems);
  if (bytes(JSON.stringify([data, text])) > MAX_STORED_BYTES) yield refused('size', [], 'stored, it is over 80 KiB');
  yield* graphProblems(flow);
  yield* componentProblems(flow);
  yield* pathProblems(flow);
}

function* agentProblems(data: unknown): Iterable<FlowProblem> {
  const { data: agent, error } = ChatAgent.safeParse(data, { reportInput: true });
  if (error) return yield* error.issues.flatMap(schemaProblems);
  for (const key of ['system_prompt', 'user_prompt'] as const) yield* hiddenTextProblems(agent[key] ?? '', [key]);
  for (const [index, tool] of agent.tools.entries()) yield* toolProblems(tool, ['tools', index]);
}

function schemaProblems(issue: z.core.$ZodIssue): FlowProblem[] {
  const { path } = issue;
  const at = (where: PropertyKey[], message: string): FlowProblem =>
    refused('schema', where, `${where.join('.') || 'the file'}: ${message}`);
  if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => at([...path, key], 'unknown key'));
  return [at(path, issue.input === undefined ? 'missing' : issue.message.replace(/^Invalid \w+: /, ''))];
}
