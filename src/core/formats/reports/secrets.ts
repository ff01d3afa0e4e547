import { createHash } from 'node:crypto';
import type { ScanFinding } from '../../model/reports.ts';

const ABOUT_SECRETS =
  /secret|passw|credential|hard.?coded|gitleaks|trufflehog|(api|access|private|auth|bearer)[\W_]?(key|token)|\b(B10[5-7]|S10[5-7]|G101|CWE-(259|321|798))\b/i;

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

/**
 * A check that looks for secrets may quote the one it found, so its message is withheld and a digest tells its
 * findings apart. `about` is whatever else describes the check, such as the tool's name and the rule's tags.
 */
export function printable(
  rule: string,
  message: string,
  about = '',
  extract?: string,
): Pick<ScanFinding, 'message' | 'subject'> {
  if (!ABOUT_SECRETS.test(`${rule} ${about} ${message}`)) return { message };
  return { message: `${rule} (text withheld: it may quote a secret)`, subject: digest(extract || message) };
}
