// The oclif side: help, and every command that is not a direct one.
import { Config, Help, settings } from '@oclif/core';
import { COMMANDS } from './commands/index.js';
import { findProfile } from './profile/profile.js';
import { createContext } from './system/context.js';
import { unlessFailing, usageFailure } from './system/failure.js';
import { packageFile } from './system/paths.js';
import { didYouMean } from './system/suggest.js';
import { asksForHelp } from './ui/arguments.js';
import { print } from './ui/output.js';

/** Words that other tools use for ccp's commands. */
const MEANT = new Map(
  Object.entries({
    new: 'create',
    add: 'create',
    clone: 'create',
    delete: 'remove',
    run: 'exec',
    switch: 'use',
    status: 'current',
    mv: 'rename',
    set: 'config',
    get: 'config',
    edit: 'config',
    unset: 'config',
    revert: 'undo',
  }),
);

function hintFor(word: string): string {
  if (word === 'logout') return 'Run: ccp exec NAME -- claude auth logout';
  return unlessFailing(() => findProfile(createContext(), word))
    ? `For that profile: ccp exec ${word}`
    : 'See: ccp --help';
}

async function runCommand(id: string, argv: string[], config: Config): Promise<void> {
  const { default: command } = await COMMANDS[id]!();
  await Object.assign(command, { id }).run(argv, config);
}

export async function runCli(argv: string[]): Promise<void> {
  if (argv.length === 0) return print((await import('./ui/welcome.js')).welcome(createContext()));
  settings.enableAutoTranspile = false;
  const [first = '', ...others] = argv;
  const options = { root: packageFile(), userPlugins: false, devPlugins: false };
  // To run one command, oclif need not list and sort them all, which takes a third of a Node start.
  // It reads any manifest at the root that it is given, so that is a folder without one.
  if (Object.hasOwn(COMMANDS, first) && !asksForHelp(argv)) {
    const pjson = { name: 'ccp', version: '0.0.0', oclif: { bin: 'ccp' } };
    return runCommand(first, others, await Config.load({ ...options, pjson, root: packageFile('dist') }));
  }

  const config = await Config.load(options);
  if (['--version', '-v', 'version'].includes(first)) return print([config.version]);

  const wantsHelp = argv[0] === 'help' || asksForHelp(argv);
  const [id, ...rest] = wantsHelp ? argv.slice(argv[0] === 'help' ? 1 : 0).filter((arg) => !arg.startsWith('-')) : argv;
  if (id === undefined) return new Help(config).showHelp([]);
  if (!config.findCommand(id)) {
    throw usageFailure(
      `There is no command "${id}".${didYouMean(MEANT.get(id) ?? id, config.commandIDs)}`,
      hintFor(id),
    );
  }
  if (wantsHelp) return new Help(config).showHelp([id]);
  const name = Object.keys(COMMANDS).find((key) => key === id || config.findCommand(key)?.hiddenAliases.includes(id))!;
  await runCommand(name, rest, config);
}

/** For oclif's own discovery, which only the manifest's generator uses. */
export { COMMANDS };
