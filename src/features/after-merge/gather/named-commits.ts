import * as z from 'zod';
import { readJsonAs } from '../../../core/formats/json.ts';

const MOST = 100;

/** What could be a commit id in a version string, also after the `-g` of `git describe`. */
export function commitIdsIn(text: string): string[] {
  const ids = text.toLowerCase().match(/(?<=^|[^\da-z]|-g)[\da-f]{7,64}(?![\da-z])/g) ?? [];
  return [...new Set(ids)].slice(0, MOST);
}

/** The text at a dotted path such as `build.commit`. A key may hold dots itself, as in `git.commit.id`. */
export function jsonField(json: string, path: string): string | undefined {
  return fieldOf(readJsonAs(z.unknown(), json), path);
}

function fieldOf(value: unknown, path: string): string | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    if (key === path && typeof inner === 'string') return inner;
    const found = path.startsWith(`${key}.`) ? fieldOf(inner, path.slice(key.length + 1)) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}
