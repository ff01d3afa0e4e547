import type { Language } from '../language.ts';
import { csharp } from './csharp.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { javascript } from './javascript.ts';
import { kotlin } from './kotlin.ts';
import { php } from './php.ts';
import { python } from './python.ts';
import { ruby } from './ruby.ts';
import { rust } from './rust.ts';
import { typescript } from './typescript.ts';

const LANGUAGES: Language[] = [csharp, go, java, javascript, kotlin, php, python, ruby, rust, typescript];

export interface Grammar {
  language: Language;
  ending: RegExp;
  /** Its `.wasm` file, as a package path. */
  file: string;
}

export const GRAMMARS: Grammar[] = LANGUAGES.flatMap((language) =>
  language.grammars.map(([ending, file]) => ({ language, ending, file })),
);

export function grammarOf(path: string): Grammar | undefined {
  return GRAMMARS.find(({ ending }) => ending.test(path));
}
