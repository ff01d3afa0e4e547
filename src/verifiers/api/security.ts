import { without } from '../../core/model/without.ts';
import { type Change, change, paired, shown, unfollowed } from './change.ts';
import { follow, unresolvedTarget } from './openapi/contract.ts';
import type { Operation } from './openapi/operations.ts';
import type { Place } from './openapi/place.ts';

interface Credential {
  name: string;
  /** How it is presented, which outlives a renamed scheme. */
  form: string;
  scopes: string[];
  /** Where tokens come from, by OAuth flow. */
  flows: Map<string, string>;
  at: Place;
}

const SWAGGER_FLOWS: Record<string, string> = { application: 'clientCredentials', accessCode: 'authorizationCode' };

/** Any one alternative is enough, and it needs all of its credentials. */
export function compareSecurity(base: Operation, head: Operation): Change[] {
  const [before, after] = [alternativesOf(base), alternativesOf(head)];
  const at = [head, base].map(securityOf).find(({ exists }) => exists) ?? head.at;
  const [wasHidden = [], isHidden = []] = [before, after].map((list) =>
    list.flat().flatMap((each) => unresolvedTarget(each.at) ?? []),
  );
  const targets = [...without(wasHidden, isHidden), ...without(isHidden, wasHidden)];
  if (targets.length > 0) return [unfollowed(targets, at)];

  const lost = before.filter((held) => !after.some((needed) => satisfies(held, needed)));
  const gained = after.filter((held) => !before.some((needed) => satisfies(held, needed)));
  const [lostClass, gainedClass] = head.reversed
    ? (['unsure', 'unsure'] as const)
    : (['breaking', 'additive'] as const);
  const needs = shown(after.map(describe));
  const flows = before.flat().flatMap((old) => {
    const now = after.flat().find((each) => each.name === old.name && each.form === old.form);
    return now ? compareFlows(old, now) : [];
  });
  return [
    ...lost.map((held) => change(lostClass, `access with ${describe(held)} is gone; it now takes ${needs}`, at)),
    ...gained.map((held) => change(gainedClass, `access with ${describe(held)} is new`, at)),
    ...flows,
  ];
}

function securityOf({ at, reversed }: Operation): Place {
  return (at.read('security') || reversed ? at : at.contract.top).get('security');
}

function alternativesOf(operation: Operation): Credential[][] {
  const listed = securityOf(operation).items();
  return listed.length === 0 ? [[]] : listed.map((alternative) => alternative.members().map(readCredential));
}

function schemesOf({ contract: { top, version } }: Place): Place {
  return follow(version === '2.0' ? top.get('securityDefinitions') : top.get('components').get('securitySchemes'));
}

function readCredential(use: Place): Credential {
  const at = follow(schemesOf(use).get(use.key));
  const urls = (flow: Place): string =>
    ['authorizationUrl', 'tokenUrl', 'openIdConnectUrl'].flatMap((key) => flow.text(key) ?? []).join(' ');
  const flows = new Map(
    at
      .get('flows')
      .members()
      .filter(({ key }) => !key.startsWith('x-'))
      .map((flow) => [flow.key, urls(flow)]),
  );
  const single = at.text('flow') ?? (at.read('openIdConnectUrl') ? 'OpenID Connect' : undefined);
  if (single) flows.set(SWAGGER_FLOWS[single] ?? single, urls(at));
  return {
    name: use.key,
    form: formOf(at) ?? use.key,
    scopes: use.items().map(({ value }) => String(value)),
    flows,
    at,
  };
}

function formOf(scheme: Place): string | undefined {
  const [type, location, name] = [scheme.text('type'), scheme.text('in'), scheme.text('name')];
  if (type === 'apiKey') return `${location} ${location === 'header' ? name?.toLowerCase() : name}`;
  return type === 'http' ? scheme.text('scheme')?.toLowerCase() : type;
}

function satisfies(held: Credential[], needed: Credential[]): boolean {
  return needed.every((need) =>
    held.some(
      (have) => have.form === need.form && sameIssuer(have, need) && without(need.scopes, have.scopes).length === 0,
    ),
  );
}

/** Two names are two sets of credentials, unless one name took the place of the other. */
function sameIssuer(a: Credential, b: Credential): boolean {
  if (a.name === b.name) return true;
  const isRenamed = !schemesOf(b.at).read(a.name) && !schemesOf(a.at).read(b.name);
  return isRenamed && [...a.flows].every(([flow, urls]) => b.flows.get(flow) === urls);
}

function describe(credentials: Credential[]): string {
  const one = ({ name, form, scopes }: Credential): string => `${name} (${[form, ...scopes].join(' ')})`;
  return credentials.map(one).join(' and ') || 'no credentials';
}

function compareFlows(base: Credential, head: Credential): Change[] {
  return paired(base.flows, head.flows).flatMap(([flow, before, after]) => {
    const what = `${flow} flow of ${head.name}`;
    if (before === after) return [];
    if (before === undefined) return [change('additive', `${what} added`, head.at)];
    if (after === undefined) return [change('breaking', `${what} removed`, head.at)];
    return [change('unsure', `${what} moved to ${shown([after])}`, head.at)];
  });
}
