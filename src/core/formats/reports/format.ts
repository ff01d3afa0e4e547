import type { Report } from '../../model/reports.ts';

export type Attributes = Record<string, string>;

/** Sees one document's elements as they stream past, the root included, so that no tree is built. */
export interface XmlReader {
  open(element: string, attributes: Attributes, parent: string | undefined): void;
  /** The parser gathers text only for a listener, so there is none until this says yes. Default: from the start. */
  wantsText?(): boolean;
  text?(text: string, element: string | undefined): void;
  close?(element: string): void;
  /** Undefined when the document only shares this format's root element. */
  finish(): Report | undefined;
}

export interface XmlFormat {
  roots: string[];
  start(): XmlReader;
}

/** Undefined when the document is of another format; throws when it is of this one and malformed. */
export type JsonFormat = (document: unknown) => Report | undefined;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
