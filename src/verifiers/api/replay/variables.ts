import { randomInt, randomUUID } from 'node:crypto';
import { PermitError } from '../../../core/model/errors.ts';

const REFERENCE = /\{\{([^{}]+)\}\}/g;
const FROM_RESPONSE = /^([^.]+)\.response\.(body|headers)\.(.+)$/;
const MAX_NESTING = 10;

const GENERATED: [RegExp, (...words: string[]) => string | number][] = [
  [/^\$(guid|uuid|random\.uuid)$/, () => randomUUID()],
  [/^\$timestamp$/, () => Math.floor(Date.now() / 1000)],
  [/^\$(isoTimestamp|datetime iso8601)$/, () => new Date().toISOString()],
  [/^\$randomInt( \d+ \d+)?$/, (_, least = '0', limit = '1000') => randomInt(Number(least), Number(limit))],
];

export interface KnownValues {
  variables: ReadonlyMap<string, string>;
  /** The answers so far to the requests that have a name. */
  responses: ReadonlyMap<string, { headers: Record<string, unknown>; json?: unknown } | undefined>;
}

/** Replaces the file's own variables, and leaves those that only a run can know. */
export function withConstants(text: string, variables: KnownValues['variables'], depth = 0): string {
  return text.replace(REFERENCE, (whole, name: string) => {
    const value = variables.get(name.trim());
    if (value === undefined) return whole;
    if (depth > MAX_NESTING) throw new PermitError('UNREADABLE', `${whole} is defined by itself`);
    return withConstants(value, variables, depth + 1);
  });
}

/** Throws NOT_FOUND when an earlier response lacks a value, and UNREADABLE when nothing could give one. */
export function filledIn(text: string, { variables, responses }: KnownValues): string {
  return withConstants(text, variables).replace(REFERENCE, (whole, reference: string) => {
    const name = reference.trim();
    const generate = GENERATED.find(([pattern]) => pattern.test(name))?.[1];
    if (generate) return String(generate(...name.split(' ')));
    const [, request, part, path = ''] = FROM_RESPONSE.exec(name) ?? [];
    if (request === undefined) {
      const ways = `define it as @${name} = VALUE, or take it from a response, as in {{login.response.body.$.token}}`;
      throw new PermitError('UNREADABLE', `${whole} has no value: ${ways}`);
    }
    if (!responses.has(request)) throw new PermitError('UNREADABLE', `no earlier request is named ${request}`);
    const response = responses.get(request);
    const value = part === 'headers' ? response?.headers[path.toLowerCase()] : valueAt(response?.json, path);
    if (value === undefined) throw new PermitError('NOT_FOUND', `no earlier response has ${whole}`);
    return typeof value === 'string' ? value : JSON.stringify(value);
  });
}

/** A JSONPath of names and indexes, or `*` for the whole. */
function valueAt(json: unknown, path: string): unknown {
  const steps = path.replace(/^[$*]/, '').match(/[^.[\]'"]+/g) ?? [];
  return steps.reduce((value: unknown, step) => (value as Record<string, unknown> | undefined)?.[step], json);
}
