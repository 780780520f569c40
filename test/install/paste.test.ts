import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePaste } from '../../src/install/paste.ts';
import { runs } from '../support/test.js';

const local = { command: 'run', args: ['--flag'] };
const json = JSON.stringify(local);
const url = 'https://example.com/mcp';
const http = { type: 'http', url };

test.for([
  ['one server with a name given', json, 'a', { a: local }],
  ['a name inside', '{"name": "a", "command": "run", "args": ["--flag"]}', undefined, { a: local }],
  ['one renamed', `{"mcpServers": {"x": ${json}}}`, 'a', { a: local }],
  ['one picked', `{"a": ${json}, "b": {"url": "${url}"}}`, 'b', { b: http }],
  ['a server that is named like a wrapper', `{"mcp": ${json}}`, undefined, { mcp: local }],
  ['a whole desktop file', `{"globalShortcut": "", "mcpServers": {"a": ${json}}}`, undefined, { a: local }],
  [
    "VS Code's settings",
    '{"mcp": {"servers": {"a": {"command": "run", "env": {"T": "${env:T}"}}}}}',
    undefined,
    { a: { command: 'run', env: { T: '${T}' } } },
  ],
  [
    'Zed',
    '{"context_servers": {"a": {"command": {"path": "run", "args": ["--flag"], "env": null}, "settings": {}}}}',
    undefined,
    { a: local },
  ],
  [
    'OpenCode',
    '{"mcp": {"a": {"type": "local", "command": ["run", "--flag"], "enabled": true}}}',
    undefined,
    { a: { type: 'stdio', ...local } },
  ],
  [
    'other names for a URL',
    `{"a": {"serverUrl": "${url}"}, "b": {"httpUrl": "${url}"}}`,
    undefined,
    { a: http, b: http },
  ],
  ['other names for http', `{"type": "streamableHttp", "url": "${url}"}`, 'a', { a: http }],
  ['an SSE address', '{"url": "https://example.com/sse"}', 'a', { a: { type: 'sse', url: 'https://example.com/sse' } }],
  [
    'numbers and booleans',
    '{"command": "run", "args": [8080], "env": {"DEBUG": true}}',
    'a',
    { a: { command: 'run', args: ['8080'], env: { DEBUG: 'true' } } },
  ],
  ["a shell's quotes", `'${json}'`, 'a', { a: local }],
  ['a fence among words', `Add this:\n\n\`\`\`jsonc\n"a": ${json}\n\`\`\`\nThen restart.`, undefined, { a: local }],
])('takes %s', ([, text, name, servers]) => {
  expect(parsePaste(text, 'It', name).servers).toEqual(servers);
});

test('says what it skips or leaves out', () => {
  const text = JSON.stringify({
    a: { ...local, disabled: false, autoApprove: ['x'], timeout: 60 },
    b: { ...local, disabled: true },
  });
  const notes = ['autoApprove', 'timeout', 'Skipped b'].map((word) => expect.stringContaining(word));
  expect(parsePaste(text, 'It')).toEqual({ servers: { a: local }, notes });
});

test.for(
  [
    [json, 'needs a name'],
    [`{"good": ${json}, "my server": ${json}}`, 'my server'],
    ['{"a": {"command": "run", "env": {"KEY": "${input:key}"}}}', 'input:key'],
    ['{"a": {"command": "run", "args": ["${workspaceFolder}"]}}', 'workspaceFolder'],
    ['{"a": {"type": "http", "url": "YOUR_URL"}}', 'url'],
    ['{"a": {"command": "run", "env": {"KEY": "<your-api-key>"}}}', 'placeholder in env.KEY'],
    ['{"a": {"command": "npx -y server"}}', 'Move them|inside its command'],
    [`{"a": {"command": "run", "url": "${url}"}}`, 'both'],
    [`{"a": ${json},\n"a": ${json}}`, 'line 2: "a" is given twice'],
    ['{“a”: {}}', 'curly'],
    ['{"a": {"command": "C:\\Users\\me"}}', 'backslash'],
    ['{\u00a0"a": {}}', 'no-break space'],
    [`{"a": ${json}, ...}`, 'left in from an example'],
    ['{"a": {"command": "SECRET', 'line 1'],
    ['{"mcpServers": {}}', 'no server'],
    [' \n', 'empty'],
    ['['.repeat(100_000), '64 levels'],
  ].map(([text, cause]) => ({ text, cause })),
)('refuses with "$cause"', ({ text, cause }) => {
  expect(() => parsePaste(text, 'It')).toThrow(new RegExp(`^(?!.*SECRET).*(${cause})`));
});

test('any servers come through any wrapping unchanged', () => {
  const text = fc
    .oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('```', '// x', '/* x */', ',}', "'", '"', '{'))
    .map((value) => `v${value}`);
  const server = fc.record({
    command: fc.constant('run'),
    args: fc.array(text, { minLength: 1 }),
    env: fc.record({ A: text }),
  });
  const servers = fc.dictionary(fc.stringMatching(/^s[\w-]{0,3}$/), server, { minKeys: 1 });
  const dressings = [
    (body) => body.slice(1, -1),
    (body) => body.replace(/([\]}"])\n/g, '$1,\n'),
    (body) => `// mine\n${body} /* end */`,
    (body) => `\`\`\`json\n${body}\n\`\`\``,
    (body) => `\n\n  ${body.replaceAll('\n', '\r\n')}\n\n`,
  ];
  const property = fc.property(
    servers,
    fc.constantFrom('', 'mcpServers', 'servers'),
    fc.subarray(dressings),
    (given, wrapper, chosen) => {
      const pasted = chosen.reduce(
        (body, dress) => dress(body),
        JSON.stringify(wrapper ? { [wrapper]: given } : given, null, 2),
      );
      expect(parsePaste(pasted, 'It').servers).toEqual(JSON.parse(JSON.stringify(given)));
    },
  );
  fc.assert(property, runs(500));
});
