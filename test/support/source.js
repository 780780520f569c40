import { components, hook, instructions, login, server } from './fixtures.js';
import { changeSettings, test as base } from './test.js';

/** A `default` with a login, a plugin, servers with secrets, and a hook in its own directory. */
export const test = base.extend({
  source: async ({ box, market }, use) => {
    const dir = box.path('.claude');
    const mcpServers = {
      notes: { ...server('notes', 20), env: { TOKEN: 'SECRET' } },
      web: { type: 'http', url: 'http://127.0.0.1:9/mcp?key=SECRET', headers: { Authorization: 'Bearer SECRET' } },
      script: { command: 'sh', args: [`${dir}/hooks/a.sh`, '--token', 'SECRET'] },
    };
    box.write({ '.claude.json': { oauthAccount: { emailAddress: 'me@example.com' }, mcpServers } });
    box.write(
      {
        ...components('own'),
        ...instructions('own'),
        ...login('SECRET'),
        'hooks/a.sh': '#!/bin/sh\nls ~/.claude/hooks\n',
      },
      dir,
    );
    changeSettings(box, dir, {
      hooks: hook('~/.claude/hooks/a.sh >> ~/hooks.log'),
      env: { DB: 'SECRET' },
      permissions: { deny: ['Read(~/.claude/.credentials.json)'], allow: ['Read(~/.claude/hooks/**)'] },
    });
    await box.claude(undefined, `plugin marketplace add ${market.url}`);
    await box.claude(undefined, 'plugin install foo@market');
    await use(dir);
  },
});
