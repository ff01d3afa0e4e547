import { mkdirSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { LedgerLine } from '../src/core/model/record-schema.ts';
import { Verdict } from '../src/core/model/verdict.ts';
import { Verification } from '../src/core/model/verification.ts';
import { Policy } from '../src/core/policy/schema.ts';

const SCHEMAS = {
  policy: ['Permit Gate policy (.permit/policy.yml)', Policy],
  record: ['One line of a Permit Gate ledger', LedgerLine],
  verification: ['The output of permit verify --json', Verification],
  'verdict-v1': ['The JSON of a VERDICT line', Verdict],
} as const;

/** The text of each file in schema/, by path. They describe what is read: defaults may be left out. */
export function schemaFiles(): [string, string][] {
  return Object.entries(SCHEMAS).map(([name, [title, type]]) => {
    const { $schema, ...rest } = z.toJSONSchema(type, { target: 'draft-7', io: 'input', override: allowBareItem });
    return [`schema/${name}.json`, `${JSON.stringify({ $schema, title, ...rest }, withoutImpliedBounds, 2)}\n`];
  });
}

function withoutImpliedBounds(_key: string, value: unknown): unknown {
  return value === Number.MAX_SAFE_INTEGER || value === Number.MIN_SAFE_INTEGER ? undefined : value;
}

/** The policy's `listOf` also takes one item without the brackets, which zod cannot tell from its type. */
function allowBareItem({
  zodSchema,
  jsonSchema,
}: {
  zodSchema: unknown;
  jsonSchema: z.core.JSONSchema.BaseSchema;
}): void {
  const { type, items } = jsonSchema;
  const inner = (schema: unknown): unknown => {
    const { def } = schema as { def: { innerType?: unknown } };
    return def.innerType ? inner(def.innerType) : schema;
  };
  if (type !== 'array' || !(inner(zodSchema) instanceof z.ZodPipe)) return;
  delete jsonSchema.type;
  delete jsonSchema.items;
  jsonSchema.anyOf = [{ type, items }, items as z.core.JSONSchema.BaseSchema];
}

if (process.argv[1] === import.meta.filename) {
  mkdirSync('schema', { recursive: true });
  for (const [path, text] of schemaFiles()) writeFileSync(path, text);
}
