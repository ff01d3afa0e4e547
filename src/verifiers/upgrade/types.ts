export type FindingKind =
  | 'removed-export'
  | 'removed-member'
  | 'export-shape'
  | 'signature'
  | 'deep-import'
  | 'require-esm'
  | 'engines'
  | 'peer'
  | 'install-script'
  | 'type-error'
  | 'changed-argument'
  | 'untyped'
  | 'not-followed'
  | 'not-compared';

export interface UpgradeProblem {
  kind: FindingKind;
  severity: 'breaks' | 'unsure';
  reason: string;
}

export interface CodePlace {
  file: string;
  line: number;
}

export interface UpgradeFinding extends UpgradeProblem, CodePlace {
  package: string;
}

export interface Upgrade {
  /** The name that the project imports. */
  name: string;
  /** The name in the registry, which differs for an alias. */
  published: string;
  from: string;
  to: string;
  /** The package.json files whose sources get this upgrade. Unset: all of them. */
  manifests?: string[];
}

export interface UpgradeJudgement {
  upgrade: Upgrade;
  findings: UpgradeFinding[];
  /** How many imports, members and calls were compared. */
  uses: number;
  notes: string[];
}

export function breaks(kind: FindingKind, reason: string): UpgradeProblem {
  return { kind, severity: 'breaks', reason };
}

export function unsure(kind: FindingKind, reason: string): UpgradeProblem {
  return { kind, severity: 'unsure', reason };
}
