import { commitEntity } from '../entities/repository.ts';
import { basicUser } from '../entities/users.ts';
import { found, Refusal } from '../errors.ts';
import { listRefs, readCommit, readRef, resolveCommit } from '../git.ts';
import { needRole, paginate, type Request, required, route } from '../server/route.ts';
import { moveRef } from '../services/pushes.ts';

const RELEASES = '/projects/:id/releases';

const releaseOf = ({ project, params }: Request) =>
  found(project.releases.find(({ tag_name }) => tag_name === params.tag_name));

async function tagEntity({ gl, project }: Request, name: string) {
  const target = found(readRef(project.dir, `refs/tags/${name}`), 'Tag');
  const commit = await readCommit(project.dir, (await resolveCommit(project.dir, name))!);
  return { name, message: '', target, commit: commitEntity(gl, project, commit), protected: false };
}

async function createRelease(request: Request) {
  const { gl, project, user, params } = request;
  required(request, 'tag_name');
  needRole(request, 'developer');
  const tag: string = params.tag_name;
  if (project.releases.some(({ tag_name }) => tag_name === tag)) throw new Refusal(409, 'Release already exists');
  if (!readRef(project.dir, `refs/tags/${tag}`)) {
    if (!params.ref) throw new Refusal(422, 'Ref is not specified');
    const to = await resolveCommit(project.dir, params.ref);
    if (!to) throw new Refusal(400, `Target ${params.ref} is invalid`);
    await moveRef(gl, project, user, { ref: `refs/tags/${tag}`, to });
  }
  const { commit } = await tagEntity(request, tag);
  const links = (params.assets?.links ?? []).map((link: any) => ({
    id: gl.nextId(),
    direct_asset_url: link.url,
    link_type: 'other',
    ...link,
  }));
  const now = gl.clock.now();
  const release = {
    name: params.name ?? tag,
    tag_name: tag,
    description: params.description ?? null,
    created_at: now,
    released_at: params.released_at ?? now,
    upcoming_release: false,
    author: basicUser(gl, user),
    commit,
    commit_path: `/${project.path}/-/commit/${commit.id}`,
    tag_path: `/${project.path}/-/tags/${tag}`,
    assets: { count: links.length, sources: [], links },
    evidences: [],
    _links: { self: `${gl.url}/${project.path}/-/releases/${encodeURIComponent(tag)}` },
  };
  project.releases.push(release);
  return release;
}

export const releaseRoutes = [
  route(`GET ${RELEASES}`, 'flow job anon', (request) => paginate(request, request.project.releases.toReversed())),
  route(`GET ${RELEASES}/:tag_name`, 'flow job anon', releaseOf),
  route(`POST ${RELEASES}`, 'job', createRelease),
  route(`PUT ${RELEASES}/:tag_name`, 'job', (request) => {
    needRole(request, 'developer');
    const release = releaseOf(request);
    const { name = release.name, description = release.description } = request.params;
    return Object.assign(release, { name, description });
  }),
  route('GET /projects/:id/repository/tags', 'flow job anon', (request) =>
    paginate(request, listRefs(request.project.dir, 'refs/tags').reverse(), (name) => tagEntity(request, name)),
  ),
  route('GET /projects/:id/repository/tags/:tag_name', 'flow job anon', (request) =>
    tagEntity(request, request.params.tag_name),
  ),
];
