import { found, Refusal } from '../errors.ts';
import { flag, managing, oneOf, paginate, type Request, removeFrom, required } from '../server/route.ts';

const VARIABLES = '/projects/:id/variables';

const invalid = (field: string, problem: string) => new Refusal(400, { message: { [field]: [problem] } });
const variableEntity = (variable: any) => ({ ...variable, value: variable.hidden ? null : variable.value });

function variableOf({ project, params }: Request) {
  const scope = params.filter?.environment_scope;
  const same = project.variables.filter(
    ({ key, environment_scope }) => key === params.key && (scope ?? environment_scope) === environment_scope,
  );
  if (same.length > 1) {
    throw new Refusal(
      409,
      "There are multiple variables with provided parameters. Please use 'filter[environment_scope]'",
    );
  }
  return found(same[0], 'Variable');
}

/** `old` with the request's changes, if GitLab would save it. */
function changed(request: Request, old: any) {
  const { project, params } = request;
  const variable = {
    ...old,
    variable_type: oneOf(request, 'variable_type', ['env_var', 'file'], old.variable_type),
    value: params.value ?? old.value,
    protected: flag(params.protected) ?? old.protected,
    masked: old.hidden || (flag(params.masked) ?? old.masked),
    raw: flag(params.raw) ?? old.raw,
    environment_scope: params.environment_scope ?? old.environment_scope,
    description: params.description ?? old.description,
  };
  const { key, environment_scope } = variable;
  if (!/^\w{1,255}$/.test(key)) throw invalid('key', "can contain only letters, digits and '_'.");
  if (
    project.variables.some(
      (other) => other !== old && other.key === key && other.environment_scope === environment_scope,
    )
  ) {
    throw invalid('key', `(${key}) has already been taken`);
  }
  // app/models/concerns/ci/maskable.rb: so a PEM key, which has several lines, cannot be masked.
  if (variable.masked && !(variable.raw ? /^\S{8,}$/ : /^[\w+=/@:.~-]{8,}$/).test(variable.value))
    throw invalid('value', 'is invalid');
  return variable;
}

export const variableRoutes = [
  managing(`GET ${VARIABLES}`, (request) => paginate(request, request.project.variables, variableEntity)),
  managing(`GET ${VARIABLES}/:key`, (request) => variableEntity(variableOf(request))),
  managing(`POST ${VARIABLES}`, (request) => {
    required(request, 'key', 'value');
    const { key, masked_and_hidden } = request.params;
    const defaults = {
      variable_type: 'env_var',
      protected: false,
      masked: false,
      raw: false,
      environment_scope: '*',
      description: null,
    };
    const variable = changed(request, { key, hidden: flag(masked_and_hidden) ?? false, ...defaults });
    request.project.variables.push(variable);
    return variableEntity(variable);
  }),
  managing(`PUT ${VARIABLES}/:key`, (request) => {
    const variable = variableOf(request);
    return variableEntity(Object.assign(variable, changed(request, variable)));
  }),
  managing(`DELETE ${VARIABLES}/:key`, (request) => removeFrom(request.project.variables, variableOf(request))),
];
