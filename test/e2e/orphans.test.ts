// However ccp ends, what it started ends too.
import { describe, expect } from 'vitest';
import { startAnthropic } from '../support/mock-api.js';
import { closing, isRunning, NODES, sandbox, signedIn, test, untilAsked, untilPrinted } from '../support/test.js';
import { agentSdk, realClaude, repo } from '../support/tools.js';

const LOOP = { type: 'tool_use', name: 'Glob', input: { pattern: 'x' } };
const STREAM = '-p hello --output-format stream-json --verbose';

const claudesPid = async (box, dir) =>
  parseInt((await box.ok('sh', ['-c', `ls "$0"/dirs/*/sessions | grep json`, dir])).stdout);

describe.for(NODES)('on $runtime', ({ node }) => {
  async function setUp() {
    const box = sandbox({ node });
    const api = await closing(startAnthropic(box, { reply: () => LOOP }));
    await signedIn(box, 'work');
    await box.ccp('use work');
    await box.ccp('init bash');
    return { box, api, shim: `${box.store}/shims/claude` };
  }

  test.for(['', '--temp', '--token-ceiling 99999999', 'shim', 'library'])(
    'SIGKILL ends a looping Claude: %s',
    async (route) => {
      const { box, api, shim } = await setUp();
      const request = JSON.stringify({ ccp: {}, prompt: 'hello', pathToClaudeCodeExecutable: realClaude() });
      const child =
        route === 'library'
          ? box.start('node', [`${repo}/test/support/sdk-worker.js`, agentSdk(), `${repo}/dist/index.js`, request])
          : route === 'shim'
            ? box.start(shim, STREAM.split(' '))
            : box.start('ccp', `exec work ${route} -- ${STREAM}`.split(/ +/));
      await untilAsked(api, 'hello');
      const pid = await claudesPid(box, box.store);
      expect(isRunning(pid)).toBe(true);
      child.kill('SIGKILL');
      await expect.poll(() => isRunning(pid), { timeout: 10_000 }).toBe(false);
    },
  );

  test('so does one that ignores being asked', async () => {
    const { box } = await setUp();
    const child = box.start('ccp', ['exec', '--temp', '--', 'sh', '-c', 'trap "" TERM; echo $$; exec sleep 60']);
    await untilPrinted(child, '\n');
    child.kill('SIGKILL');
    await expect.poll(() => isRunning(parseInt(child.output.stdout)), { timeout: 10_000 }).toBe(false);
  });

  test('the shim becomes Claude, with its descriptors, ignored signals and odd arguments', async () => {
    const { box, shim } = await setUp();
    box.write({
      'stub/claude':
        '#!/bin/sh\necho $$ $NODE_OPTIONS $CCP_PLAN_FD; cat <&8; cat <&9; kill -HUP $$; printf %s "$2" | wc -c\n',
    });
    const line = `trap '' HUP; echo $$; exec "$0" -p "$(printf '\\377$(id)')" 8< <(echo eight) 9< <(echo nine)`;
    const env = { CCP_CLAUDE: box.path('stub/claude'), NODE_OPTIONS: '--no-such' };
    const [pid, ...rest] = (await box.ok('bash', ['-c', line, shim], { env })).stdout.trim().split(/\n */);
    expect(rest).toEqual([`${pid} --no-such`, 'eight', 'nine', '6']);
  });

  test('the shim deletes a private settings file afterwards', async () => {
    const { box, shim } = await setUp();
    box.write({
      'stub/claude': '#!/bin/sh\ncase $1 in --settings=/*) cat "${1#*=}"; exit 7; esac\n',
      'given.json': { env: { A: 'b' } },
    });
    await box.ccp(['login', 'work', '--key-command', 'echo key']);
    const args = ['-p', '--setting-sources=', '--settings', box.path('given.json')];
    const { code, stdout } = await box.run(shim, args, { env: { CCP_CLAUDE: box.path('stub/claude') } });
    expect([code, JSON.parse(stdout)]).toMatchObject([7, { apiKeyHelper: 'echo key', env: { A: 'b' } }]);
    expect((await box.ok('ls', [`${box.store}/scratch`])).stdout).toBe('');
  });
});
