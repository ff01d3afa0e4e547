export const LEDGER_BRANCH = 'permit/ledger';
export const LEDGER_REF = `refs/heads/${LEDGER_BRANCH}`;

/** Each append stores its segment anew, and a clone hashes every version of it, so segments are small. */
export const SEGMENT_RECORDS = 20;
const FOLDER_RECORDS = 1000;
export const MAX_RECORD_BYTES = 1024 * 1024;
export const MAX_SEGMENT_BYTES = SEGMENT_RECORDS * (MAX_RECORD_BYTES + 1);

/** The file that holds a record. Folder and file are each named for their first record. */
export function segmentPath(seq: number): string {
  const first = (size: number): string => String(seq - (seq % size)).padStart(9, '0');
  return `records/${first(FOLDER_RECORDS)}/${first(SEGMENT_RECORDS)}.jsonl`;
}

/** It names no merge request: GitLab would post a cross-reference there. */
export function commitMessage({ seq, type }: { seq: number; type: string }): string {
  return `Record ${seq}: ${type}\n\n[skip ci]\n`;
}

/** A hint for finding the newest sound commit under foreign ones. Nothing is trusted on its word. */
export function seqInSubject(subject: string): number | undefined {
  const seq = /^Record (\d{1,9}):/.exec(subject)?.[1];
  return seq === undefined ? undefined : Number(seq);
}
