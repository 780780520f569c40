// Claude configuration in which every part carries a tag, so a test can tell where it came from.
import fs from 'node:fs';
import path from 'node:path';
import { startGitServer } from './git-server.js';

const serverScript = path.join(import.meta.dirname, 'mcp-server.cjs');

export const server = (name, tools = 1) => ({ command: 'node', args: [serverScript, name, String(tools)] });
export const hook = (command, event = 'SessionStart') => ({ [event]: [{ hooks: [{ type: 'command', command }] }] });
export const loggingHook = (tag, event) => hook(`echo ${tag} >> "$HOME/hooks.log"`, event);

const lines = (box, file) => (box.exists(file) ? box.read(file).trim().split('\n') : []);
export const hooksRun = (box) => lines(box, 'hooks.log');
export const serverStarts = (box) => lines(box, 'servers.log').map((line) => JSON.parse(line));
export const serversStarted = (box) => [...new Set(serverStarts(box).map(({ name }) => name))].sort();

export function clearLogs(box) {
  for (const log of ['hooks.log', 'servers.log']) fs.rmSync(box.path(log), { force: true });
}

const markdown = (name) => `---\nname: ${name}\ndescription: About ${name}\n---\nBody of ${name}\n`;

export const components = (tag) => ({
  [`skills/${tag}-skill/SKILL.md`]: markdown(`${tag}-skill`),
  [`agents/${tag}-agent.md`]: markdown(`${tag}-agent`),
  [`commands/${tag}-command.md`]: markdown(`${tag}-command`),
});

export const instructions = (tag) => ({ 'CLAUDE.md': `${tag}-memory\n`, [`rules/${tag}.md`]: `${tag}-rule\n` });

/** A subscription login as Claude stores it, with a made-up token. */
export const login = (token) => ({
  '.credentials.json': {
    claudeAiOauth: {
      accessToken: token,
      refreshToken: `${token}-refresh`,
      expiresAt: 4102444800000,
      scopes: ['user:inference', 'user:profile'],
      subscriptionType: 'max',
    },
  },
});

/** Writes a marketplace whose plugins each have a skill, an agent, a command, a hook and a server. */
export function writeMarketplace(box, folder, plugins, { name = 'market', version = '1.0.0', dependencies = {} } = {}) {
  const entries = plugins.map((plugin) => ({ name: plugin, source: `./plugins/${plugin}` }));
  box.write({ '.claude-plugin/marketplace.json': { name, owner: { name: 'ccp' }, plugins: entries } }, folder);
  for (const plugin of plugins) {
    const files = {
      '.claude-plugin/plugin.json': { name: plugin, version, dependencies: dependencies[plugin] },
      'hooks/hooks.json': { hooks: hook(`echo "${plugin} ${version} \${CLAUDE_PLUGIN_ROOT}" >> "$HOME/hooks.log"`) },
      '.mcp.json': { mcpServers: { srv: server(`${plugin}-srv`) } },
      ...components(plugin),
    };
    box.write(files, path.join(folder, 'plugins', plugin));
  }
  return box.path(folder);
}

/** A git marketplace on loopback. Its repository has another name than the marketplace, as is common. */
export async function serveMarketplace(box, plugins, options) {
  const cwd = path.join(box.root, 'git/tools');
  const publish = async (version) => {
    writeMarketplace(box, cwd, plugins, { ...options, version });
    await box.ok('sh', ['-c', 'git init -q -b main && git add . && git commit -qm release'], { cwd });
  };
  await publish('1.0.0');
  const remote = await startGitServer(box, path.dirname(cwd));
  return { ...remote, url: remote.url('tools'), publish };
}

/** A Console login, as `/login` stores it in its own folder. */
export const consoleLogin = (token, email = `${token}@example.com`) => ({
  'configs/default.json': {
    version: '1.0',
    organization_id: 'org-console',
    authentication: { type: 'user_oauth', client_id: '41077d10-94b8-4194-be48-d251e9eb21b4' },
    created_by: 'claude-code',
  },
  'credentials/default.json': {
    version: '1.0',
    type: 'oauth_token',
    access_token: token,
    expires_at: 4102444800,
    organization_uuid: 'org-console',
    account_email: email,
    created_by: 'claude-code',
  },
});

export const account = (person, organization = 'Acme') => ({
  accountUuid: `id-${person}`,
  emailAddress: `${person}@example.com`,
  organizationUuid: `id-${organization}`,
  organizationName: organization,
});

/** `old/node`, which says that it is Node 16. */
export const oldNode = (box) => ({
  'old/version.cjs':
    "Object.defineProperty(process.versions, 'node', { value: '16.20.0' }); delete process.getBuiltinModule;",
  'old/node': `#!/bin/sh\nexec '${process.execPath}' --require '${box.path('old/version.cjs')}' "$@"\n`,
});
