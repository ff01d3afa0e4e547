import { Refusal } from '../errors.ts';
import { flag, managing, paginate, type Request, removeFrom, required, withId } from '../server/route.ts';

const HOOKS = '/projects/:id/hooks';

const EVENTS =
  `push tag_push merge_requests repository_update issues confidential_issues note confidential_note pipeline
  wiki_page deployment feature_flag job releases milestone emoji resource_access_token`
    .split(/\s+/)
    .map((name) => `${name}_events`);
const TEXTS = ['url', 'name', 'description', 'push_events_branch_filter', 'custom_webhook_template'];

/** A new hook has `push_events` on unless the call turns it off. */
const DEFAULTS = {
  ...Object.fromEntries(TEXTS.map((name) => [name, null])),
  ...Object.fromEntries(EVENTS.map((name) => [name, name === 'push_events'])),
  enable_ssl_verification: true,
  alert_status: 'executable',
  disabled_until: null,
  branch_filter_strategy: 'wildcard',
  url_variables: [],
  custom_headers: [],
  token_present: false,
  signing_token_present: false,
};

const hookOf = ({ project, params }: Request) => withId<any>(project.hooks, params.hook_id);

/** The values of URL variables and headers are never shown again. */
const hookEntity = (hook: any) => ({
  ...hook,
  url_variables: hook.url_variables.map(({ key }: any) => ({ key })),
  custom_headers: hook.custom_headers.map(({ key }: any) => ({ key })),
});

function changed({ params }: Request, old: any) {
  const hook = { ...old, token_present: old.token_present || !!params.token };
  for (const name of [...TEXTS, 'url_variables', 'custom_headers']) hook[name] = params[name] ?? old[name];
  for (const name of [...EVENTS, 'enable_ssl_verification']) hook[name] = flag(params[name]) ?? old[name];
  const isKnown = (placeholder: string) => hook.url_variables.some(({ key }: any) => `{${key}}` === placeholder);
  if (!/^https?:\/\/\S+$/.test(hook.url) || !(hook.url.match(/\{[\w-]+\}/g) ?? []).every(isKnown)) {
    throw new Refusal(422, { error: 'Invalid url given' });
  }
  return hook;
}

export const hookRoutes = [
  managing(`GET ${HOOKS}`, (request) => paginate(request, request.project.hooks, hookEntity)),
  managing(`GET ${HOOKS}/:hook_id`, (request) => hookEntity(hookOf(request))),
  managing(`POST ${HOOKS}`, (request) => {
    const { gl, project } = request;
    required(request, 'url');
    const hook = changed(request, { id: gl.nextId(), project_id: project.id, created_at: gl.clock.now(), ...DEFAULTS });
    project.hooks.push(hook);
    return hookEntity(hook);
  }),
  managing(`PUT ${HOOKS}/:hook_id`, (request) => {
    const hook = hookOf(request);
    return hookEntity(Object.assign(hook, changed(request, hook)));
  }),
  managing(`DELETE ${HOOKS}/:hook_id`, (request) => removeFrom(request.project.hooks, hookOf(request))),
];
