import type { JsonPointer } from '../../../core/formats/parsed.ts';
import { PermitError } from '../../../core/model/errors.ts';
import { type ContractSource, isFields } from './source.ts';

/** Why a file was not read: it is beyond reach and known to be the same on both sides, beyond reach, or not there. */
export type UnreadReference = 'unchanged' | 'outside' | 'missing';

export interface Unresolved {
  target: string;
  why: UnreadReference | 'remote';
}

export type Files = ReadonlyMap<string, ContractSource | UnreadReference>;

/** A root file and the files that it refers to. */
export interface Contract {
  top: Place;
  version: '2.0' | '3.0' | '3.1';
  files: Files;
  /** The named schemas of the root file. */
  schemas: Place;
  resolve(from: ContractSource, ref: string): Place | Unresolved;
  at(source: ContractSource, pointer: JsonPointer): Place;
}

/** A value in a contract, and where it is written. The value of a key that is not there is undefined. */
export class Place {
  readonly contract: Contract;
  readonly source: ContractSource;
  readonly value: unknown;
  readonly parent: Place | undefined;
  readonly key: string;

  constructor(contract: Contract, source: ContractSource, value: unknown, parent?: Place, key = '') {
    this.contract = contract;
    this.source = source;
    this.value = value;
    this.parent = parent;
    this.key = key;
  }

  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get pointer(): JsonPointer {
    return this.parent ? [...this.parent.pointer, this.key] : [];
  }

  read(key: string): unknown {
    const { value } = this;
    return typeof value === 'object' && value !== null && Object.hasOwn(value, key)
      ? Reflect.get(value, key)
      : undefined;
  }

  text(key: string): string | undefined {
    const value = this.read(key);
    return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
  }

  get(key: string): Place {
    return new Place(this.contract, this.source, this.read(key), this, key);
  }

  /** The members of a map. Anything else in its place is malformed, and must not pass for an empty one. */
  members(): Place[] {
    if (isFields(this.value)) return Object.keys(this.value).map((key) => this.get(key));
    const isEmpty = !this.exists || (Array.isArray(this.value) && this.value.length === 0);
    return isEmpty ? [] : this.refuse(`${this.key} must be a map. Fix the contract.`);
  }

  items(): Place[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.get(String(index)));
    return this.exists ? this.refuse(`${this.key} must be a list. Fix the contract.`) : [];
  }

  /** Another value, reported as if it were written here. */
  holding(value: unknown): Place {
    return new Place(this.contract, this.source, value, this.parent, this.key);
  }

  refuse(why: string): never {
    throw new PermitError('UNREADABLE', `${this.source.path}:${this.source.linesOf([this.pointer])[0]}: ${why}`);
  }
}
