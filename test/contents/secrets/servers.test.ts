import { expect, test } from 'vitest';
import { withoutServerSecrets } from '../../../src/contents/secrets/servers.ts';

const RANDOM = 'a1B2c3D4e5F6g7H8i9J0k1';

test.for([
  [{ env: { TOKEN: 'x', ANYTHING: 'hunter2' } }, { env: { TOKEN: '${S_TOKEN}', ANYTHING: '${S_ANYTHING}' } }],
  [{ env: { TOKEN: '${TOKEN:-fallback}' } }, { env: { TOKEN: '${S_TOKEN}' } }],
  [{ env: { DB: 'postgres://me:pw@db/app' } }, { env: { DB: 'postgres://me:${S_PASSWORD}@db/app' } }],
  [
    { headers: { Authorization: 'Bearer x', 'X-Api-Key': 'y' } },
    { headers: { Authorization: 'Bearer ${S_AUTHORIZATION}', 'X-Api-Key': '${S_X_API_KEY}' } },
  ],
  [{ url: `https://h/${RANDOM}/mcp?api_key=x&v=2` }, { url: 'https://h/${S_URL_KEY}/mcp?api_key=${S_API_KEY}&v=2' }],
  [
    { args: ['jdbc:sqlserver://h:1433;user=sa;password=x', 'postgres://u:a/b@h/db', '-p', 'x'] },
    {
      args: [
        'jdbc:sqlserver://h:1433;user=sa;password=${S_PASSWORD}',
        'postgres://u:${S_PASSWORD_2}@h/db',
        '-p',
        '${S_PASSWORD}',
      ],
    },
  ],
  [{ url: 'https://token@h/mcp' }, { url: 'https://${S_PASSWORD}@h/mcp' }],
  [
    { args: ['--api-key', 'x', '--token=y', '-e', 'DB=z-1', RANDOM] },
    { args: ['--api-key', '${S_API_KEY}', '--token=${S_TOKEN}', '-e', 'DB=${S_DB}', '${S_ARGUMENT}'] },
  ],
  [
    { args: ['--header', 'Authorization: Bearer x', '--url=https://h?key=y'] },
    { args: ['--header', 'Authorization: Bearer ${S_AUTHORIZATION}', '--url=https://h?key=${S_KEY}'] },
  ],
  [{ args: ['--config', '{"apiKey":"x"}'] }, { args: ['--config', '${S_CONFIG}'] }],
])('%j', ([server, expected]) => {
  expect(withoutServerSecrets('s', server, [])).toEqual(expected);
});

test('what is plainly no secret stays', () => {
  const server = {
    command: 'npx',
    args: [
      '-y',
      '@scope/server-name@1.2.3',
      '--root',
      '/srv/notes',
      '--port=8080',
      'ghcr.io/acme/server:latest',
      '-e',
      'GITHUB_TOKEN',
      '--key-file',
      '/etc/key',
    ],
    env: { LOG: 'debug', PORT: '8080', DIR: '/srv', TOKEN: '${TOKEN}', API: 'https://example.com/v1' },
    headers: { Accept: 'application/json', Authorization: 'Bearer ${TOKEN}' },
  };
  expect(withoutServerSecrets('s', server, [])).toEqual(server);
});
