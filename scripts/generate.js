// Writes the files that are generated from the built commands: oclif's manifest and the command reference.
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { CommandHelp, Config, Plugin, settings } from '@oclif/core';

const root = path.join(import.meta.dirname, '..');

export async function generatedFiles() {
  settings.enableAutoTranspile = false;
  const plugin = new Plugin({
    root,
    type: 'core',
    ignoreManifest: true,
    errorOnManifestCreate: true,
    respectNoCacheDefault: true,
  });
  await plugin.load();
  const commands = Object.fromEntries(Object.entries(plugin.manifest.commands).sort(([a], [b]) => (a < b ? -1 : 1)));

  const config = await Config.load({ root, plugins: new Map([['ccp', plugin]]) });
  const pages = Object.values(structuredClone(commands)).map((command) => {
    const help = new CommandHelp(command, config, { maxWidth: 110 }).generate();
    return `## ${command.id}\n\n${command.summary}.\n\n\`\`\`text\n${stripVTControlCharacters(help).replace(/ +$/gm, '')}\n\`\`\`\n`;
  });
  const conventions = fs.readFileSync(path.join(import.meta.dirname, 'reference-head.md'), 'utf8');
  return {
    '.oclif.manifest.json': `${JSON.stringify({ ...plugin.manifest, commands }, null, 2)}\n`,
    'docs/commands.md': [conventions, ...pages].join('\n'),
  };
}

if (process.argv[1] === import.meta.filename) {
  for (const [name, text] of Object.entries(await generatedFiles())) fs.writeFileSync(path.join(root, name), text);
}
