// Reading ccp's own files, each of which states its format.
import type { ValidateFunction } from 'ajv';
import { failure } from '../system/failure.js';
import { readText } from '../system/files.js';
import { asObject, tryParse } from '../system/json.js';

export const FORMAT = 1;

export function refuseNewerFormat(value: unknown, file: string): void {
  const { format } = asObject(value);
  if (typeof format !== 'number' || format <= FORMAT) return;
  throw failure(
    'newer_format',
    `${file} is in format ${format}, and this ccp reads format ${FORMAT}.`,
    'Upgrade ccp. The file was left as it is.',
  );
}

export function readOwnFile<T>(file: string, validate: ValidateFunction, mend: string, limit?: number): T | undefined {
  const text = readText(file, limit);
  if (text === undefined) return undefined;
  const value = tryParse(text);
  refuseNewerFormat(value, file);
  if (validate(value)) return value as T;
  const [error] = validate.errors ?? [];
  const cause = value === undefined ? 'it is not JSON' : `${error?.instancePath || 'it'} ${error?.message}`;
  throw failure('damaged_record', `${file} is damaged: ${cause}.`, mend);
}
