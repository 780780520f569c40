// ccp.json
import type { ErrorObject } from 'ajv';
import validate from '../../templates/ccp.schema.json?validator';
import type { Servers } from '../claude/servers.js';
import { refuseNewerFormat } from '../profile/format.js';
import { failure } from '../system/failure.js';
import { asObject, asString } from '../system/json.js';
import { parseWritten } from '../system/json-syntax.js';
import { didYouMean } from '../system/suggest.js';

export { MANIFEST } from '../profile/built-in-templates.js';
export const SCHEMA = 'ccp.schema.json';

export interface Manifest {
  description?: string;
  marketplaces: Record<string, string>;
  plugins: Record<string, { version?: string; enabled?: boolean }>;
  mcpServers: Servers;
  variables: string[];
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
      validate.errors!.find(({ keyword }) => keyword !== 'required')!,
    );
  return { marketplaces: {}, plugins: {}, mcpServers: {}, variables: [], ...asObject(value) };
}
