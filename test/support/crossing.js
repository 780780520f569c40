// Each kind of sign-in, crossed with ways to start, in a shell that exports a stranger's credentials.
import { describe, expect } from 'vitest';
import { account, consoleLogin, login } from './fixtures.js';
import { startAnthropic } from './mock-api.js';
import { changeSettings, changeState, closing, gateway, skipQuestions, test } from './test.js';
import { startTeammate } from './tmux.js';

const awsKeys = (...names) =>
  names.map((name) => `[${name}]\naws_access_key_id=${name.toUpperCase()}\naws_secret_access_key=made-up\n`).join('');

/** Each signs `work` in, and says what its requests must look like. `own` is a mock for an endpoint of its own. */
export const KINDS = {
  subscription({ box, dir }) {
    box.write(login('own-token'), dir);
    changeState(box, dir, { oauthAccount: account('me') });
    return { credential: 'own-token' };
  },
  Console({ box, dir }) {
    box.write(consoleLogin('own-token'), `${dir}/anthropic`);
    return { credential: 'own-token' };
  },
  async token({ box }) {
    await box.ccp('login work --token', { input: 'own-token\n' });
    return { credential: 'own-token' };
  },
  async 'key command'({ box }) {
    await box.ccp(['login', 'work', '--key-command', 'echo own-key']);
    return { credential: 'own-key' };
  },
  async gateway({ box, own }) {
    await box.ccp(['login', 'work', '--key-command', 'echo own-key', '--base-url', own.url, '--header', 'X-Team: own']);
    return { credential: 'own-key', at: own, team: 'own' };
  },
  async Bedrock({ box, own }) {
    await box.ccp(`login work --bedrock client --region eu-west-1 --base-url ${own.url}`);
    return { credential: 'CLIENT/eu-west-1', at: own, url: /^\/model\/eu\./ };
  },
  async Vertex({ box, dir, own }) {
    await box.ccp(`login work --vertex own-project --region europe-west1 --base-url ${own.url}`);
    changeSettings(box, dir, { env: { ...box.json(dir, 'settings.json').env, CLAUDE_CODE_SKIP_VERTEX_AUTH: '1' } });
    return { at: own, url: /^\/projects\/own-project\/locations\/europe-west1\// };
  },
  async shared({ box }) {
    box.write(login('own-token'), await box.create('owner'));
    await box.ccp('share work login --from owner');
    return { credential: 'own-token' };
  },
  async 'from the environment'({ box, own }) {
    await box.ccp('login work --from-env');
    return {
      credential: 'own-token',
      at: own,
      env: { ANTHROPIC_AUTH_TOKEN: 'own-token', ANTHROPIC_BASE_URL: own.url },
    };
  },
  'signed out': () => ({ isSignedOut: true }),
};

/** Every sort of credential, endpoint and region that a shell might export, and a `~/.claude` with more. */
export function strangerIn(box, { url }) {
  box.write({ '.aws/credentials': awsKeys('default', 'client', 'stranger') });
  box.write({ ...login('stranger-login'), 'settings.json': { apiKeyHelper: 'echo stranger-helper' } }, '.claude');
  for (const folder of ['.config/anthropic', 'stranger']) box.write(consoleLogin('stranger-console'), folder);
  return {
    ANTHROPIC_API_KEY: 'stranger-key',
    ANTHROPIC_AUTH_TOKEN: 'stranger-token',
    CLAUDE_CODE_OAUTH_TOKEN: 'stranger-oauth',
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_CUSTOM_HEADERS: 'X-Team: stranger',
    ANTHROPIC_MODEL: 'stranger-model',
    ANTHROPIC_CONFIG_DIR: box.path('stranger'),
    CLAUDE_SECURESTORAGE_CONFIG_DIR: box.path('.claude'),
    CLAUDE_CODE_USE_BEDROCK: '1',
    ANTHROPIC_BEDROCK_BASE_URL: url,
    AWS_BEARER_TOKEN_BEDROCK: 'stranger-bearer',
    AWS_PROFILE: 'stranger',
    AWS_ACCESS_KEY_ID: 'STRANGER',
    AWS_SECRET_ACCESS_KEY: 'made-up',
    AWS_REGION: 'ap-south-1',
    GOOGLE_CLOUD_PROJECT: 'stranger-project',
    CLOUD_ML_REGION: 'asia-east1',
    VERTEX_REGION_CLAUDE_5_6_OPUS: 'asia-east1',
  };
}

export async function setUp(box, kind) {
  const options = { reply: startTeammate };
  const [api, own, stranger] = [await closing(startAnthropic(box, options)), await gateway(options), await gateway()];
  const strangers = strangerIn(box, stranger);
  const dir = await box.create('work');
  skipQuestions(box, dir);
  const expected = await KINDS[kind]({ box, dir, own });
  // What the shell exports is this one kind's own sign-in. A stranger's is then only in tmux and in ~/.claude.
  const env = expected.env
    ? { ...Object.fromEntries(Object.keys(strangers).map((name) => [name])), ...expected.env }
    : strangers;
  return { box, dir, env, strangers, apis: [api, own, stranger], expected: { at: api, ...expected } };
}

export function expectOnlyOwn({ apis, expected: { credential, at, url = /\/v1\/messages/, team, isSignedOut } }) {
  const all = apis.flatMap(({ requests }) => requests);
  const messages = all.filter(({ isMessage }) => isMessage);
  expect([...new Set(all.flatMap(({ credentials }) => credentials))]).toEqual(credential ? [credential] : []);
  expect(messages.length > 0).toBe(!isSignedOut);
  expect(messages.filter((request) => !at.requests.includes(request)).map((request) => request.url)).toEqual([]);
  for (const request of messages) {
    expect([request.url, request.headers['x-team']]).toEqual([expect.stringMatching(url), team]);
    expect(request.body.model ?? '').not.toContain('stranger');
  }
}

/** Each way starts Claude in `work`, and returns once it has asked the model or given up. */
export function cross(ways) {
  describe.for(Object.keys(KINDS))('%s', (kind) => {
    test.for(Object.keys(ways))('by %s', async (way, { box }) => {
      const scene = await setUp(box, kind);
      await ways[way](scene);
      expectOnlyOwn(scene);
    });
  });
}
