import type { Commit } from '../git.ts';
import type { Instance, Project } from '../state.ts';

const withMilliseconds = (date: string) => date.replace(/(Z|[+-]\d\d:\d\d)$/, '.000$1');

export function commitEntity(gl: Instance, project: Project, commit: Commit) {
  return {
    id: commit.id,
    short_id: commit.id.slice(0, 8),
    created_at: withMilliseconds(commit.committer.date),
    parent_ids: commit.parents,
    title: commit.title,
    message: commit.message,
    author_name: commit.author.name,
    author_email: commit.author.email,
    authored_date: withMilliseconds(commit.author.date),
    committer_name: commit.committer.name,
    committer_email: commit.committer.email,
    committed_date: withMilliseconds(commit.committer.date),
    trailers: {},
    extended_trailers: {},
    web_url: `${gl.url}/${project.path}/-/commit/${commit.id}`,
  };
}

export function basicProject(gl: Instance, project: Project) {
  const parts = project.path.split('/');
  const namespace = parts.slice(0, -1).join('/');
  const url = `${gl.url}/${project.path}`;
  return {
    id: project.id,
    description: project.settings.description,
    name: parts.at(-1),
    name_with_namespace: parts.join(' / '),
    path: parts.at(-1),
    path_with_namespace: project.path,
    created_at: project.createdAt,
    default_branch: project.settings.default_branch,
    tag_list: [],
    topics: [],
    ssh_url_to_repo: `git@127.0.0.1:${project.path}.git`,
    http_url_to_repo: `${url}.git`,
    web_url: url,
    readme_url: `${url}/-/blob/${project.settings.default_branch}/README.md`,
    forks_count: gl.projects.filter((other) => other.forkOf === project).length,
    avatar_url: null,
    star_count: 0,
    last_activity_at: project.events.at(-1)?.created_at ?? project.createdAt,
    visibility: project.settings.visibility,
    namespace: {
      id: gl.projects.findIndex((other) => other.path.startsWith(`${namespace}/`)) + 1,
      name: parts.at(-2),
      path: parts.at(-2),
      kind: gl.users.some((user) => user.username === namespace) ? 'user' : 'group',
      full_path: namespace,
      parent_id: null,
    },
  };
}
