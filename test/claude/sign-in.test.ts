import { expect, test } from 'vitest';
import { inheritedSignIn, namesIn, signInOf, withSignIn } from '../../src/claude/sign-in.ts';

const BEDROCK = { CLAUDE_CODE_USE_BEDROCK: '1' };
const GATEWAY = { ANTHROPIC_BASE_URL: 'https://llm.example.com' };

test.for([
  [{ env: { AWS_PROFILE: 'dev', CLOUD_ML_REGION: 'x' } }, []],
  [
    { env: { ...BEDROCK, AWS_PROFILE: 'a', AWS_CA_BUNDLE: 'b', CLOUD_ML_REGION: 'x' } },
    ['CLAUDE_CODE_USE_BEDROCK', 'AWS_PROFILE'],
  ],
  [{ env: { CLAUDE_CODE_USE_BEDROCK: '0', AWS_PROFILE: 'dev' } }, ['CLAUDE_CODE_USE_BEDROCK']],
  [{ model: 'opus[1m]', fallbackModel: ['claude-sonnet-4-5-20250929'], env: GATEWAY }, ['ANTHROPIC_BASE_URL']],
  [
    { model: 'glm-4.6', modelOverrides: { opus: 'big' }, env: GATEWAY },
    ['model', 'modelOverrides', 'ANTHROPIC_BASE_URL'],
  ],
  [{ model: 'us.anthropic.claude-opus-4-1-v1:0', env: { ANTHROPIC_MODEL: 'opus' } }, ['model']],
  [{ customHeadersHelper: 'x', otelHeadersHelper: 'y', env: { ANTHROPIC_ADMIN_KEY: 'z' } }, ['customHeadersHelper']],
])('the sign-in of %j is %j', ([settings, names]) => {
  expect(namesIn(signInOf(settings))).toEqual(names);
});

test('of inherited variables, an unknown ANTHROPIC_ one goes, and a cloud one only with its provider', () => {
  const env = {
    ANTHROPIC_NEW_KEY: 'x',
    anthropic_api_key: 'x',
    ANTHROPIC_BETAS: 'x',
    ANTHROPIC_MODEL: 'opus',
    AWS_PROFILE: 'x',
  };
  expect(inheritedSignIn(env, {}).sort()).toEqual(['ANTHROPIC_NEW_KEY', 'anthropic_api_key']);
  expect(inheritedSignIn(env, { env: BEDROCK })).toContain('AWS_PROFILE');
});

test("a new provider does not sign in with what was the user's own", () => {
  const settings = { apiKeyHelper: 'old', env: { AWS_ACCESS_KEY_ID: 'own', EDITOR: 'vi' } };
  expect(withSignIn(settings, { env: BEDROCK })).toEqual({ env: { ...BEDROCK, EDITOR: 'vi' } });
  expect(withSignIn(settings, {})).toEqual({ env: settings.env });
});
