import type { IncomingHttpHeaders } from 'node:http';

export interface LoggedRequest {
  kind: 'api' | 'git';
  method: string;
  /** As sent, without the query. */
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  /** An API call's parameters; for a push, `refs`. */
  body: any;
  /** An API call other than GET, HEAD and a GraphQL query; or the request of a push that carries its refs. */
  write: boolean;
  user?: string;
  /** Set once it is answered. */
  status?: number | 'hang' | 'drop';
}

export interface Match {
  kind?: 'api' | 'git';
  method?: string;
  /** A string matches the end of the path. */
  path?: string | RegExp;
  write?: boolean;
  user?: string;
  where?: (request: LoggedRequest) => boolean;
  /** Start at the nth match from now on. Default 1. */
  nth?: number;
  /** How many matches to act on. Default 1; `Infinity` for all. */
  times?: number;
}

export interface Fault {
  /** A status code; `hang` never answers; `drop` closes the connection. */
  with: number | 'hang' | 'drop';
  /** With `after`, the request takes effect and only its answer is lost. Default `before`. */
  when?: 'before' | 'after';
  /** Seconds, for a 429. Default 1. */
  retryAfter?: number;
  body?: string | object;
}

type Hook = (request: LoggedRequest) => unknown;

export interface Rule {
  match: Match;
  seen: number;
  /** How often it has acted. */
  hits: number;
  fault?: Fault;
  before?: Hook;
  after?: Hook;
  remove(): void;
}

function isMatch({ kind, method, path, write, user, where }: Match, request: LoggedRequest) {
  const exact = Object.entries({ kind, method, write, user });
  return (
    exact.every(([key, value]) => value === undefined || value === request[key as 'kind']) &&
    (path === undefined || (typeof path === 'string' ? request.path.endsWith(path) : path.test(request.path))) &&
    (where?.(request) ?? true)
  );
}

/** The request log, and the faults and hooks that a test has asked for. */
export class Control {
  requests: LoggedRequest[] = [];
  #rules = new Set<Rule>();

  add(match: Match, action: Pick<Rule, 'fault' | 'before' | 'after'>) {
    const rule: Rule = { match, seen: 0, hits: 0, ...action, remove: () => this.#rules.delete(rule) };
    this.#rules.add(rule);
    return rule;
  }

  removeRules() {
    this.#rules.clear();
  }

  /** Logs a request and returns the rules that act on it. */
  admit(request: LoggedRequest) {
    this.requests.push(request);
    return [...this.#rules].filter((rule) => {
      const { nth = 1, times = 1 } = rule.match;
      if (!isMatch(rule.match, request) || ++rule.seen < nth || rule.hits >= times) return false;
      rule.hits++;
      return true;
    });
  }
}
