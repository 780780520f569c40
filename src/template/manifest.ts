// ccp.json
import type { ErrorObject } from 'ajv';
import validate from '../../templates/ccp.schema.json?validator';
import type { MarketplaceState } from '../claude/plugin-state.js';
import { asServerFile, type Servers, serversOf } from '../claude/servers.js';
import { FORMAT, refuseNewerFormat } from '../profile/format.js';
import { failure } from '../system/failure.js';
import { asObject, asString, formatJson, sorted } from '../system/json.js';
import { parseWritten } from '../system/json-syntax.js';
import { didYouMean } from '../system/suggest.js';
import type { Answers } from './suspects.js';

export { MANIFEST } from '../profile/built-in-templates.js';
export const SCHEMA = 'ccp.schema.json';

export interface Manifest {
  description?: string;
  marketplaces: Record<string, string | MarketplaceState>;
  plugins: Record<string, { version?: string; enabled?: boolean }>;
  servers: Servers;
  variables: string[];
  export: Answers;
}

/** The schema's descriptions double as the fixes. */
function explain(
  file: string,
  { instancePath, keyword, params, propertyName, parentSchema, message }: ErrorObject,
): Error {
  const place = [...instancePath.split('/').slice(1), ...(propertyName ? [propertyName] : [])]
    .join('.')
    .replaceAll('~1', '/');
  if (keyword === 'additionalProperties') {
    const key = String(params.additionalProperty);
    const known = Object.keys(asObject(parentSchema?.properties));
    return failure(
      'bad_template',
      `${file}: ${place ? `${place}.` : ''}${key} is not a known key.${didYouMean(key, known)}`,
      `The keys there are ${known.join(', ')}.`,
    );
  }
  const fault = ['pattern', 'anyOf'].includes(keyword) ? 'is not in the right form' : message;
  return failure('bad_template', `${file}: ${place || 'it'} ${fault}.`, asString(parentSchema?.description));
}

export function parseManifest(text: string, file: string): Manifest {
  if (text.trim() === '')
    throw failure('bad_template', `${file} is empty.`, 'For a template of native files alone, write {} in it.');
  const value = parseWritten(text, file);
  refuseNewerFormat(value, file);
  if (!validate(value))
    throw explain(
      file,
      validate.errors!.find(
        ({ keyword, instancePath }) => keyword !== 'required' || instancePath.startsWith('/marketplaces'),
      )!,
    );
  const answers = { allow: {}, exclude: [], ...asObject(asObject(value).export) };
  return {
    marketplaces: {},
    plugins: {},
    variables: [],
    ...asObject(value),
    servers: serversOf(value),
    export: answers,
  };
}

/** The same bytes for the same contents. */
export function formatManifest(manifest: Omit<Manifest, 'export'> & { export?: Answers }): string {
  const { description, marketplaces, plugins, servers, variables, export: answers } = sorted(manifest);
  const lists = { marketplaces, plugins, ...asServerFile(servers), variables: variables.sort() };
  return formatJson({ $schema: `./${SCHEMA}`, format: FORMAT, description, ...lists, export: answers });
}
