import type { Unit } from '../align.ts';
import type { Arguments } from '../arguments.ts';
import type { MessageDialect } from '../dialect.ts';
import type { Fault } from '../finding.ts';
import type { Catalog } from '../formats/catalog.ts';

export interface MessageSide {
  unit: Unit;
  /** The plural forms that hold a text. */
  texts: string[];
  args: Arguments;
}

/** One message beside its translation, and what is known of their catalogs. */
export interface MessagePair {
  source: MessageSide;
  target: MessageSide;
  catalog: Catalog;
  dialect: MessageDialect;
  /** Set when its plural rules are known. */
  locale?: string;
  /** The target is in the source's language, as en-GB is in en. */
  sameLanguage: boolean;
  maxLengthRatio: number;
  /** Whether a source message in the same group of keys takes this placeholder. */
  isPassedNearby: (placeholder: string) => boolean;
}

export type TranslationCheck = (comparison: MessagePair) => Fault | undefined;
