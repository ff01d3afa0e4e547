import { follow, unresolvedTarget } from './contract.ts';
import type { Operation } from './operations.ts';
import type { Place } from './place.ts';

/** A parameter or a response header, the same for Swagger 2.0 and OpenAPI 3. */
export interface Parameter {
  /** What identifies it on the wire. */
  key: string;
  name: string;
  location: string;
  required: boolean;
  style: string;
  explode: boolean;
  schema: Place[];
  at: Place;
}

export interface Media {
  type: string;
  schema: Place;
  at: Place;
}

export interface Body {
  required: boolean;
  content: Media[];
  at: Place;
}

export interface ApiRequest {
  parameters: Parameter[];
  /** Parameters behind references that cannot be followed. */
  unresolved: Place[];
  body?: Body;
}

const COLLECTION_STYLES: Record<string, string> = {
  ssv: 'spaceDelimited',
  pipes: 'pipeDelimited',
  tsv: 'tabDelimited',
};

export function readRequest(operation: Operation): ApiRequest {
  const written = [operation.pathItem, operation.at].flatMap((owner) => owner.get('parameters').items()).map(follow);
  const unresolved = written.filter((place) => unresolvedTarget(place) !== undefined);
  const template = [...operation.path.matchAll(/\{([^}]*)\}/g)].map(([, name]) => name);
  const byKey = new Map<string, Parameter>();
  for (const place of written.filter((each) => !unresolved.includes(each))) {
    const [name, location] = [place.text('name'), place.text('in')];
    if (location === undefined || (name === undefined && location !== 'body')) {
      return place.refuse('a parameter needs both name and in. Fix the contract.');
    }
    const parameter = readParameter(place, name ?? '', location);
    if (location === 'path' && template.includes(name)) parameter.key = `path #${template.indexOf(name)}`;
    byKey.set(parameter.key, parameter);
  }
  const all = [...byKey.values()];
  const parameters = all.filter(({ location }) => location !== 'body' && location !== 'formData');
  return { parameters, unresolved, body: readBody(operation, all) };
}

export function readHeaders(response: Place): Parameter[] {
  const headers = response.get('headers').members();
  return headers
    .filter(({ key }) => key.toLowerCase() !== 'content-type')
    .map((header) => readParameter(follow(header), header.key, 'header'));
}

export function readResponseContent(operation: Operation, response: Place): Media[] {
  if (response.contract.version !== '2.0') return readContent(response);
  const schema = response.get('schema');
  return schema.exists ? swaggerContent(operation, 'produces', schema, 'application/json') : [];
}

function readParameter(at: Place, name: string, location: string): Parameter {
  const key = `${location} ${location === 'header' ? name.toLowerCase() : name}`;
  const common = { key, name, location, at, required: location === 'path' || at.read('required') === true };
  const usual = location === 'path' || location === 'header' ? 'simple' : 'form';
  if (unresolvedTarget(at) !== undefined) return { ...common, style: usual, explode: false, schema: [at] };
  if (at.contract.version === '2.0') {
    const format = at.text('collectionFormat') ?? 'csv';
    const schema = [at.read('schema') ? at.get('schema') : at];
    return { ...common, style: COLLECTION_STYLES[format] ?? usual, explode: format === 'multi', schema };
  }
  const [media] = readContent(at);
  const style = media?.type ?? at.text('style') ?? usual;
  const explode = (at.read('explode') ?? style === 'form') === true;
  return { ...common, style, explode, schema: [media?.schema ?? (at.read('type') ? at : at.get('schema'))] };
}

function readBody(operation: Operation, parameters: readonly Parameter[]): Body | undefined {
  const written = follow(operation.at.get('requestBody'));
  if (written.exists)
    return { at: written, required: written.read('required') === true, content: readContent(written) };

  const body = parameters.findLast(({ location }) => location === 'body');
  if (body) {
    const content = swaggerContent(operation, 'consumes', body.at.get('schema'), 'application/json');
    return { at: body.at, required: body.required, content };
  }
  const fields = parameters.filter(({ location }) => location === 'formData');
  if (!fields[0]) return undefined;
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  const properties = Object.fromEntries(fields.map(({ name, at }) => [name, at.value]));
  const schema = operation.at.get('parameters').holding({ type: 'object', properties, required });
  const hasFile = fields.some(({ at }) => at.read('type') === 'file');
  const usual = hasFile ? 'multipart/form-data' : 'application/x-www-form-urlencoded';
  return { at: schema, required: required.length > 0, content: swaggerContent(operation, 'consumes', schema, usual) };
}

function readContent(owner: Place): Media[] {
  const content = follow(owner.get('content')).members();
  return content.map((media) => ({ type: mediaType(media.key), schema: follow(media).get('schema'), at: media }));
}

function swaggerContent({ at }: Operation, key: string, schema: Place, usual: string): Media[] {
  const types = (at.read(key) ? at : at.contract.top).get(key).items();
  if (types.length === 0) return [{ type: usual, schema, at: schema }];
  return types.map((type) => ({ type: mediaType(String(type.value)), schema, at: type }));
}

function mediaType(written: string): string {
  const [essence, ...parameters] = written.toLowerCase().replace(/[\s"]/g, '').split(';');
  return [essence, ...parameters.filter((each) => each && each !== 'charset=utf-8').sort()].join(';');
}
