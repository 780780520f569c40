// All in a template that is not known to be harmless, for a person to read before saying yes.
import { type Server, serverLine } from '../claude/servers.js';
import { riskOf, type SettingsPart } from '../claude/settings-parts.js';
import { commandsIn, runsCodeItself } from '../claude/texts.js';
import type { Entry } from '../contents/entry.js';
import { type FileValue, hasRunBit } from '../contents/kinds/file.js';
import { KINDS } from '../contents/kinds/index.js';
import { settingEntries } from '../contents/kinds/setting.js';
import { maskValue } from '../contents/secrets/values.js';
import { decode } from '../system/files.js';
import { undotted, withValueAt } from '../system/json.js';
import { templateSetUp } from './contents.js';
import type { Template } from './template.js';

export type ReviewRow = [kind: string, detail: string];

const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** What is only in doubt a secret is shown, since it may be the very package or address that the reader must see. */
const masked = (value: unknown, keys: string[] = []): unknown => maskValue(value, keys, 'document');

function serverRow([name, server]: [string, Server]): ReviewRow {
  return ['server', `${name}: ${serverLine(masked(server) as Server)}`];
}

function settingRows({ name, value }: SettingsPart): ReviewRow[] {
  const [keys, risk] = [undotted(name), riskOf(undotted(name))];
  const shown = masked(value, keys);
  const commands = commandsIn(withValueAt({}, keys, shown)).map(({ command }) => command);
  return risk ? (commands.length > 0 ? commands : [asText(shown)]).map((text) => [risk, `${name}: ${text}`]) : [];
}

/** What to tell of an entry before it is taken. Nothing if it is known to be harmless. */
export function reviewEntry(entry: Entry): ReviewRow[] {
  const { kind, name, value } = entry;
  if (kind === 'setting') return settingRows(entry);
  if (kind === 'server') return [serverRow([name, value as Server])];
  if (kind !== 'file') return [[kind, `${name}: ${asText(KINDS[kind].show(entry))}`]];
  const file = value as FileValue;
  return hasRunBit(file) || runsCodeItself(name, () => decode(file.bytes!(true))) ? [['file with code', name]] : [];
}

/** A setting or a server, with no more hidden than has to be. */
export function reviewedValue({ kind, name, value }: Entry): unknown {
  return masked(value, kind === 'setting' ? undotted(name) : []);
}

export function reviewTemplate(template: Template): ReviewRow[] {
  const installs = templateSetUp(template, {}, '.').sort(
    (a, b) => Number(b.kind === 'server') - Number(a.kind === 'server'),
  );
  return [...settingEntries(template.settings), ...installs, ...template.files].flatMap(reviewEntry);
}
