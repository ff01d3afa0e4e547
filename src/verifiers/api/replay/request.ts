/** A request as its file has it. In an `.http` file, any of its texts may hold `{{variables}}`. */
export interface ListedRequest {
  method: string;
  url: string;
  headers: [string, string][];
  /** Texts, and files whose bytes go between them. */
  body: (string | { file: string })[];
  /** What later requests call its response. */
  name?: string;
  line?: number;
}

export interface RequestList {
  requests: ListedRequest[];
  /** Undefined in a recording, where braces are only text. */
  variables?: ReadonlyMap<string, string>;
}

/** A variable after the host, as in `{{baseUrl}}{{location}}`, begins the path. */
const ORIGIN = /^([a-z][a-z\d+.-]*:\/\/)?(\{\{[^{}]*\}\})?([^/?#{]|(?<=[:.])\{\{[^{}]*\}\})*/i;
const LOCAL = /^$|^(https?:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(:|$)/i;

export function originOf(url: string): string {
  return ORIGIN.exec(url)?.[0] ?? '';
}

export function pathAndQueryOf(url: string): string {
  return url.replace(ORIGIN, '').replace(/#.*/s, '');
}

/** Which of these addresses stand for the application: the local ones, or else the most used. */
export function ownOrigins(origins: readonly string[]): Set<string> {
  const local = origins.filter((origin) => LOCAL.test(origin));
  if (local.length > 0) return new Set(local);
  const uses = new Map<string, number>();
  for (const origin of origins) uses.set(origin, (uses.get(origin) ?? 0) + 1);
  const mostUsedFirst = [...uses].sort((a, b) => b[1] - a[1]).map(([origin]) => origin);
  return new Set(mostUsedFirst.slice(0, 1));
}
