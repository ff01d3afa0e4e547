import { follow, unresolvedTarget } from './contract.ts';
import type { Contract, Place } from './place.ts';
import { readServers, type Server } from './servers.ts';

const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace'];

export interface Operation {
  /** As a person writes it: `GET /pets/{id}`. */
  name: string;
  method: string;
  path: string;
  /** The same for two operations that share their URLs. */
  key: string;
  at: Place;
  pathItem: Place;
  servers: Server[];
  /** In a webhook or callback the API sends the request and the client answers. */
  reversed: boolean;
  /** Set when the whole path is behind a reference that cannot be followed. */
  unresolved?: string;
}

export function readOperations({ top }: Contract): Operation[] {
  const inMaps = (...keys: string[]): Place[] => keys.flatMap((key) => pathItems(top.get(key)));
  return [
    ...inMaps('paths', 'x-ms-paths').flatMap((item) => operationsOf(item, '', false)),
    ...inMaps('webhooks', 'x-webhooks').flatMap((item) => operationsOf(item, 'webhook ', true)),
  ];
}

export function readCallbacks({ at, name, reversed }: Operation): Operation[] {
  const callbacks = follow(at.get('callbacks')).members();
  return callbacks.flatMap((callback) =>
    pathItems(callback).flatMap((item) => operationsOf(item, 'callback ', !reversed, ` (${callback.key} of ${name})`)),
  );
}

/** The path without the names of its parameters, which are not on the wire. */
export function pathShape(path: string): string {
  return path.replace(/\{[^}]*\}/g, '{}');
}

function pathItems(map: Place): Place[] {
  const target = follow(map);
  if (unresolvedTarget(target) !== undefined) return [target];
  return target.members().filter((item) => !item.key.startsWith('x-'));
}

function operationsOf(written: Place, kind: string, reversed: boolean, suffix = ''): Operation[] {
  const [path, target] = [written.key, follow(written)];
  const operation = (method: string, at: Place, pathItem: Place): Operation => ({
    name: `${kind}${method} ${path}${suffix}`,
    key: `${kind}${method} ${kind ? path : pathShape(path)}`,
    servers: kind ? [] : readServers(at, pathItem),
    method,
    path,
    at,
    pathItem,
    reversed,
  });
  // A path item may have fields of its own beside its reference.
  const own = [...new Set([written, target])].flatMap((item) =>
    item
      .members()
      .filter((member) => METHODS.includes(member.key.toLowerCase()))
      .map((member) =>
        operation(member.key.toUpperCase(), follow(member), written.read('parameters') ? written : target),
      ),
  );
  const unresolved = unresolvedTarget(target);
  return unresolved === undefined ? own : [...own, { ...operation('*', written, written), unresolved }];
}
