// The oclif side: help, and every command that is not a direct one.
import { Config, Help, settings, type Interfaces } from '@oclif/core';
import { COMMANDS } from './commands/index.js';
import { findProfile } from './profile/profile.js';
import { createContext } from './system/context.js';
import { unlessFailing, usageFailure } from './system/failure.js';
import { packageFile } from './system/paths.js';
import { didYouMean } from './system/suggest.js';
import { asksForHelp } from './ui/arguments.js';
import { helpLines } from './ui/help.js';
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

/** Without SHELL, oclif asks for the user's passwd entry, which in a container may not exist. */
async function loadConfig(options: Interfaces.LoadOptions): Promise<Config> {
  const { SHELL } = process.env;
  process.env.SHELL ||= 'sh';
  try {
    return await Config.load(options);
  } finally {
    if (SHELL === undefined) delete process.env.SHELL;
    else process.env.SHELL = SHELL;
  }
}

async function runCommand(id: string, argv: string[], config: Config): Promise<void> {
  const { default: command } = await COMMANDS[id]!();
  // A command's static `run` would load the whole configuration again.
  const Loaded = Object.assign(command, { id }) as unknown as new (
    argv: string[],
    config: Config,
  ) => { _run: () => Promise<void> };
  await new Loaded(argv, config)._run();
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
    return runCommand(first, others, await loadConfig({ ...options, pjson, root: packageFile('dist') }));
  }

  const config = await loadConfig(options);
  if (['--version', '-v', 'version'].includes(first)) return print([config.version]);

  const wantsHelp = argv[0] === 'help' || asksForHelp(argv);
  const [id, ...rest] = wantsHelp ? argv.slice(argv[0] === 'help' ? 1 : 0).filter((arg) => !arg.startsWith('-')) : argv;
  if (id === undefined) return print(helpLines());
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
