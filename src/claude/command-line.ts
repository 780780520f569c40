// What each of Claude's flags and subcommands does. A test fails on one that has no class.
import { findWord, words } from '../system/text.js';

export type FlagClass =
  /** Prints something and exits, with no account. */
  | 'informs'
  /** Nobody is there to answer a question. */
  | 'headless'
  /** Hands the conversation to the background service. */
  | 'background'
  /** Starts Claude again in tmux, with the tmux server's environment. */
  | 'tmux'
  /** Opens an app that has a sign-in of its own. */
  | 'other app'
  | 'worktree'
  /** Changes which settings apply. */
  | 'settings'
  | 'plain';

/** A flag that ends in `=` takes a value, in `?` may take one, and in `+` takes several. */
const FLAGS: Record<FlagClass, string> = {
  informs: '-h --help -v -V --version',
  headless: '-p --print --input-format= --output-format= --sdk-url=',
  background: '--bg --background',
  tmux: '--tmux',
  'other app': '--desktop',
  worktree: '-w? --worktree?',
  settings: '--settings= --setting-sources= --restricted --project-config-root= --managed-settings=',
  plain: `--add-dir+ --advisor= --agent= --agents= --allow-account-switch --allow-dangerously-skip-permissions
    --allowedTools+ --allowed-tools+ --append-subagent-system-prompt= --append-system-prompt=
    --append-system-prompt-file= --autocompact= --await-initialize --ax-screen-reader --bare --betas+ --brief
    --channels+ --chrome --cloud? -c --continue --dangerously-load-development-channels+ --dangerously-skip-permissions
    -d? --debug? --debug-file= --debug-to-stderr --disable-slash-commands --disallowedTools+ --disallowed-tools+
    --effort= --environment= --exclude-dynamic-system-prompt-sections --fallback-model= --file+ --fork-session
    --forward-subagent-text --from-pr? --ide --include-hook-events --include-partial-messages --initialize-fields=
    --json-schema= --managed-settings-in-initialize --max-budget-usd= --max-thinking-tokens= --max-turns= --mcp-config+
    --model= -n= --name= --no-chrome --no-session-persistence --permission-mode= --permission-prompt-tool=
    --permission-prompts= --plugin-dir= --plugin-dir-no-mcp= --plugin-url= --prompt-suggestions? --rc? --ref=
    --remote-control? --remote-control-session-name-prefix= --replay-user-messages -r? --resume? --resume-drops-turn=
    --resume-session-at= --safe-mode --session-id= --session-mirror --strict-mcp-config --system-prompt=
    --system-prompt-file= --system-prompt-snapshot= --task-budget= --teammate-mode= --teleport? --thinking=
    --thinking-display= --tools+ --verbose`,
};

export interface Flag {
  kind: FlagClass;
  takes: '' | '=' | '?' | '+';
}

export function classOfFlag(name: string): Flag | undefined {
  for (const kind of Object.keys(FLAGS) as FlagClass[]) {
    const listed = findWord(FLAGS[kind], name, '=?+');
    if (listed) return { kind, takes: listed.slice(name.length) as Flag['takes'] };
  }
  return undefined;
}

export type SubcommandClass =
  /** Sends nothing to a model, and so runs even where a conversation would be refused. */
  | 'manages'
  /** Uses no profile at all. */
  | 'updates'
  /** Starts conversations in the background service, and takes `--settings` and `--setting-sources` for them. */
  | 'dispatches'
  /** Starts a background job again, as it was. */
  | 'restarts'
  /** Starts or continues conversations, and takes neither flag. */
  | 'converses';

const SUBCOMMANDS: Record<SubcommandClass, string> = {
  manages: `accept-program auth auto-mode daemon doctor edit-permission-rules gateway import import-conversations
    install kill logs mcp plugin plugins project purge rm sandbox setup-token stop`,
  updates: 'update upgrade',
  dispatches: 'agents',
  restarts: 'respawn',
  converses: `attach bridge rc remote remote-control self-hosted-runner sync ultrareview auto-mode/critique daemon/run
    mcp/serve plugin/eval plugins/eval`,
};

/** These count only as the first argument. After any flag, they are a prompt. */
export function comesOnlyFirst(subcommand: string): boolean {
  return words(
    'attach bridge daemon kill logs rc remote remote-control respawn rm self-hosted-runner stop sync',
  ).includes(subcommand);
}

export function classOfSubcommand(word: string, next = ''): SubcommandClass | undefined {
  const classOf = (name: string): SubcommandClass | undefined =>
    (Object.keys(SUBCOMMANDS) as SubcommandClass[]).find((kind) => findWord(SUBCOMMANDS[kind], name));
  const kind = word.includes('/') ? undefined : classOf(word);
  return kind && (classOf(`${word}/${next}`) ?? kind);
}
