import { posix } from 'node:path';
import type { JsonPointer } from '../../../core/formats/parsed.ts';
import { type Contract, type Files, Place, type Unresolved } from './place.ts';
import { type ContractSource, isFields } from './source.ts';

const REMOTE = /^([a-z][a-z0-9+.-]+:|\/\/)/i;

/** The path of the file that a reference leads to, unless that is its own or a remote one. */
export function referredFile(from: ContractSource, ref: string): string | undefined {
  const [file = ''] = ref.split('#');
  if (file === '' || REMOTE.test(file) || from.anchors.has(file)) return undefined;
  const path = unescaped(file).replaceAll('\\', '/');
  return posix.isAbsolute(path) ? path : posix.join(posix.dirname(from.path), path);
}

/** Whether the text claims to be a contract. It need not parse: a broken contract must not go unnoticed. */
export function looksLikeContract(text: string): boolean {
  if (/^\s*\{/.test(text)) return /"(openapi|swagger)"\s*:\s*"?[1-4]\b/.test(text) && /"(info|paths)"\s*:/.test(text);
  return /^["']?(openapi|swagger)["']?\s*:\s*["']?\d/m.test(text);
}

export class LoadedContract implements Contract {
  readonly top: Place;
  readonly version: Contract['version'];
  readonly files: Files;
  readonly #resolved = new Map<ContractSource, Map<string, Place | Unresolved>>();

  constructor(root: ContractSource, files: Files) {
    this.top = new Place(this, root, root.root);
    this.files = files;
    this.version = versionOf(this.top);
  }

  get schemas(): Place {
    return this.version === '2.0' ? this.top.get('definitions') : this.top.get('components').get('schemas');
  }

  resolve(from: ContractSource, ref: string): Place | Unresolved {
    const known = this.#resolved.get(from) ?? new Map<string, Place | Unresolved>();
    const found = known.get(ref) ?? this.#find(from, ref);
    this.#resolved.set(from, known.set(ref, found));
    return found;
  }

  at(source: ContractSource, pointer: JsonPointer): Place {
    return pointer.reduce((place, key) => place.get(key), new Place(this, source, source.root));
  }

  #find(from: ContractSource, ref: string): Place | Unresolved {
    const [file = '', fragment = ''] = ref.split('#');
    if (REMOTE.test(file) && !from.anchors.has(file)) return { target: ref, why: 'remote' };
    const path = referredFile(from, ref);
    const source = path === undefined ? from : (this.files.get(path) ?? 'missing');
    if (typeof source === 'string') return { target: source === 'missing' ? ref : `${path}#${fragment}`, why: source };

    const keys = unescaped(fragment).split('/').slice(1);
    const pointer = /^[^/]/.test(fragment)
      ? source.anchors.get(`#${fragment}`)
      : [...(from.anchors.get(file) ?? []), ...keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))];
    const place = pointer && this.at(source, fragment === '/' ? [] : pointer);
    return place?.exists ? place : { target: ref, why: 'missing' };
  }
}

/** The end of a chain of references. One that cannot be followed stays as it is: see `unresolvedTarget`. */
export function follow(start: Place): Place {
  const seen = new Set<unknown>();
  for (let place = start; ; ) {
    const ref = place.text('$ref');
    const next = ref === undefined ? undefined : place.contract.resolve(place.source, ref);
    if (!(next instanceof Place)) return place;
    if (seen.has(next.value)) return start.refuse(`$ref ${ref} leads back to itself. Point it at a definition.`);
    seen.add(next.value);
    place = next;
  }
}

export function unresolvedTarget(place: Place): string | undefined {
  const ref = place.text('$ref');
  const found = ref === undefined ? undefined : place.contract.resolve(place.source, ref);
  return found instanceof Place ? undefined : found?.target;
}

function versionOf(top: Place): Contract['version'] {
  const declared = top.get(top.read('openapi') === undefined ? 'swagger' : 'openapi');
  if (!isFields(top.value) || !declared.exists) {
    return top.refuse('not an OpenAPI or Swagger document: it has no openapi or swagger field. Name the root file.');
  }
  const name = `${declared.key} ${declared.value}`;
  if (/^swagger 2(\.0)*$/.test(name)) return '2.0';
  if (/^openapi 3($|\.0\b)/.test(name)) return '3.0';
  if (/^openapi 3\.1\b/.test(name)) return '3.1';
  return declared.refuse(`${name} is not supported. Use Swagger 2.0, or OpenAPI 3.0 or 3.1.`);
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A bare percent sign in a name is common, and means itself.
    return text;
  }
}
