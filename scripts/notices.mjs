import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;

/** The licences of the packages that have code in these outputs of an esbuild metafile. */
export function noticesOf(outputs) {
  const inputs = outputs.flatMap(({ inputs }) => Object.entries(inputs)).filter(([, use]) => use.bytesInOutput > 0);
  const paths = inputs.map(([path]) => path.replace(/^wasm:/, 'node_modules/'));
  const folders = new Set(paths.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  const packagesByText = new Map();
  for (const { title, text } of [...folders].sort().map(noticeOf))
    packagesByText.set(text, [...(packagesByText.get(text) ?? []), title]);
  const sections = [...packagesByText].map(([text, titles]) => `${titles.join('\n')}\n\n${text}`);
  return `${['Permit Gate contains code from these packages.', ...sections].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}

function noticeOf(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n').trim();
  const { name, version, license, author, repository } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((file) => LEGAL_FILE.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const unstated = [
    `The package holds no licence file. Its terms are at https://spdx.org/licenses/${license}.html.`,
    author && `Author: ${author.name ?? author}`,
    repository && `Source: ${repository.url ?? repository}`,
  ]
    .filter(Boolean)
    .join('\n');
  return { title: `${name}@${version} (${license ?? 'see below'})`, text: files.map(read).join('\n\n') || unstated };
}
