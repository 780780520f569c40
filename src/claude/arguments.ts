// Reads a `claude` command line far enough to tell flags from their values, and a conversation from a subcommand.

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

const TAKES_ONE = words(`--advisor --agent --agents --append-subagent-system-prompt --append-system-prompt
  --append-system-prompt-file --autocompact --debug-file --effort --environment --fallback-model --input-format
  --json-schema --max-budget-usd --max-thinking-tokens --max-turns --model --name -n --output-format --permission-mode
  --permission-prompt-tool --permission-prompts --plugin-dir --plugin-url --ref --remote-control-session-name-prefix
  --session-id --setting-sources --settings --system-prompt --system-prompt-file --system-prompt-snapshot --teammate-mode
  --thinking`);
const TAKES_MANY = words(`--add-dir --allowedTools --allowed-tools --betas --channels --disallowedTools
  --disallowed-tools --file --mcp-config --tools`);
const MAY_TAKE_ONE = words(
  '--cloud --debug -d --from-pr --prompt-suggestions --remote-control --rc --resume -r --teleport --worktree -w',
);

const SUBCOMMANDS = words(`accept-program agents auth auto-mode doctor gateway import install mcp plugin plugins
  project purge setup-token ultrareview update upgrade`);
/** After any flag, these are a prompt. */
const LEADING_SUBCOMMANDS = words('attach daemon kill logs rc remote-control respawn rm self-hosted-runner stop');

interface Option {
  name: string;
  values: string[];
  /** Where it stands in the arguments, and how many it spans. */
  index: number;
  length: number;
}

export interface ClaudeArguments {
  all: string[];
  options: Option[];
  /** False for a subcommand, `--version` and `--help`. */
  isConversation: boolean;
  /** `--version`, `--help` and `update`, which use no account. */
  needsNoProfile: boolean;
  /** `-p` or the SDK: Claude asks nobody anything. */
  isHeadless: boolean;
}

function readOption(args: string[], index: number): Option {
  const [, name = '', attached] = /^([^=]*)(?:=(.*))?$/s.exec(args[index]!)!;
  if (attached !== undefined) return { name, values: [attached], index, length: 1 };
  const isValue = (at: number): boolean => at < args.length && !args[at]!.startsWith('-');
  let end = index + 1;
  if (TAKES_ONE.has(name) || TAKES_MANY.has(name) || (MAY_TAKE_ONE.has(name) && isValue(end))) end++;
  while (TAKES_MANY.has(name) && isValue(end)) end++;
  return { name, values: args.slice(index + 1, end), index, length: end - index };
}

export function parseArguments(all: string[]): ClaudeArguments {
  const options: Option[] = [];
  let firstWord: string | undefined;
  for (let index = 0; index < all.length && all[index] !== '--'; index++) {
    if (all[index]!.startsWith('-')) {
      options.push(readOption(all, index));
      index += options.at(-1)!.length - 1;
    } else firstWord ??= all[index];
  }
  const has = (pattern: RegExp): boolean => options.some(({ name }) => pattern.test(name));
  const prints = has(/^(-c?p\w*|--print)$/);
  const isSubcommand = LEADING_SUBCOMMANDS.has(all[0] ?? '') || (!prints && SUBCOMMANDS.has(firstWord ?? ''));
  const onlyInforms = has(/^(-[hvV]|--help|--version)$/);
  return {
    all,
    options,
    isConversation: !isSubcommand && !onlyInforms,
    needsNoProfile: (onlyInforms && options.length === all.length) || ['update', 'upgrade'].includes(all[0] ?? ''),
    isHeadless: prints || has(/^--(input|output)-format$/),
  };
}

export function hasOption(args: ClaudeArguments, ...names: string[]): boolean {
  return args.options.some(({ name }) => names.includes(name));
}

export function optionValues(args: ClaudeArguments, ...names: string[]): string[] {
  return args.options.filter(({ name }) => names.includes(name)).flatMap(({ values }) => values);
}

/** Of a flag that is given twice, Claude takes the last. */
export function optionValue(args: ClaudeArguments, name: string): string | undefined {
  return optionValues(args, name).at(-1);
}

/** Flags that ccp adds: a value, or `true` for a switch. */
export type Flags = Record<string, string | true>;

/** Puts flags in front, as `--flag=value` so that none swallows the prompt. Each replaces the caller's, unless they add up. */
export function withFlags(args: ClaudeArguments, flags: Flags): string[] {
  const replaced = args.options.filter(({ name }) => name in flags && !TAKES_MANY.has(name));
  const kept = args.all.filter((_, at) => !replaced.some(({ index, length }) => at >= index && at < index + length));
  return [...Object.entries(flags).map(([name, value]) => (value === true ? name : `${name}=${value}`)), ...kept];
}
