import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import manifest from '../package.json' with { type: 'json' };
import { createProgram } from '../src/cli/program.ts';
import { isClaimName } from '../src/core/claims/index.ts';
import { readClaims } from '../src/core/formats/claims-section.ts';
import { Policy } from '../src/core/policy/schema.ts';
import { ROOT } from './kit/cli.ts';

const pages = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));

const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];
const nodesOf = (page: string) => flatten(fromMarkdown(readFileSync(join(ROOT, page), 'utf8')));
const blocksOf = (page: string, ...languages: string[]): string[] =>
  nodesOf(page).flatMap(({ type, lang, value }) => (type === 'code' && languages.includes(lang) ? [value] : []));

function anchorsOf(page: string) {
  const headings = nodesOf(page).filter(({ type }) => type === 'heading');
  const texts = headings.map((heading) => flatten(heading).map(({ value = '' }) => value));
  return texts.map((parts) =>
    parts
      .join('')
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

/** The arguments of each `permit` call in a page's shell blocks. */
function callsOf(page: string) {
  const typed = [
    ...blocksOf(page, 'sh', 'bash', 'shell'),
    ...blocksOf(page, 'console').flatMap((block) => block.match(/^\$ (.*\\\n)*.*/gm) ?? []),
  ];
  const lines = typed.flatMap((block) => block.replaceAll('\\\n', ' ').split('\n'));
  return lines.flatMap((line) => {
    const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
    const end = (from: number) => words.findIndex((word, index) => index > from && /^[#|&<>]/.test(word));
    const start = words.slice(0, words.findIndex((word) => word.startsWith('#')) >>> 0).indexOf('permit');
    if (start < 0) return [];
    return [words.slice(start + 1, end(start) >>> 0).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'))];
  });
}

/** What the real command line says to these arguments, short of doing the work. */
async function objectionTo(args: string[]) {
  const program = await createProgram(args);
  const silence = (command) => {
    command.exitOverride().configureOutput({ writeOut() {}, writeErr() {} });
    command.commands.forEach(silence);
  };
  silence(program);
  program.hook('preAction', () => Promise.reject({ exitCode: 0 }));
  return program.parseAsync(args, { from: 'user' }).then(
    () => 'it reached no command',
    ({ exitCode, message }) => (exitCode === 0 ? undefined : message),
  );
}

it('tells a wrong call from a right one', async () => {
  expect(await objectionTo(['verify', '--bass', 'main'])).toContain('unknown option');
  expect(await objectionTo(['verify', '--base', 'main'])).toBeUndefined();
  expect(callsOf('docs/operations.md')).toContainEqual([
    'freeze',
    '--project',
    'acme/shop',
    '--reason',
    'Release week',
  ]);
});

describe.each(pages)('%s', (page) => {
  it('links only to files and headings that exist', () => {
    const links = nodesOf(page).flatMap(({ url }) => (url && !/^[a-z]+:/.test(url) ? [url] : []));
    const broken = links.filter((link) => {
      const [path, anchor] = link.split('#');
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  it('shows only commands that exist', async () => {
    for (const args of callsOf(page)) expect(await objectionTo(args), args.join(' ')).toBeUndefined();
    const scripts = readFileSync(join(ROOT, page), 'utf8').matchAll(/`npm run ([\w:]+)|^npm run ([\w:]+)/gm);
    expect(Object.keys(manifest.scripts)).toEqual(expect.arrayContaining([...scripts].map(([, a, b]) => a ?? b)));
  });

  it('shows only valid policies and claims', () => {
    const examples = blocksOf(page, 'yaml').map((block) => parse(block, { logLevel: 'error' }));
    for (const example of examples.filter((value) => Object.keys(value).some((key) => key in Policy.shape)))
      expect(Policy.safeParse(example).error?.issues).toBeUndefined();
    const claims = blocksOf(page, 'markdown', 'md').flatMap((block) => readClaims(block).claims);
    expect(claims.filter(({ claim }) => !isClaimName(claim))).toEqual([]);
  });
});

it("the README shows the example's real output", () => {
  const output = execFileSync(process.execPath, ['--import', 'tsx', 'test/example.ts'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect(blocksOf('README.md', 'text')[0]).toBe(output.trimEnd());
});
