const KEYWORDS = new Set(
  `if elif else endif for endfor in not and or is set endset with endwith recursive loop
  true false none True False None range dict`.split(/\s+/),
);

const INERT = /\{#[\s\S]*?#\}|\{%-?\s*raw\s*-?%\}[\s\S]*?\{%-?\s*endraw\s*-?%\}/g;
const TAG = /\{\{([\s\S]*?)\}\}|\{%([\s\S]*?)%\}/g;
const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;
const BINDING = /^[-+]?\s*(?:for\s+([\w\s,()]+?)\s+in\b|(?:set|with)\s+([\w\s,]+))/;
// An attribute, a filter, a test or a named argument: a word that is no variable.
const NO_VARIABLE = /(?:\.|\||\bis\s+(?:not\s+)?)\s*\w+|\b\w+\s*=(?!=)/g;

export interface Template {
  /** Undefined when it draws on other templates or macros, which are not followed. */
  variables?: Set<string>;
  fault?: string;
}

/** Which variables a Jinja template needs from outside. */
export function readTemplate(text: string): Template {
  const live = text.replace(INERT, '');
  if (/\{[{%#]/.test(live.replace(TAG, ''))) return { fault: 'a Jinja tag is never closed' };
  const tags = [...live.matchAll(TAG)].map(([, value, statement]) => (value ?? statement ?? '').replace(QUOTED, '""'));
  if (tags.some((tag) => /^[-+]?\s*(include|import|from|extends|macro|filter)\s+["\w]/.test(tag))) return {};
  const words = (code = ''): string[] => code.match(/\b[A-Za-z_]\w*/g) ?? [];
  const bound = new Set(tags.flatMap((tag) => words(BINDING.exec(tag)?.slice(1).join(' '))));
  const used = tags.flatMap((tag) => words(tag.replace(NO_VARIABLE, ' ')));
  const variables = new Set(used.filter((word) => !KEYWORDS.has(word) && !bound.has(word)));
  const isSandboxed = tags.some((tag) => /\*|\.\w+\s*\(/.test(tag));
  return { variables, fault: isSandboxed ? 'the Jinja sandbox allows no calls and no *' : undefined };
}
