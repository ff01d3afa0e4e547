import { gunzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { decodeText } from '../../core/formats/text.ts';
import { messageOf, PermitError } from '../../core/model/errors.ts';
import { MAX_FILE_BYTES } from '../system/files.ts';
import type { ProjectRef } from './projects.ts';
import { Refusal } from './requester.ts';

export interface ArtifactFile {
  name: string;
  text: string;
}

export async function jobLog({ gitlab, id }: ProjectRef, job: number): Promise<string> {
  return decodeText(await gitlab.download(`projects/${id}/jobs/${job}/trace`));
}

/**
 * A job's report of one type, or its archive. Before 19.4 GitLab ignores the type and sends the archive all the same;
 * then, and for a type that it does not hand out, the result is the archive's files whose names match.
 */
export async function jobFiles(
  { gitlab, id }: ProjectRef,
  job: number,
  names: RegExp,
  fileType?: string,
): Promise<ArtifactFile[]> {
  const archive = `projects/${id}/jobs/${job}/artifacts`;
  const bytes = await gitlab
    .download(fileType ? `${archive}?file_type=${fileType}` : archive)
    .catch((error: unknown) => {
      if (!fileType || !(error instanceof Refusal) || error.status !== 400) throw error;
      return gitlab.download(archive);
    });
  const magic = bytes.toString('latin1', 0, 2);
  try {
    if (magic === 'PK') return unzip(bytes, names);
    const content = magic === '\x1f\x8b' ? gunzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES }) : bytes;
    return [{ name: `its ${fileType} artifact`, text: decodeText(content) }];
  } catch (cause) {
    throw new PermitError('UNREADABLE', `The artifact cannot be unpacked: ${messageOf(cause)}`, { cause });
  }
}

function unzip(bytes: Uint8Array, names: RegExp): ArtifactFile[] {
  let total = 0;
  const files = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!names.test(name) || /(^|\/)node_modules\//.test(name)) return false;
      total += originalSize;
      if (total > MAX_FILE_BYTES) throw new Error('it holds more than 200 MB of reports');
      return true;
    },
  });
  return Object.entries(files).map(([name, content]) => ({ name, text: decodeText(content) }));
}
