// All in a template that is not known to be harmless, for a person to read before saying yes.
import { type Server, serverLine } from '../claude/servers.js';
import { partsOf, riskOf, type SettingsPart } from '../claude/settings-parts.js';
import { commandsIn, runsCodeItself } from '../claude/texts.js';
import { hasRunBit } from '../contents/kinds/file.js';
import { KINDS } from '../contents/kinds/index.js';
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

export function reviewTemplate(template: Template): ReviewRow[] {
  const { manifest, settings, files } = template;
  const installs = templateSetUp(manifest, {}, '.').filter(({ kind }) => kind !== 'server');
  const active = files.filter(
    ({ name, value }) => hasRunBit(value) || runsCodeItself(name, () => decode(value.bytes!(true))),
  );
  return [
    ...partsOf(settings).flatMap(settingRows),
    ...Object.entries(manifest.servers).map(serverRow),
    ...installs.map((entry): ReviewRow => [entry.kind, `${entry.name}: ${asText(KINDS[entry.kind].show(entry))}`]),
    ...active.map(({ name }): ReviewRow => ['file with code', name]),
  ];
}
