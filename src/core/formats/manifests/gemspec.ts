import { type Contents, emptyContents } from './contents.ts';
import { gemArguments, rubyStatements } from './ruby.ts';

export function readGemspec(text: string): Contents {
  const contents = emptyContents();
  for (const statement of rubyStatements(text)) {
    const [, self] = /^\w+\.name\s*=(.*)/.exec(statement) ?? [];
    if (self) contents.self ??= gemArguments(self)?.name;
    for (const call of statement.split(/\.add_(?:runtime_|development_)?dependency\b/).slice(1)) {
      const gem = gemArguments(call);
      if (gem) contents.dependencies.push(gem);
      else contents.opaque.push('a gem with a computed name');
    }
  }
  return contents;
}
