// An unexpected error's trace, in terms of the source files. Node does this only for what its own loader loaded.
import { SourceMap, type SourceMapPayload, type SourceOrigin } from 'node:module';
import { peekJson } from '../system/files.js';
import { packageFile } from '../system/paths.js';

export function sourceTrace(error: unknown): string {
  const stack = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return stack.replace(/ccp:([\w+.-]+):(\d+):(\d+)/g, (frame, bundle: string, line: string, column: string) => {
    const map = peekJson(packageFile('dist', `${bundle}.map`)) as unknown as SourceMapPayload;
    const origin: Partial<SourceOrigin> = map.mappings
      ? new SourceMap(map).findOrigin(Number(line), Number(column))
      : {};
    return origin.fileName
      ? `${origin.fileName.replace('../', '')}:${origin.lineNumber}:${origin.columnNumber}`
      : frame;
  });
}
