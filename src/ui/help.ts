// The list of commands, by task. Each command's own help is oclif's.
import { readText } from '../system/files.js';
import { packageFile } from '../system/paths.js';
import { table } from './layout.js';
import { styled, type Line } from './output.js';

export const GROUPS = {
  'Every day': 'exec use list sync history undo',
  'Profiles and accounts': 'create login adopt rename remove restore share unshare',
  'Settings, plugins and servers':
    'config add-marketplace remove-marketplace install-plugin uninstall-plugin update-plugins add-mcp remove-mcp',
  Conversations: 'resume move-history statusline',
  Templates: 'apply export lock',
  'Looking and mending': 'current path show diff doctor gc',
  Shells: 'init env',
};

export function helpLines(): Line[] {
  const { commands } = JSON.parse(readText(packageFile('.oclif.manifest.json'))!) as {
    commands: Record<string, { summary: string }>;
  };
  return [
    'ccp keeps Claude Code accounts, plugins and servers apart in profiles.',
    ...Object.entries(GROUPS).flatMap(([title, ids]) => [
      '',
      styled('bold', title),
      ...table(ids.split(' ').map((id) => ['', styled('cyan', id.padEnd(18)), commands[id]!.summary])),
    ]),
    '',
    'For options and examples: ccp COMMAND --help',
  ];
}
