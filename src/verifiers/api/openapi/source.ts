import { parseJsonFile } from '../../../core/formats/json-file.ts';
import type { JsonPointer, Parsed } from '../../../core/formats/parsed.ts';
import { PermitError } from '../../../core/model/errors.ts';
import { parseYaml } from './yaml.ts';

export const MAX_CONTRACT_BYTES = 64 * 1024 * 1024;
const MAX_DEPTH = 200;

/** One JSON or YAML file of a contract. */
export interface ContractSource extends Parsed {
  path: string;
  /** Each distinct reference outside examples and extensions, with its first place. */
  refs: Map<string, JsonPointer>;
  /** What `$id` and `$anchor` name. */
  anchors: Map<string, JsonPointer>;
  dynamicRef?: JsonPointer;
}

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parseContractSource(path: string, text: string): ContractSource {
  const isJson = /\.json$/i.test(path) || (!/\.ya?ml$/i.test(path) && /^\s*\{/.test(text));
  const source = { path, ...(isJson ? parseJsonFile : parseYaml)(path, text), refs: new Map(), anchors: new Map() };
  survey(source);
  return source;
}

/** Under these, keys are names that the author chose: a property may well be called `example`. */
const NAMED =
  /^(properties|definitions|\$defs|schemas|headers|parameters|responses|requestBodies|callbacks|webhooks|x-webhooks)$/;
const LITERAL = /^(examples?|description|default|enum|const|x-(?!webhooks$|ms-paths$).*)$/;

function survey(source: ContractSource): void {
  const trail: string[] = [];
  const visit = (value: object, named: boolean, literal: boolean): void => {
    if (trail.length > MAX_DEPTH) {
      const place = `${source.path}:${source.linesOf([trail])[0]}`;
      throw new PermitError('TOO_LARGE', `${place}: nesting is over the limit of ${MAX_DEPTH} levels. Use $ref.`);
    }
    for (const key in value) {
      const child = (value as Fields)[key];
      if (typeof child === 'object' && child !== null) {
        trail.push(key);
        visit(child, !named && NAMED.test(key), literal || (!named && LITERAL.test(key)));
        trail.pop();
      } else if (typeof child === 'string' && !literal) note(key, child);
    }
  };
  const note = (key: string, text: string): void => {
    if (key === '$ref' || (trail.at(-2) === 'discriminator' && /[/#]|\.(json|ya?ml)$/.test(text))) {
      if (!source.refs.has(text)) source.refs.set(text, [...trail, key]);
    } else if (key === '$id') source.anchors.set(text, [...trail]);
    else if (key === '$anchor') source.anchors.set(`#${text}`, [...trail]);
    else if (key === '$dynamicRef') source.dynamicRef ??= [...trail, key];
  };
  if (typeof source.root === 'object' && source.root !== null) visit(source.root, false, false);
}
