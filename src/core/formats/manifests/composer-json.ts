import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { type Contents, emptyContents, entriesOf } from './contents.ts';
import { parseManifestJson } from './syntax.ts';

const ComposerJson = z.lazy(() => {
  // PHP writes an empty map as a list.
  const group = z.union([z.record(z.string(), z.string()), z.tuple([]).transform(() => ({}))]).nullish();
  return z.object({ name: z.string().optional(), require: group, 'require-dev': group });
});

export function readComposerJson(text: string): Contents {
  const file = shaped(ComposerJson, parseManifestJson(text), 'composer.json');
  const contents = emptyContents(file.name?.toLowerCase());
  for (const [key, version] of entriesOf<string>(file.require, file['require-dev'])) {
    // A name with no vendor is the platform: php, ext-json, composer-plugin-api.
    if (!key.includes('/')) continue;
    if (version === 'self.version') contents.local.push(key.toLowerCase());
    else contents.dependencies.push({ name: key.toLowerCase(), version });
  }
  return contents;
}
