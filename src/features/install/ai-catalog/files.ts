import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isMap, parseDocument } from 'yaml';
import { PermitError } from '../../../core/model/errors.ts';
import type { Account } from '../../../core/model/record-bodies.ts';
import { POLICY_PATHS } from '../../../core/policy/default.ts';
import { isListed } from '../../../core/policy/fields.ts';
import { parsePolicy } from '../../../core/policy/parse.ts';
import { readText } from '../../../io/system/files.ts';
import { appendInYaml, setInYaml } from '../formats/edit-yaml.ts';

const AGENT_CONFIG = '.gitlab/duo/agent-config.yml';

export interface LocalFile {
  path: string;
  text: string;
}

export interface FileEdit extends LocalFile {
  change: string;
}

export async function readPolicyFile(root: string): Promise<LocalFile> {
  const [path, second] = POLICY_PATHS.filter((name) => existsSync(join(root, name)));
  if (!path) throw new PermitError('USAGE', `${root} has no ${POLICY_PATHS[0]}. Run \`permit init\` first.`);
  if (second) throw new PermitError('POLICY_INVALID', `Both ${path} and ${second} exist. Keep one.`);
  const text = await readText(join(root, path));
  parsePolicy(text, path);
  return { path, text };
}

/** With no account, as on a dry run before the flow is enabled, this only says what will change. */
export function trustAccount({ path, text }: LocalFile, account: Account | undefined): FileEdit | undefined {
  if (!account) return { path, text, change: "the flow's new account under trust.flowAccounts" };
  if (isListed(parsePolicy(text, path).trust.flowAccounts, account)) return undefined;
  const edited = appendInYaml(text, ['trust', 'flowAccounts'], account.username);
  parsePolicy(edited, path);
  return { path, text: edited, change: `${account.username} under trust.flowAccounts` };
}

export async function useImage(root: string, image: string): Promise<FileEdit | undefined> {
  if (!/^\w[\w.:/@-]*$/.test(image) || image.includes('://'))
    throw new PermitError('USAGE', '--image takes the name of an image, such as registry.example.com/group/steps:1.');
  const file = join(root, AGENT_CONFIG);
  const text = existsSync(file) ? await readText(file) : '';
  const config = parseDocument(text);
  if (config.errors.length > 0 || !(config.contents === null || isMap(config.contents)))
    throw new PermitError('UNREADABLE', `${AGENT_CONFIG} is not a YAML mapping. Correct it, then run this again.`);
  if (config.get('image') === image) return undefined;
  const edited = setInYaml(text, ['image'], image);
  return { path: AGENT_CONFIG, text: edited, change: `image ${image}, which every flow of the project will use` };
}
