import { hash } from 'node:crypto';
import type { Verification } from '../model/verification.ts';
import { type FocusSpot, placeLabel } from './focus.ts';
import { code, linked } from './markdown.ts';

/** GitLab shows these rendered, with no lines to point at, unless it is asked for the source. */
const RENDERED = /\.(?:md|markdown|mdx|rst|adoc|org|ipynb|svg|csv)$/i;

/** GitLab names a file's place in the diff by the SHA-1 of its path. */
export function diffAddress(requestUrl: string, file: string): string {
  return `${requestUrl}/diffs#${hash('sha1', file)}`;
}

/** A line links to the file at the verified commit. A whole file may be deleted, so it links to its diff. */
export function spotLink(spot: FocusSpot, { mergeRequest, head }: Verification): string {
  const { file = '', line, lastLine } = spot;
  const label = code(placeLabel(spot));
  if (!mergeRequest) return label;
  if (!line) return linked(label, diffAddress(mergeRequest.url, file));
  const parts = file.replace(/\p{Surrogate}/gu, '\uFFFD').split('/');
  // A path from a report could otherwise lead the link out of the project.
  if (parts.some((part) => /^\.{0,2}$/.test(part))) return label;
  const project = mergeRequest.url.replace(/\/-\/merge_requests\/\d+$/, '');
  const lines = `${RENDERED.test(file) ? '?plain=1' : ''}#L${line}${lastLine ? `-${lastLine}` : ''}`;
  return linked(label, `${project}/-/blob/${head}/${parts.map(encodeURIComponent).join('/')}${lines}`);
}
