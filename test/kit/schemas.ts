import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { ROOT } from './cli.ts';

const ajv = addFormats(new Ajv());

/** Where a value breaks one of the published files in schema/. Empty when it is valid. */
export function schemaFaults(name: 'policy' | 'record' | 'verification' | 'verdict-v1', value: unknown) {
  if (!ajv.getSchema(name)) ajv.addSchema(JSON.parse(readFileSync(join(ROOT, `schema/${name}.json`), 'utf8')), name);
  ajv.validate(name, JSON.parse(JSON.stringify(value)));
  return (ajv.errors ?? []).map(({ instancePath, message }) => `${instancePath} ${message}`);
}
