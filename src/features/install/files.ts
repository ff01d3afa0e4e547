import * as z from 'zod';
import type { CiOutline } from '../../core/formats/gitlab-ci.ts';
import { parseJsonFileAs } from '../../core/formats/json-file.ts';
import { DUO_MCP_PATH, VERIFY_COPY } from '../../core/model/setup.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { idleGlobs } from '../../core/policy/slips.ts';
import { type CheckoutFacts, type Freshness, runsVerifiers, testJobsOf, verifierStage } from './checks/checkout.ts';
import { editText } from './formats/edit-text.ts';
import { appendInYaml } from './formats/edit-yaml.ts';
import { hasMarkedSection, putMarkedSection } from './formats/marked-section.ts';
import { agentsPathOf, gatherCiOutline } from './gather/checkout.ts';
import type { FileSource } from './gather/file-source.ts';
import { readPackageFile } from './package-files.ts';
import { CLAIMS_GUIDE } from './render/claims-guide.ts';

const COPY_NOTICE = '# `permit init` replaces this file. Set its inputs where you include it.\n';

export async function withClaimsGuide(source: FileSource): Promise<[path: string, text: string]> {
  const path = agentsPathOf(source);
  return [path, putMarkedSection((await source.read(path)) ?? '', CLAIMS_GUIDE, path)];
}

async function verifyCopy(source: FileSource, ci: CiOutline | undefined, policy: Policy | undefined): Promise<string> {
  const template = await readPackageFile('templates/verify.yml');
  // Beside branch pipelines the job makes a pipeline of its own, which GitLab takes for the whole: only if it has work.
  const isIdle = testJobsOf(ci, policy).length > 0 && !ci?.hasRequestPipelines && !policy?.verifiers.proof.command;
  const shipped = COPY_NOTICE + (isIdle ? template.replace(/(start-for-code:.*?default: )true/s, '$1false') : template);
  return editText((await source.read(VERIFY_COPY)) ?? '', () => shipped);
}

/** The verifier job's file and the include that names it. A project that runs the job another way gets neither. */
export async function withVerifierJob(
  source: FileSource,
  policy: Policy,
  ciPath: string | undefined,
): Promise<[path: string, text: string][]> {
  const ci = ciPath === undefined ? undefined : await gatherCiOutline(source, ciPath);
  const copy: [string, string] = [VERIFY_COPY, await verifyCopy(source, ci, policy)];
  if (ciPath === undefined) return [copy];
  const text = (await source.read(ciPath)) ?? '';
  if (ci?.includes.includes(VERIFY_COPY)) return [copy, [ciPath, text]];
  if (runsVerifiers(ci, policy)) return [];
  const stage = verifierStage(ci);
  const include = { local: VERIFY_COPY, ...(stage !== 'test' && { inputs: { stage } }) };
  return [copy, [ciPath, appendInYaml(text, ['include'], include)]];
}

const McpConfig = z.looseObject({ mcpServers: z.record(z.string(), z.unknown()).optional() });

export async function withMcpServer(source: FileSource): Promise<[path: string, text: string]> {
  const text = editText((await source.read(DUO_MCP_PATH)) ?? '', (saved) => {
    const config = parseJsonFileAs(McpConfig, DUO_MCP_PATH, saved.trimEnd() || '{}', 'Correct it.');
    if (config.mcpServers?.['permit-gate']) return saved;
    const mcpServers = { ...config.mcpServers, 'permit-gate': { type: 'stdio', command: 'permit', args: ['mcp'] } };
    return `${JSON.stringify({ ...config, mcpServers }, null, /\n([ \t]+)/.exec(saved)?.[1] ?? 2)}\n`;
  });
  return [DUO_MCP_PATH, text];
}

export async function describeCheckout(
  source: FileSource,
  policy: Policy | undefined,
  ciPath: string | undefined,
): Promise<CheckoutFacts> {
  const freshness = (saved: string | undefined, wanted: string): Freshness =>
    saved === undefined ? 'missing' : saved === wanted ? 'current' : 'outdated';
  // AGENTS.md is often a link to CLAUDE.md, and a commit's files leave links out.
  const savedGuide = (await source.read(agentsPathOf(source))) ?? (await source.read('CLAUDE.md')) ?? '';
  const guide = putMarkedSection(savedGuide, CLAIMS_GUIDE, agentsPathOf(source));
  const ci = ciPath === undefined ? undefined : await gatherCiOutline(source, ciPath);
  return {
    policy,
    idleGlobs: policy && idleGlobs(policy, source.paths),
    paths: source.paths,
    ci,
    claimsSection: freshness(hasMarkedSection(savedGuide) ? savedGuide : undefined, guide),
    verifyCopy: freshness(await source.read(VERIFY_COPY), await verifyCopy(source, ci, policy)),
  };
}
