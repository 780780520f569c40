// What ccp is for, as lines of shell. The demo shows them, and the tests run them from each kind of install.
import { components, login, server, writeMarketplace } from './fixtures.js';

export const MAIN_JOB = [
  'ccp create work --from default',
  'ccp add-marketplace work ./market',
  'ccp install-plugin work foo@market',
  'ccp add-mcp work servers.json',
  "ccp login work --key-command 'echo made-up-key'",
  'ccp exec work -- claude -p hello',
  'ccp use work',
  'ccp exec -- claude -p hello',
  'ccp list',
  'ccp show',
];

/** A `default` with a made-up login and a skill, and a project with a marketplace and a server to add. */
export function furnishSample(box) {
  box.write({ ...login('made-up-token'), ...components('my') }, '.claude');
  box.write({ '.claude.json': { hasCompletedOnboarding: true, oauthAccount: { emailAddress: 'me@example.com' } } });
  writeMarketplace(box, 'project/market', ['foo']);
  box.write({ 'project/servers.json': { mcpServers: { notes: server('notes') } } });
}
