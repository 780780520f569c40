// Builds the homes that the benchmark runs in.
import fs from 'node:fs';
import { createProfile } from '../dist/index.js';
import { hook, login, server, serveMarketplace } from '../test/support/fixtures.js';
import { startMockApi } from '../test/support/mock-api.js';
import { installPacked } from '../test/support/package.js';
import { Sandbox } from '../test/support/sandbox.js';
import { program } from '../test/support/tools.js';

const MB = 1_000_000;

export const SIZES = {
  small: { profiles: 10, files: 30, plugins: 10, state: 0.03 * MB, history: 2 * MB },
  heavy: { profiles: 50, files: 2000, plugins: 5, state: 2 * MB, history: 200 * MB },
  large: { profiles: 500, files: 20_000, plugins: 50, state: 20 * MB, history: 2000 * MB },
};

export const SERVERS = Object.fromEntries([0, 1, 2, 3, 4].map((n) => [`s${n}`, server(`s${n}`, 40)]));

const prose = (bytes) => 'Some words on how this is used, and when to prefer it. '.repeat(Math.ceil(bytes / 55));

function stateOf(bytes, name) {
  const entry = (n) => [
    `/projects/p${n}`,
    {
      allowedTools: [],
      mcpServers: {},
      hasTrustDialogAccepted: true,
      history: [1, 2, 3, 4].map((k) => ({ display: prose(100 * k), pastedContents: {} })),
    },
  ];
  const projects = Object.fromEntries(Array.from({ length: bytes / 1600 }, (_, n) => entry(n)));
  return {
    hasCompletedOnboarding: true,
    projects,
    oauthAccount: { emailAddress: `${name}@example.com` },
    mcpServers: SERVERS,
  };
}

const settingsOf = (name) => ({
  model: 'opus',
  env: { TEAM: name },
  hooks: hook('true', 'Stop'),
  permissions: {
    allow: Array.from({ length: 60 }, (_, n) => `Bash(tool${n} *)`),
    deny: ['Read(~/.claude/.credentials.json)'],
  },
});

/** Skills of twenty files each, of 0.2 to 20 kB. One in ten refers to its own folder. */
export function writeConfiguration(box, files, dir = '.claude') {
  for (let n = 0; n < files; n++) {
    const skill = `skills/skill-${Math.floor(n / 20)}`;
    const name =
      n % 20 === 0 ? 'SKILL.md' : `${['docs', 'scripts', 'data'][n % 3]}/file-${n}.${['md', 'sh', 'json'][n % 3]}`;
    box.write(
      {
        [`${skill}/${name}`]: `${prose(200 * 100 ** ((n % 7) / 6))}\n${n % 10 === 0 ? `~/.claude/${skill}/scripts\n` : ''}`,
      },
      dir,
    );
  }
}

export async function setUp({ profiles, files, plugins, state, history }) {
  const box = new Sandbox();
  // Over plain HTTP, since an extra certificate would slow every Node start and flatter each ratio.
  const api = await startMockApi();
  const pluginIds = Array.from({ length: plugins }, (_, n) => `plugin${n}@market`);
  const market = await serveMarketplace(
    box,
    pluginIds.map((id) => id.split('@')[0]),
  );
  const installed = await installPacked(box);
  box.link('ccs', `${import.meta.dirname}/peer/node_modules/.bin/ccs`);

  box.write({ ...login('default'), 'settings.json': settingsOf('default') }, '.claude');
  await box.claude(undefined, `plugin marketplace add ${market.url}`);
  for (const id of pluginIds) await box.claude(undefined, `plugin install ${id}`);
  writeConfiguration(box, files);
  box.write({ '.claude.json': stateOf(state, 'default') });
  const transcript = Buffer.from(prose(MB));
  for (let n = 0; n < history / MB; n++) box.write({ [`.claude/projects/p${n % 50}/${n}.jsonl`]: transcript });

  // One profile in a hundred has a state file as large as the source's.
  for (let n = 0; n < profiles - 1; n++) {
    const { dir } = await createProfile(`p${n}`, { env: box.env });
    const settings = { ...box.json(dir, 'settings.json'), ...settingsOf(`p${n}`) };
    box.write(
      {
        ...login(`p${n}`),
        'settings.json': settings,
        '.claude.json': stateOf(n % 100 === 0 ? state : 0.03 * MB, `p${n}`),
      },
      dir,
    );
  }
  for (const line of ['create work --from default --share login', 'use work', 'init bash']) await box.ccp(line);

  // For launches, a claude that exits at once, so that the figure is the launcher's own.
  fs.mkdirSync(box.path('stub'));
  fs.symlinkSync(program('true'), box.path('stub/claude'));
  const close = () => {
    for (const running of [api, market]) running.close();
    box.remove();
  };
  return { box, api, market, installed, pluginIds, stub: { PATH: `${box.path('stub')}:${box.bin}` }, close };
}
