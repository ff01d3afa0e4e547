import type { Place } from './place.ts';

export interface Server {
  /** Scheme and host; empty when the contract leaves them open. */
  origin: string;
  basePath: string;
  at: Place;
}

const MAX_URLS = 64;

export function readServers(operation: Place, pathItem: Place): Server[] {
  const { top, version } = operation.contract;
  if (version === '2.0') {
    const [host, basePath] = [top.text('host'), top.text('basePath') ?? ''];
    const schemes = (operation.read('schemes') ? operation : top).get('schemes').items();
    const origins = schemes.length > 0 ? schemes.map(({ value }) => `${value}://${host}`) : [`https://${host}`];
    return (host ? origins : ['']).map((origin) => server(origin + basePath, top.get(basePath ? 'basePath' : 'host')));
  }
  const listed = [operation, pathItem, top].map((owner) => owner.get('servers').items()).find((list) => list.length);
  return listed?.flatMap((entry) => urlsOf(entry).map((url) => server(url, entry))) ?? [server('', top)];
}

function urlsOf(entry: Place): string[] {
  let urls = [entry.text('url') ?? ''];
  for (const variable of entry.get('variables').members()) {
    const values = [variable.get('default'), ...variable.get('enum').items()].filter((value) => value.exists);
    const fill = (url: string): string[] => values.map(({ value }) => url.replaceAll(`{${variable.key}}`, `${value}`));
    if (values.length > 0) urls = [...new Set(urls.flatMap(fill))].slice(0, MAX_URLS);
  }
  return urls;
}

function server(url: string, at: Place): Server {
  const [, origin = '', path = ''] = /^((?:[^/]*\/\/)?[^/]*)(.*)$/s.exec(url) ?? [];
  return { origin: origin.toLowerCase(), basePath: path.replace(/\/$/, ''), at };
}
