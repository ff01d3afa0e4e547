import { mkdirSync, writeFileSync } from 'node:fs';
import type { IncomingHttpHeaders } from 'node:http';
import { basename, join } from 'node:path';
import { readRef, remembered, runGit } from '../git.ts';
import { callerRole, canForcePush, canPush, canSee, protectionsOf } from '../services/access.ts';
import { afterPush, type RefChange, withRefLock } from '../services/pushes.ts';
import { type Caller, type Instance, type Project, ROLES } from '../state.ts';
import { Reply } from './route.ts';

export const GIT_PATH = /^\/(?!api\/)(.+?)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;

// Only git can tell a force push, once it holds the new objects. Every other refusal is decided before.
const PRE_RECEIVE = `#!/bin/sh
if [ -n "$REFUSAL" ]; then echo "GitLab: $REFUSAL" >&2; exit 1; fi
while read -r old new ref; do
  case " $NO_FORCE " in *" $ref "*)
    git merge-base --is-ancestor "$old" "$new" && continue
    echo "GitLab: You are not allowed to force push code to a protected branch on this project." >&2
    exit 1
  esac
done
`;

export function installHook(root: string) {
  mkdirSync(join(root, 'hooks'));
  writeFileSync(join(root, 'hooks/pre-receive'), PRE_RECEIVE, { mode: 0o755 });
}

export function gitCaller(gl: Instance, headers: IncomingHttpHeaders): Caller | 'invalid' | undefined {
  if (!headers.authorization) return undefined;
  const pair = Buffer.from(/^Basic (.*)/i.exec(headers.authorization)?.[1] ?? '', 'base64').toString();
  const [, username, password] = /^([^:]*):(.*)$/s.exec(pair) ?? [];
  const caller = gl.tokens.get(password ?? '');
  return caller && (caller.kind === 'job') === (username === 'gitlab-ci-token') ? caller : 'invalid';
}

/** The ref updates that open a `git-receive-pack` request. */
export function requestedChanges(body: Buffer) {
  const changes: RefChange[] = [];
  const sha = (id: string) => (/^0+$/.test(id) ? undefined : id);
  for (let at = 0, size = 0; ; at += size) {
    size = Number.parseInt(body.toString('ascii', at, at + 4), 16);
    if (!size) return changes;
    const command = /^(\w{40}) (\w{40}) ([^\0\n]+)/.exec(body.toString('utf8', at + 4, at + size));
    if (command) changes.push({ ref: command[3]!, from: sha(command[1]!), to: sha(command[2]!) });
  }
}

const branchOf = (ref: string) => /^refs\/heads\/(.*)/.exec(ref)?.[1];

/** lib/gitlab/checks/branch_check.rb */
function refusalOf(project: Project, caller: Caller, { ref, from, to }: RefChange) {
  const branch = branchOf(ref);
  const role = callerRole(project, caller);
  if (branch === undefined) return undefined;
  if (!to && branch === project.settings.default_branch) return 'The default branch of a project cannot be deleted.';
  if (to && /^[0-9a-f]{40}/.test(branch)) return 'You cannot create a branch with a SHA-1 or SHA-256 branch name.';
  if (protectionsOf(project, branch).length === 0) return undefined;
  if (!to && role >= ROLES.maintainer) return 'You can only delete protected branches using the web interface.';
  if (!to) {
    return 'You are not allowed to delete protected branches from this project. Only a project maintainer or owner can delete a protected branch.';
  }
  if (canPush(project, caller.user, branch, role)) return undefined;
  return `You are not allowed to ${from ? 'push code to' : 'create'} protected branches on this project.`;
}

function hasScope(project: Project, caller: Caller, pushing: boolean) {
  if (caller.kind === 'job') return !pushing || project.settings.ci_push_repository_for_job_token_allowed;
  const enough = ['api', 'write_repository', ...(pushing ? [] : ['read_repository', 'read_api'])];
  return caller.kind === 'flow' || caller.scopes.some((scope) => enough.includes(scope));
}

const plain = (status: number, text: string, headers = {}) =>
  new Reply(status, Buffer.from(text), { 'content-type': 'text/plain; charset=utf-8', ...headers });

export async function answerGit(gl: Instance, method: string, url: URL, headers: IncomingHttpHeaders, body: Buffer) {
  const [, path, endpoint] = GIT_PATH.exec(url.pathname)!;
  const project = gl.projects.find((each) => each.path.toLowerCase() === path!.toLowerCase());
  const pushing = (url.searchParams.get('service') ?? endpoint) === 'git-receive-pack';
  const caller = gitCaller(gl, headers);
  if (caller === 'invalid' || (!caller && (pushing || !project || !canSee(project, undefined)))) {
    const denied =
      "HTTP Basic: Access denied. If a password was provided for Git authentication, the password was incorrect or you're required to use a token instead of a password.";
    return plain(401, denied, { 'www-authenticate': 'Basic realm="GitLab"' });
  }
  if (!project || !canSee(project, caller)) {
    return plain(404, "The project you were looking for could not be found or you don't have permission to view it.");
  }
  const role = callerRole(project, caller);
  if (caller && !hasScope(project, caller, pushing))
    return plain(403, `You are not allowed to ${pushing ? 'upload' : 'download'} code.`);
  if (pushing && role < ROLES.developer) return plain(403, 'You are not allowed to push code to this project.');
  if (role < ROLES.reporter && project.settings.visibility === 'private') {
    return plain(403, 'You are not allowed to download code from this project.');
  }

  const backend = (env: NodeJS.ProcessEnv = {}) =>
    runBackend(project, body, {
      GIT_PROJECT_ROOT: gl.root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: headers['git-protocol'] as string,
      PATH_INFO: `/${basename(project.dir)}/${endpoint}`,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers['content-type'],
      CONTENT_LENGTH: String(body.length),
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
      REMOTE_USER: caller?.user.username,
      ...env,
    });
  // In protocol 2 this answer lists only capabilities, and no refs.
  if (endpoint === 'info/refs' && !pushing && headers['git-protocol'] === 'version=2')
    return remembered(`${method} ${url.search} capabilities`, backend);
  if (endpoint !== 'git-receive-pack') return backend();

  return withRefLock(project, async () => {
    const changes = requestedChanges(body);
    const REFUSAL = changes.map((change) => refusalOf(project, caller!, change)).find(Boolean);
    const guarded = changes.filter(({ ref, from }) => from && branchOf(ref) && !canForcePush(project, branchOf(ref)!));
    const hook = {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'core.hooksPath',
      GIT_CONFIG_VALUE_0: join(gl.root, 'hooks'),
    };
    const possible = changes.filter(({ ref, from, to }) => readRef(project.dir, ref) === from && from !== to);
    const NO_FORCE = guarded.map(({ ref }) => ref).join(' ');
    const reply = await backend(REFUSAL || NO_FORCE ? { ...hook, REFUSAL, NO_FORCE } : {});
    await afterPush(
      gl,
      project,
      caller!.user,
      possible.filter(({ ref, to }) => readRef(project.dir, ref) === to),
    );
    return reply;
  });
}

async function runBackend(project: Project, body: Buffer, env: NodeJS.ProcessEnv) {
  const { stdout, stderr } = await runGit(project.dir, ['http-backend'], body, env);
  const end = stdout.indexOf('\r\n\r\n');
  if (end < 0) return plain(500, stderr);
  const lines = stdout.toString('utf8', 0, end).split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(/: (.*)/)));
  return new Reply(Number.parseInt(Status, 10), stdout.subarray(end + 4), headers);
}
