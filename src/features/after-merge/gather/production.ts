import { decodeText } from '../../../core/formats/text.ts';
import { hasCode } from '../../../core/model/errors.ts';
import { shortSha } from '../../../core/model/words.ts';
import type { Production } from '../../../core/policy/after-merge.ts';
import { durationMs } from '../../../core/policy/fields.ts';
import { type HttpResponse, send } from '../../../io/system/http.ts';
import type { Sighting } from '../model/production.ts';
import { commitIdsIn, jsonField } from './named-commits.ts';

const MAX_BYTES = 4 * 2 ** 20;
const MAX_REDIRECTS = 5;

/** The full ids of the known commits that start with any of these. */
export type Identify = (ids: readonly string[]) => Promise<string[]>;

/** Asks the running instance for its commit, as any stranger could: the request holds no credential. */
export async function lookAt(production: Production, identify: Identify): Promise<Sighting> {
  const at = new Date().toISOString();
  let response: HttpResponse;
  try {
    response = await ask(production);
  } catch (error) {
    if (hasCode(error, 'TOO_LARGE')) return { at, symptom: 'no_commit', seen: 'an answer of more than 4 MB' };
    if (!hasCode(error, 'NETWORK')) throw error;
    const why = /\((.+)\)/.exec(error.message)?.[1] ?? 'unreachable';
    return { at, symptom: 'no_answer', seen: why.startsWith('no answer') ? why : `no answer (${why})` };
  }
  if (response.status >= 300) {
    const remark = response.status < 400 ? ', a redirect to another host or in a circle' : '';
    return { at, symptom: 'bad_status', seen: `HTTP ${response.status}${remark}` };
  }

  const { place, text } = placeOfCommit(production, response);
  const ids = commitIdsIn(text ?? '');
  if (ids.length === 0) return { at, symptom: 'no_commit', seen: `no commit in ${place}` };
  const [commit, another] = await identify(ids);
  if (another) return { at, symptom: 'no_commit', seen: `several commits in ${place}` };
  if (commit) return { at, commit, seen: `commit ${shortSha(commit)}` };
  // Only seven characters are repeated, since a hexadecimal string can also be a key.
  return { at, symptom: 'wrong_commit', seen: `commit ${ids[0]?.slice(0, 7)}, which is not on the deployed branch` };
}

/** A redirect to another host is usually a sign-in or a parking page, and is not followed. */
async function ask({ url, requestTimeout }: Production): Promise<HttpResponse> {
  const request = {
    headers: { 'cache-control': 'no-cache', 'user-agent': 'permit-gate' },
    timeoutMs: Math.ceil(durationMs(requestTimeout)),
    maxBytes: MAX_BYTES,
  };
  let at = new URL(url);
  for (let hop = 0; ; hop++) {
    const response = await send(at, request);
    const { location } = response.headers;
    const isRedirect = response.status >= 300 && response.status < 400 && location && URL.canParse(location, at.href);
    const next = isRedirect ? new URL(location, at) : undefined;
    if (next?.hostname !== at.hostname || hop === MAX_REDIRECTS) return response;
    at = next;
  }
}

function placeOfCommit(
  { commitField, commitHeader }: Production,
  { headers, body }: HttpResponse,
): { place: string; text?: string } {
  if (commitHeader) return { place: `the header ${commitHeader}`, text: headers[commitHeader.toLowerCase()] };
  if (commitField) return { place: `the JSON field ${commitField}`, text: jsonField(decodeText(body), commitField) };
  return { place: 'the answer', text: decodeText(body) };
}
