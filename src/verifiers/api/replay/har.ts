import * as z from 'zod';
import { parseJsonFileAs } from '../../../core/formats/json-file.ts';
import type { RequestList } from './request.ts';

const Pairs = z.array(z.object({ name: z.string(), value: z.string().default('') })).default([]);

const Har = z.object({
  log: z.object({
    entries: z.array(
      z.object({
        request: z.object({
          method: z.string(),
          url: z.string(),
          headers: Pairs,
          postData: z.object({ mimeType: z.string().optional(), text: z.string().optional(), params: Pairs }).nullish(),
        }),
        response: z.object({ content: z.object({ mimeType: z.string().nullish() }).optional() }).nullish(),
      }),
    ),
  }),
});

/** A build renames these, and they are no part of an API. An event stream never ends. */
const ASSET_TYPE = /^(image|font|audio|video)\/|css|(java|ecma)script|wasm|event-stream/i;
const ASSET_PATH = /^[^?]*\.(m?js|css|map|woff2?|ico|svg|png|jpe?g|webp)(\?|$)/i;
/** HTTP/2's own, and those that would bring an empty 304 where the browser had a copy. */
const OF_THE_RECORDING = /^(:|if-none-match$|if-modified-since$)/;

/** A recording from a browser or a proxy. Its responses are not compared: the base gives those. */
export function readHar(text: string, file: string): RequestList {
  const har = parseJsonFileAs(Har, file, text, 'Correct the HAR file, or export it again.');
  const requests = har.log.entries
    .filter(({ request: { url } }) => /^https?:/i.test(url) && !ASSET_PATH.test(url))
    .filter(({ response }) => !ASSET_TYPE.test(response?.content?.mimeType ?? ''))
    .map(({ request: { method, url, headers, postData } }) => {
      const typed = postData?.mimeType ? [{ name: 'content-type', value: postData.mimeType }, ...headers] : headers;
      const form = new URLSearchParams(postData?.params.map(({ name, value }): [string, string] => [name, value]));
      return {
        method: method.toUpperCase(),
        url,
        headers: typed
          .map(({ name, value }): [string, string] => [name.toLowerCase(), value])
          .filter(([name]) => !OF_THE_RECORDING.test(name)),
        body: postData ? [postData.text || form.toString()] : [],
      };
    });
  return { requests };
}
