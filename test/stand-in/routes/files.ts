import { createHash } from 'node:crypto';
import { basename } from 'node:path/posix';
import { found } from '../errors.ts';
import { askGit, git, readBlob } from '../git.ts';
import { flag, paginate, Reply, type Request, required, route } from '../server/route.ts';
import { commitOf, lastCommitOf } from './commits.ts';

const FILE = '/projects/:id/repository/files/:file_path';

async function fileOf(request: Request) {
  const { project, params } = request;
  const { id } = await commitOf(request, params.ref ?? 'HEAD');
  return { commit: id, content: found(await readBlob(project.dir, id, params.file_path), 'File') };
}

export const fileRoutes = [
  route(`GET ${FILE}/raw`, 'flow job anon', async (request) => {
    return new Reply(200, (await fileOf(request)).content, { 'content-type': 'text/plain; charset=utf-8' });
  }),
  route(`GET ${FILE}`, 'flow anon', async (request) => {
    required(request, 'ref');
    const { dir } = request.project;
    const { file_path, ref } = request.params;
    const { commit, content } = await fileOf(request);
    const [mode, , blob] = (await git(dir, ['ls-tree', commit, '--', file_path])).split(/\s/);
    return {
      file_name: basename(file_path),
      file_path,
      size: content.length,
      encoding: 'base64',
      content_sha256: createHash('sha256').update(content).digest('hex'),
      ref,
      blob_id: blob,
      commit_id: commit,
      last_commit_id: await lastCommitOf(dir, commit, file_path),
      execute_filemode: mode === '100755',
      content: content.toString('base64'),
    };
  }),
  route('GET /projects/:id/repository/tree', 'flow anon', async (request) => {
    const { ref = 'HEAD', path = '', recursive } = request.params;
    const options = ['-z', ...(flag(recursive) ? ['-r', '-t'] : []), '--end-of-options'];
    const listing = found(await askGit(request.project.dir, ['ls-tree', ...options, `${ref}:${path}`]), 'Tree');
    const entries = [...listing.matchAll(/(\d+) (\w+) (\w+)\t([^\0]+)/g)].map(([, mode, type, id, name]) => ({
      id,
      name: basename(name!),
      type,
      path: path ? `${path.replace(/\/$/, '')}/${name}` : name,
      mode,
    }));
    return paginate(
      request,
      entries.sort((a, b) => Number(b.type === 'tree') - Number(a.type === 'tree')),
    );
  }),
];
