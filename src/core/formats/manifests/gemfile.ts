import { type Contents, emptyContents } from './contents.ts';
import { manifestKind } from './names.ts';
import { gemArguments, rubyOption, rubyStatements } from './ruby.ts';
import { sourceOf } from './source.ts';

interface Origin {
  local?: boolean;
  source?: string;
}

const GEM_CALL = /(?:^|[{;|]\s*|\b(?:then|else|do)\s+)gem(?=[\s(])(?!\s*=)/g;
const OPENS_BLOCK = /^(\w+\s*=\s*)?(if|unless|case|begin|def|while|class|module)\b|\bdo(\s*\|[^|]*\|)?$/;

/** A Gemfile is a program. Literal calls are read, and anything that may compute a name is opaque. */
export function readGemfile(text: string): Contents {
  const contents = emptyContents();
  const blocks: Origin[] = [];
  let outermost: Origin | undefined;
  for (const statement of rubyStatements(text)) {
    const [, call, literal = ''] = /^(\w+)[\s(]*(?:["']([^"']*)["'])?/.exec(statement) ?? [];
    const around = blocks.at(-1) ?? {};
    for (const { 0: head, index } of statement.matchAll(GEM_CALL)) {
      addGem(contents, statement.slice(index + head.length), { ...outermost, ...around });
    }
    if (call === 'plugin' && literal) contents.build.push(literal);
    if (/\b(eval_gemfile|instance_eval|eval|load)[\s(]/.test(statement) && !manifestKind(literal)) {
      contents.opaque.push(literal ? `the included file ${literal}` : 'an included file');
    }
    if (call === 'end') blocks.pop();
    else if (OPENS_BLOCK.test(statement) && !/\bend$/.test(statement)) blocks.push(originOf(call, literal) ?? around);
    else if (call === 'source') outermost ??= originOf(call, literal);
  }
  return contents;
}

function addGem(contents: Contents, text: string, around: Origin): void {
  const gem = gemArguments(text);
  const own = ['path', 'git', 'github', 'source'].map((key) => originOf(key, rubyOption(text, key))).find(Boolean);
  const { local, source } = own ?? around;
  if (local) contents.local.push(gem?.name ?? '.');
  else if (!gem) contents.opaque.push('a gem with a computed name');
  else {
    const revision = rubyOption(text, 'ref') ?? rubyOption(text, 'tag') ?? rubyOption(text, 'branch');
    contents.dependencies.push({ name: gem.name, version: revision || gem.version, source });
  }
}

function originOf(key: string | undefined, value: string | undefined): Origin | undefined {
  if (key === 'path' && value !== undefined) return { local: true };
  if (!value) return undefined;
  if (key === 'github') return { source: sourceOf(`https://github.com/${value}`) };
  return key === 'git' || key === 'source' ? { source: sourceOf(value) } : undefined;
}
