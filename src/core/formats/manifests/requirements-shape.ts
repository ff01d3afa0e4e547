const REQUIREMENT = /^(-{1,2}[a-z].*|[a-z][\w.-]*\s*(\[[^\]]*\]\s*)?([=<>~!]={0,2}\s*\d.*|[;@].*)?)$/i;

/** Whether a file is pip's under a name of its own, such as `tools.in` or the `tools.txt` compiled from it. */
export function looksLikeRequirements(path: string, text: string | undefined): boolean {
  if (text === undefined || !/\.(txt|in|pip|lock)$/.test(path)) return false;
  if (/^#.*\b(pip-compile|uv pip compile|uv export)\b/m.test(text.slice(0, 1000))) return true;
  const lines = text
    .split('\n')
    .map((line) => line.replace(/(^|\s)#.*/s, '').trim())
    .filter(Boolean);
  // A text file of bare words is any list.
  const isTelling = /\.(in|pip)$/.test(path) || lines.some((line) => /^[^;]*[=<>~]=\s*\d/.test(line));
  return lines.length > 0 && isTelling && lines.every((line) => REQUIREMENT.test(line));
}
