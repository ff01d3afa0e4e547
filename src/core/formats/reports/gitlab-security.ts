import * as z from 'zod';
import type { FindingsReport, ScanFinding, ScanType } from '../../model/reports.ts';
import { isObject } from './format.ts';
import { shaped } from './malformed.ts';
import { digest, printable } from './secrets.ts';

const SCAN_TYPES: ScanType[] = ['sast', 'secret_detection', 'dependency_scanning', 'container_scanning'];

const SecurityReport = z.lazy(() => {
  const text = z.string().nullish();
  const signatures = z.array(z.object({ algorithm: z.string(), value: z.string() })).nullish();
  const vulnerability = z.object({
    category: text,
    name: text,
    message: text,
    severity: text,
    raw_source_code_extract: text,
    identifiers: z
      .array(z.object({ type: z.string(), name: text, value: z.union([z.string(), z.number()]) }))
      .nullish(),
    location: z
      .object({
        file: text,
        image: text,
        start_line: z.coerce.number().optional().catch(undefined),
        dependency: z.object({ package: z.object({ name: text }).nullish() }).nullish(),
      })
      .nullish(),
    tracking: z.object({ items: z.array(z.object({ signatures })).nullish() }).nullish(),
  });
  return z.object({
    version: z.string().optional(),
    scan: z.object({ type: z.string().optional(), status: z.string().optional() }).nullish(),
    vulnerabilities: z.array(vulnerability),
  });
});
type Vulnerability = z.infer<typeof SecurityReport>['vulnerabilities'][number];

export function readGitLabSecurity(document: unknown): FindingsReport | undefined {
  if (!isObject(document)) return undefined;
  const described = isObject(document.scan) && 'scanner' in document.scan;
  const listed = 'vulnerabilities' in document && (typeof document.version === 'string' || isObject(document.scan));
  if (!described && !listed) return undefined;

  const { version, scan: declared, vulnerabilities } = shaped(SecurityReport, document, 'security report');
  const type = vulnerabilities.map(typeOf).find(Boolean) ?? declared?.type?.toLowerCase();
  const scan = SCAN_TYPES.find((known) => known === type);
  return {
    kind: 'findings',
    format: 'gitlab-security',
    scan,
    scanFailed: (declared?.status?.toLowerCase() ?? 'success') !== 'success',
    findings: vulnerabilities.map((vulnerability) => toFinding(vulnerability, scan)),
    declared: { version, ...declared },
  };
}

function typeOf({ category, location, identifiers }: Vulnerability): ScanType | undefined {
  const stated = SCAN_TYPES.find((known) => known === category);
  if (stated) return stated;
  if (location?.image) return 'container_scanning';
  if (location?.dependency?.package?.name) return 'dependency_scanning';
  return /^(gitleaks|trufflehog)/.test(identifiers?.[0]?.type ?? '') ? 'secret_detection' : undefined;
}

function toFinding(vulnerability: Vulnerability, scan: ScanType | undefined): ScanFinding {
  const { identifiers, location, tracking, severity } = vulnerability;
  const first = identifiers?.[0];
  const rule = first ? `${first.type}:${first.value}` : 'unnamed';
  const signatures = tracking?.items?.flatMap((item) => item.signatures ?? []) ?? [];
  return {
    rule,
    ...describe(vulnerability, rule, scan),
    severity: severity?.toLowerCase() ?? 'unknown',
    file: location?.file ?? undefined,
    line: location?.start_line || undefined,
    // A signature names only a place, where several rules may fire; a secret's may be the secret itself.
    fingerprints: signatures.map(({ algorithm, value }) => digest(`${rule}\n${algorithm}\n${value}`)),
  };
}

function describe(
  vulnerability: Vulnerability,
  rule: string,
  scan: ScanType | undefined,
): Pick<ScanFinding, 'message' | 'subject'> {
  const { name, message, identifiers, location, raw_source_code_extract: extract } = vulnerability;
  const title = name || message || identifiers?.[0]?.name || rule;
  if (scan === 'secret_detection') {
    // With no extract to look for, only the rule's own name is known to be free of the secret.
    if (!extract) return { message: identifiers?.[0]?.name || rule };
    return { message: title.includes(extract.trim()) ? rule : title, subject: digest(extract.trim()) };
  }
  const subject = location?.dependency?.package?.name;
  return subject ? { message: title, subject } : printable(rule, title, '', extract?.trim());
}
