// What the status line's shim calls. Claude shows colours, though it is no terminal.
import fs from 'node:fs';
import { currentStatus } from '../../inspect/status.js';
import { createContext } from '../../system/context.js';
import { render, styled, write, type Span } from '../../ui/output.js';

export function printStatusLine([store]: string[]): void {
  const context = createContext({ store });
  const { name, account, belongsTo } = currentStatus(context, fs.readFileSync(0, 'utf8'));
  const line: Span[] = [styled('bold', name), ` · ${account ?? 'signed out'}`];
  if (belongsTo) line.push(styled('red', ` · but it belongs to ${belongsTo}`));
  write(1, render([line], !context.env.NO_COLOR));
}
