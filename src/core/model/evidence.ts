export type Absence = 'missing' | 'expired' | 'forbidden' | 'unreadable' | 'pending';

/** Where a person can look: a job and its link, or a file. */
export interface EvidenceSource {
  name: string;
  url?: string;
}

export interface Present<T> {
  state: 'present';
  value: T;
  commit: string;
  source: EvidenceSource;
}

export interface Absent {
  state: Absence;
  /** Reads as the end of a sentence: "the report of job lint has expired". */
  detail: string;
  source?: EvidenceSource;
}

/** Not knowing is a value. Absent evidence never verifies a claim and never contradicts one. */
export type Evidence<T> = Present<T> | Absent;

export function present<T>(value: T, commit: string, source: EvidenceSource): Present<T> {
  return { state: 'present', value, commit, source };
}

export function absent(state: Absence, detail: string, source?: EvidenceSource): Absent {
  return { state, detail, source };
}

export function isPresent<E extends Evidence<unknown>>(evidence: E): evidence is Exclude<E, Absent> {
  return evidence.state === 'present';
}

export function isAbsent<T>(evidence: Evidence<T>): evidence is Absent {
  return evidence.state !== 'present';
}
