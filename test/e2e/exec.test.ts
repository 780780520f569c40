import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { startAnthropic } from '../support/mock-api.js';
import {
  closing,
  expectFailure,
  inTerminal,
  NODES,
  runs,
  sandbox,
  signedIn,
  test,
  untilPrinted,
} from '../support/test.js';
import { realClaude } from '../support/tools.js';

const COUNTS_INTERRUPTS = `let n = 0;
process.on('SIGINT', () => n++ || setTimeout(() => { console.log('interrupts', n); process.exit(7); }, 400));
console.log('ready', process.stdin.isTTY, process.stdout.isTTY);
setInterval(() => {}, 1000);`;

describe.for(NODES)('exec is invisible on $runtime', ({ node }) => {
  async function setUp() {
    const box = sandbox({ node });
    await box.create('work');
    box.write({ 'project/child.js': COUNTS_INTERRUPTS });
    return box;
  }

  test('any arguments pass through, by exec and by the shim', async () => {
    const box = await setUp();
    await box.ccp('init bash');
    box.write({ 'fake/claude': `#!/bin/sh\nprintf '%s\\0' "$@"\n`, 'project/.ccprofile': 'work' });
    box.link('claude', box.path('fake/claude'));
    const odd = [
      '',
      ' ',
      '--',
      '--help',
      '-h',
      '--json',
      '--lean',
      '--env-file',
      '--env-file=x',
      '--version',
      'a=b',
      '$(id)',
      '*',
      '\n',
    ];
    const word = fc.oneof(
      fc.constantFrom(...odd),
      fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('\0')),
    );
    const passesThrough = async (args) => {
      const expected = args.map((arg) => `${arg}\0`).join('');
      expect((await box.ccp(['exec', 'work', '--', 'printf', '%s\\0', ...args])).stdout).toBe(expected);
      expect((await box.ok(`${box.store}/shims/claude`, args)).stdout).toBe(expected);
    };
    await fc.assert(fc.asyncProperty(fc.array(word, { minLength: 1 }), passesThrough), {
      ...runs(25),
      examples: [[odd]],
    });
  });

  test('streams and exit status', async () => {
    const box = await setUp();
    const result = await box.tryCcp(['exec', 'work', '--', 'sh', '-c', 'cat; echo err >&2; exit 42'], { input: 'in' });
    expect(result).toEqual({ code: 42, signal: null, stdout: 'in', stderr: 'err\n' });
    expect((await box.ok('bash', ['-c', 'ccp exec work -- cat <(echo a) /dev/fd/5 5< <(echo b)'])).stdout).toBe(
      'a\nb\n',
    );
  });

  test.for(['SIGTERM', 'SIGKILL', 'SIGPIPE'])('a child that dies of %s', async (signal) => {
    const box = await setUp();
    expect((await box.tryCcp(['exec', 'work', '--', 'sh', '-c', `kill -${signal.slice(3)} $$`])).signal).toBe(signal);
  });

  test('a reader that leaves early', async () => {
    const box = await setUp();
    const result = await box.ok('bash', ['-c', 'ccp exec work -- seq 1000000 | head -1; echo ${PIPESTATUS[0]}']);
    expect(result).toMatchObject({ stdout: '1\n141\n', stderr: '' });
  });

  test('Ctrl-C in a terminal is one SIGINT, which the child may survive', async () => {
    const terminal = inTerminal(await setUp(), 'exec ccp exec work -- node child.js');
    await untilPrinted(terminal, 'ready');
    terminal.stdin.write('\x03');
    const { code, stdout } = await terminal.done;
    expect(code).toBe(7);
    expect(stdout.replace(/.\[\d+m/g, '')).toMatch(/ready true true[^]*interrupts 1/);
  });

  test.for(['SIGTERM', 'SIGHUP', 'SIGINT'])('kill with %s reaches the child', async (signal) => {
    const box = await setUp();
    const script = `trap 'exit 9' ${signal.slice(3)}; echo ready; while :; do sleep 0.05; done`;
    const child = box.start('ccp', ['exec', 'work', '--', 'sh', '-c', script], { detached: true });
    await untilPrinted(child, 'ready');
    child.kill(signal);
    expect((await child.done).code).toBe(9);
  });

  test('126 and 127, as env has them', async () => {
    const box = await setUp();
    box.write({ 'project/text': 'x', 'project/a=b': '#!/bin/sh\necho ran\n', 'project/broken': '#!/no/such/shell\n' });
    expectFailure(await box.tryCcp('exec work -- nope'), 127, 'nope');
    expectFailure(await box.tryCcp('exec work -- ./text'), 126, './text');
    expectFailure(await box.tryCcp('exec work -- ./broken'), 127, 'broken');
    expect((await box.ccp('exec work -- ./a=b')).stdout).toBe('ran\n');
  });

  test("standard output is Claude's, byte for byte", async () => {
    const box = sandbox({ node });
    await closing(startAnthropic(box));
    await signedIn(box, 'work');
    box.write({ 'tee/claude': `#!/bin/sh\n'${realClaude()}' "$@" > ~/direct; cat ~/direct\n` });
    for (const options of ['', '--token-ceiling 1']) {
      const { stdout } = await box.ccp(`exec work ${options} -- claude -p hello --output-format json`, {
        env: { CCP_CLAUDE: box.path('tee/claude'), ANTHROPIC_API_KEY: 'x' },
      });
      expect(stdout).toBe(box.read('direct'));
      expect(JSON.parse(stdout).result).toBe('pong');
    }
  });
});

test('a claude that is only an alias is found, and with none the status is 127', async ({ box }) => {
  await box.create('work');
  box.link('claude');
  expectFailure(await box.tryCcp('exec work'), 127, 'npm install -g @anthropic-ai/claude-code');
  box.write({ '.claude/local/claude': '#!/bin/sh\necho "local $CCP_PROFILE"\n' });
  expect((await box.ccp('exec work')).stdout).toBe('local work\n');
});

test('a profile whose directory is gone does not start afresh', async ({ box }) => {
  await box.ok('rm', ['-r', await box.create('work')]);
  expectFailure(await box.tryCcp('exec work'), 125, 'is gone');
});
