declare module 'gettext-parser' {
  export interface PoEntry {
    msgctxt?: string;
    msgid: string;
    msgid_plural?: string;
    msgstr?: string[];
    comments?: { flag?: string };
  }

  export interface PoFile {
    headers?: Record<string, string>;
    /** By context, then by msgid. */
    translations: Record<string, Record<string, PoEntry>>;
  }

  export const po: { parse(input: string | Uint8Array): PoFile };
}
