/** `refused`: the catalog will not save it. `broken`: it saves, then fails in a session. A warning fails nothing. */
export type FlowSeverity = 'refused' | 'broken' | 'warning';

export type FlowRule =
  | 'yaml'
  | 'size'
  | 'character'
  | 'alias'
  | 'key'
  | 'schema'
  | 'name'
  | 'tool'
  | 'parameter'
  | 'component'
  | 'prompt'
  | 'prompt-text'
  | 'template'
  | 'target'
  | 'router'
  | 'default-route'
  | 'route-key'
  | 'path'
  | 'gate'
  | 'unreachable';

export interface FlowFinding {
  line: number;
  severity: FlowSeverity;
  rule: FlowRule;
  message: string;
}

export interface FlowLint {
  schema: 'permit-flow-lint/1';
  ok: boolean;
  files: { file: string; findings: FlowFinding[] }[];
}
