import { type Entries, plainMessage } from './catalog.ts';
import { jsonLeaves } from './json-leaves.ts';

/** Flutter's resource bundle: flat JSON whose `@` keys are metadata. */
export function readArb(text: string): Entries {
  const leaves = jsonLeaves(text).map(({ path, ...leaf }) => ({ key: path.join('.'), ...leaf }));
  return {
    locale: leaves.find(({ key }) => key === '@@locale')?.value ?? undefined,
    messages: leaves
      .filter(({ key }) => !key.startsWith('@'))
      .map(({ key, value, line }) => plainMessage(key, value ?? '', line)),
  };
}
