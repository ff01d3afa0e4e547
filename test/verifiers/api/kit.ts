import { judgeContracts } from '../../../src/verifiers/api/judge.ts';
import { LoadedContract } from '../../../src/verifiers/api/openapi/contract.ts';
import { parseContractSource } from '../../../src/verifiers/api/openapi/source.ts';

export const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
export const json = (schema: unknown) => ({ content: { 'application/json': { schema } } });
export const object = (properties: object, required: string[] = []) => ({ type: 'object', properties, required });

export function contract(operation: object, rest: object = {}) {
  return {
    openapi: '3.1.0',
    info: { title: 'Shop', version: '1' },
    paths: { '/orders': { post: operation } },
    ...rest,
  };
}

export const sending = (schema: unknown, schemas = {}) =>
  contract({ requestBody: json(schema) }, { components: { schemas } });
export const answering = (schema: unknown, schemas = {}) =>
  contract({ responses: { 200: json(schema) } }, { components: { schemas } });

/** Text is taken as YAML, anything else is written as JSON. */
export function judge(base: unknown, head: unknown) {
  const load = (name: string, document: unknown) => {
    const source =
      typeof document === 'string'
        ? parseContractSource(`${name}.yaml`, document)
        : parseContractSource(`${name}.json`, JSON.stringify(document, null, 2));
    return new LoadedContract(source, new Map([[source.path, source]]));
  };
  return judgeContracts([{ base: load('base', base), head: load('head', head) }]).verdict;
}

export const worst = (base: unknown, head: unknown) => judge(base, head).evidence[0]?.class ?? 'cosmetic';
