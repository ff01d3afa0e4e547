import * as z from 'zod';
import type { SbomComponent, SbomReport, ScanFinding } from '../../model/reports.ts';
import { isObject } from './format.ts';
import { shaped } from './malformed.ts';

const WORST_FIRST = ['critical', 'high', 'medium', 'low', 'info', 'none'];

/** What generators write where they found no licence. */
const UNSTATED = /^\s*(noassertion|unknown)?\s*$/i;

const Components = z.lazy(() => {
  const text = z.string().nullish();
  const choice = z.object({ expression: text, license: z.object({ id: text, name: text, url: text }).nullish() });
  const licenses = z.array(choice).nullish();
  const evidence = z.object({ licenses }).nullish();
  return z
    .array(
      z.object({
        name: z.string(),
        group: text,
        version: text,
        licenses,
        evidence,
        components: z.unknown().optional(),
      }),
    )
    .nullish();
});
const Bom = z.lazy(() => {
  const ratings = z.array(z.object({ severity: z.string().nullish() })).nullish();
  return z.object({
    specVersion: z.string(),
    vulnerabilities: z.array(z.object({ id: z.string().default('unnamed'), ratings })).nullish(),
  });
});

export function readCycloneDx(document: unknown): SbomReport | undefined {
  if (!isObject(document) || !/^cyclonedx$/i.test(String(document.bomFormat))) return undefined;
  const { specVersion, vulnerabilities } = shaped(Bom, document, 'CycloneDX report');
  const findings = (vulnerabilities ?? []).map(({ id, ratings }): ScanFinding => {
    const severities = (ratings ?? []).map(({ severity }) => severity?.toLowerCase());
    const severity = WORST_FIRST.find((known) => severities.includes(known)) ?? 'unknown';
    return { rule: id, message: id, severity, fingerprints: [] };
  });
  return { kind: 'sbom', specVersion, components: flatten(document.components), findings };
}

function flatten(components: unknown): SbomComponent[] {
  return (shaped(Components, components, 'CycloneDX component list') ?? []).flatMap((component) => [
    {
      name: component.group ? `${component.group}/${component.name}` : component.name,
      version: component.version ?? undefined,
      licenses: licensesOf(component.licenses),
      detected: component.evidence?.licenses ? licensesOf(component.evidence.licenses) : undefined,
    },
    ...flatten(component.components),
  ]);
}

function licensesOf(choices: NonNullable<z.infer<typeof Components>>[number]['licenses']): string[] {
  return (choices ?? [])
    .map(({ expression, license }) => expression || license?.id || license?.name || license?.url || '')
    .filter((text) => !UNSTATED.test(text));
}
