import type { Unit } from '../align.ts';
import type { Arguments } from '../arguments.ts';
import type { Dialect } from '../dialect.ts';
import type { Fault } from '../finding.ts';
import type { Catalog } from '../formats/catalog.ts';

export interface Side {
  unit: Unit;
  /** The plural forms that hold a text. */
  texts: string[];
  args: Arguments;
}

/** One message beside its translation, and what is known of their catalogs. */
export interface Comparison {
  source: Side;
  target: Side;
  catalog: Catalog;
  dialect: Dialect;
  /** Set when its plural rules are known. */
  locale?: string;
  /** The target is in the source's language, as en-GB is in en. */
  sameLanguage: boolean;
  maxLengthRatio: number;
  /** Whether a source message in the same group of keys takes this placeholder. */
  isPassedNearby: (placeholder: string) => boolean;
}

export type Check = (comparison: Comparison) => Fault | undefined;
