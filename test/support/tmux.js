// A tmux server of the sandbox's own, and a Claude in it that starts a teammate.
import { onTestFinished } from 'vitest';
import { shellWord } from '../../src/system/text.ts';
import { program } from './tools.js';

export const TEAMS = { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1' };

/** A mock's `reply`: asked "lead-prompt", it starts a teammate whose prompt is "teammate-prompt". */
export function startTeammate({ raw, body }) {
  const isLead = raw.includes('lead-prompt') && body.tools?.some(({ name }) => name === 'Agent');
  return isLead && !raw.includes('"tool_result"')
    ? { type: 'tool_use', name: 'Agent', input: { name: 'mate', description: 'Help', prompt: 'teammate-prompt' } }
    : { type: 'text', text: 'pong' };
}

/** A request that only the teammate sends. The lead's later ones quote its prompt too. */
export const isTeammates = ({ raw }) => raw.includes('teammate-prompt') && !raw.includes('lead-prompt');

/** Runs `command` in the first pane of a server that has `serverEnv`. `env` is for that pane alone. */
export async function inTmux(box, command, { serverEnv, env = {}, cwd } = {}) {
  box.link('tmux', program('tmux'));
  Object.assign(box.env, { TMUX_TMPDIR: box.env.TMPDIR, SHELL: '/bin/sh' });
  onTestFinished(async () => {
    const { stdout } = await box.run('tmux', ['list-panes', '-a', '-F', '#{pane_pid}']);
    for (const pid of stdout.match(/\d+/g) ?? []) await box.run('sh', ['-c', `kill -KILL -${pid}`]);
    await box.run('tmux', ['kill-server']);
  });
  const settings = Object.entries(env).map(([name, value]) => (value === undefined ? `-u${name}` : `${name}=${value}`));
  const line = ['env', ...settings.sort(), ...command].map(shellWord).join(' ');
  await box.ok('tmux', ['new-session', '-d', '-x160', '-y40', `${line}; sleep 120`], { env: serverEnv, cwd });
  return {
    screen: async () => (await box.ok('tmux', ['capture-pane', '-p'])).stdout,
    type: (...keys) => box.ok('tmux', ['send-keys', ...keys]),
  };
}
