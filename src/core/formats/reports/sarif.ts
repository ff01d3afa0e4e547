import * as z from 'zod';
import type { FindingsReport, ScanFinding } from '../../model/reports.ts';
import { isObject } from './format.ts';
import { malformed, shaped } from './malformed.ts';
import { digest, printable } from './secrets.ts';

const Log = z.lazy(() => {
  const text = z.string().nullish();
  const index = z.number().nullish();
  const message = z.object({ text }).nullish();
  const prints = z.record(z.string(), z.unknown()).nullish();
  const rule = z.object({
    id: text,
    defaultConfiguration: z.object({ level: text }).nullish(),
    messageStrings: z.record(z.string(), message).nullish(),
    properties: z.object({ tags: z.array(z.string()).optional().catch(undefined) }).nullish(),
  });
  const component = z.object({ name: text, rules: z.array(rule).nullish() });
  const artifactLocation = z.object({ uri: text, index }).nullish();
  const region = z.object({ startLine: index, snippet: message }).nullish();
  const result = z.object({
    ruleId: text,
    ruleIndex: index,
    rule: z.object({ id: text, index, toolComponent: z.object({ index }).nullish() }).nullish(),
    kind: text,
    level: text,
    baselineState: text,
    message: z.object({ text, id: text, arguments: z.array(z.string()).nullish() }).nullish(),
    locations: z.array(z.object({ physicalLocation: z.object({ artifactLocation, region }).nullish() })).nullish(),
    suppressions: z.array(z.object({ status: text })).nullish(),
    fingerprints: prints,
    partialFingerprints: prints,
  });
  const run = z.object({
    tool: z.object({ driver: component, extensions: z.array(component).nullish() }),
    invocations: z.array(z.object({ executionSuccessful: z.boolean().nullish() })).nullish(),
    artifacts: z.array(z.object({ location: artifactLocation })).nullish(),
    results: z.array(result).nullish(),
  });
  return z.object({ runs: z.array(run).nullable() });
});
type Run = NonNullable<z.infer<typeof Log>['runs']>[number];
type Result = NonNullable<Run['results']>[number];
type Rule = NonNullable<Run['tool']['driver']['rules']>[number];

export function readSarif(document: unknown): FindingsReport | undefined {
  if (!isObject(document)) return undefined;
  const versioned = 'runs' in document && /^[12]\.\d\.\d/.test(String(document.version));
  if (!versioned && !/sarif/i.test(String(document.$schema))) return undefined;
  if (String(document.version).startsWith('1.')) throw malformed('The log is SARIF 1, and only SARIF 2.1 is read');

  const runs = shaped(Log, document, 'SARIF log').runs ?? [];
  const findings: ScanFinding[] = [];
  let suppressed = 0;
  let notFailures = 0;
  for (const run of runs) {
    const components = [...(run.tool.extensions ?? []), run.tool.driver];
    const rules = new Map(components.flatMap(({ rules }) => rules ?? []).map((rule) => [rule.id, rule]));
    for (const result of run.results ?? []) {
      if (isSuppressed(result)) suppressed++;
      else if ((result.kind ?? 'fail') !== 'fail' || result.baselineState === 'absent') notFailures++;
      else
        findings.push(toFinding(result, ruleByIndex(result, run) ?? rules.get(result.ruleId ?? result.rule?.id), run));
    }
  }
  const scanFailed = runs.length === 0 || runs.some(didNotFinish);
  return { kind: 'findings', format: 'sarif', scanFailed, findings, runs: runs.length, suppressed, notFailures };
}

/** In SARIF a run that found nothing has an empty list of results; one that did not start has no list. */
function didNotFinish({ results, invocations }: Run): boolean {
  return !results || (invocations ?? []).some(({ executionSuccessful }) => executionSuccessful === false);
}

function isSuppressed({ suppressions }: Result): boolean {
  return (suppressions ?? []).some(({ status }) => (status ?? 'accepted') === 'accepted');
}

function ruleByIndex({ rule, ruleIndex, ruleId }: Result, { tool }: Run): Rule | undefined {
  const component = tool.extensions?.[rule?.toolComponent?.index ?? -1] ?? tool.driver;
  const found = component.rules?.[ruleIndex ?? rule?.index ?? -1];
  return !ruleId || ruleId.startsWith(found?.id ?? '') ? found : undefined;
}

function toFinding(result: Result, descriptor: Rule | undefined, run: Run): ScanFinding {
  const rule = result.ruleId ?? result.rule?.id ?? descriptor?.id ?? 'unnamed';
  const { artifactLocation, region } = result.locations?.[0]?.physicalLocation ?? {};
  const uri = artifactLocation?.uri ?? run.artifacts?.[artifactLocation?.index ?? -1]?.location?.uri;
  const file = uri ? toPath(uri) : undefined;
  const about = [run.tool.driver.name, ...(descriptor?.properties?.tags ?? [])].join(' ');
  const shown = printable(rule, messageOf(result, descriptor) ?? rule, about, region?.snippet?.text?.trim());
  // A partial fingerprint is an identity only together with the others, the rule and the place.
  const partial = identities(result.partialFingerprints);
  const whole = partial.length > 0 ? [[rule, file, shown.subject, ...partial].join('\n')] : [];
  return {
    rule,
    ...shown,
    severity: (result.level ?? descriptor?.defaultConfiguration?.level ?? 'warning').toLowerCase(),
    file,
    line: region?.startLine || undefined,
    fingerprints: [...identities(result.fingerprints), ...whole].map(digest),
  };
}

function messageOf({ message }: Result, rule: Rule | undefined): string | undefined {
  const template = message?.text ?? rule?.messageStrings?.[message?.id ?? '']?.text;
  return template?.replace(/\{(\d+)\}/g, (placeholder, at) => message?.arguments?.[Number(at)] ?? placeholder);
}

/** Leaves out blanks and placeholders, such as the "requires login" that Semgrep gives every result. */
function identities(prints: Result['fingerprints']): string[] {
  return Object.entries(prints ?? {})
    .filter(([, value]) => typeof value === 'string' && /^\S+$/.test(value))
    .map(([kind, value]) => `${kind}=${value}`)
    .sort();
}

function toPath(uri: string): string {
  const path = uri.replace(/^(file:\/\/|\.\/)/, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
