import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { installCatalog } from '../../src/features/install/ai-catalog/install.ts';
import { Flow } from '../../src/features/install/flow-lint/definition.ts';
import { lintFlow } from '../../src/features/install/flow-lint/lint.ts';
import { FLOW } from '../features/install/ai-catalog/flow.ts';
import { ROOT } from '../kit/cli.ts';
import { makeRepo } from '../kit/repo.ts';
import { startWorld } from '../kit/scenario.ts';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const schema = (name: string) => JSON.parse(read(`../shared/platform/schemas/${name}.json`));
const ajv = new Ajv({ strict: false });
const [isFlow, isAgent] = [ajv.compile(schema('flow_v2')), ajv.compile(schema('agent_v1'))];
const catalogAccepts = (flow: object) => isFlow({ ...flow, yaml_definition: '' });

it("installs only what passes the catalog's schemas", async ({ onTestFinished }) => {
  const world = await startWorld({ baseJobs: null, switches: { genericApiTools: true } });
  onTestFinished(world.close);
  const repo = makeRepo({ '.permit/policy.yml': 'version: 1\n' }).dir;
  await installCatalog({ project: 'acme/shop', repo, env: world.env('maintainer') });
  const accepted = world.project.catalog.map(({ versions: [version] }) => {
    const { definition, systemPrompt, userPrompt, tools = [] } = version!;
    if (definition) return catalogAccepts(parse(definition));
    const ids = tools.map((id) => Number(id.split('/').at(-1)));
    return isAgent({ system_prompt: systemPrompt, user_prompt: userPrompt, tools: ids });
  });
  expect(accepted).toEqual([true, true, true, true]);
});

// Every key and every listed value that the catalog's schema mentions, so that none is missing from ours unnoticed.
const keys = new Set(['unknown']);
const words = new Set<unknown>();
JSON.stringify(schema('flow_v2'), (key, value) => {
  if (key === 'properties') for (const name of Object.keys(value)) keys.add(name);
  if (key === 'enum') for (const word of value) words.add(word);
  return value;
});
keys.delete('yaml_definition');
const SCALARS = [null, true, 0, 1, -1, 1.5, '', 'a', 'a b', '1.0.0', '~1.2.3-rc.1+b', '1.0'];
const NESTED = [[], {}, ['a'], [1], [{}], [{ name: 'a' }], [{ a: {} }], [{ a: { b: [[1]] } }], { a: 1 }, { a: 'b' }];
const VALUES = [...SCALARS, ...NESTED, ...words, ...[...words].map((word) => [word])];

/** Changes `node` in place in every way, one at a time, and calls `visit` on each. */
function mutate(node: any, path: string, visit: (change: string) => void) {
  if (typeof node !== 'object' || node === null) return;
  const own = Object.keys(node);
  for (const key of new Set([...own, ...(Array.isArray(node) ? [] : keys)])) {
    const original = node[key];
    for (const value of VALUES) {
      node[key] = value;
      visit(`${path}.${key} = ${JSON.stringify(value)}`);
    }
    if (!Array.isArray(node)) delete node[key];
    if (!own.includes(key)) continue;
    if (!Array.isArray(node)) visit(`${path}.${key} removed`);
    node[key] = original;
    mutate(original, `${path}.${key}`, visit);
  }
}

it.each([
  ['a flow with every kind of component', FLOW],
  ['flows/verdict.yml', read('flows/verdict.yml')],
])("agrees with the catalog's schema on every small change to %s", (_, text) => {
  const flow = parse(text);
  const tally = { accepted: 0, refused: 0 };
  const disagreements: string[] = [];
  mutate(flow, '', (change) => {
    const accepted = catalogAccepts(flow);
    tally[accepted ? 'accepted' : 'refused']++;
    if (accepted !== Flow.safeParse(flow).success) disagreements.push(change);
    // The whole linter is slower, so it takes a sample. It must survive every flow that gets past the schema.
    if (tally[accepted ? 'accepted' : 'refused'] % (accepted ? 37 : 997) > 0) return;
    const findings = lintFlow(stringify(flow, { version: '1.1', aliasDuplicateObjects: false }));
    if (accepted === findings.some(({ rule }) => rule === 'schema')) disagreements.push(`as text: ${change}`);
  });
  expect(disagreements).toEqual([]);
  expect(Math.min(tally.accepted, tally.refused)).toBeGreaterThan(500);
});
