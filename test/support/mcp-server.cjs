// A stdio MCP server: mcp-server.cjs NAME [TOOL_COUNT]. It logs each start to ~/servers.log.
const fs = require('node:fs');
const readline = require('node:readline');

const [name = 'sample', count = '1'] = process.argv.slice(2);
fs.appendFileSync(
  `${process.env.HOME}/servers.log`,
  `${JSON.stringify({ name, pid: process.pid, token: process.env.TOKEN })}\n`,
);

const tools = Array.from({ length: Number(count) }, (_, index) => ({
  name: `tool${index}`,
  description: `Looks up record ${index} in ${name}. ${'It returns the matching rows and says where each came from. '.repeat(10)}`,
  inputSchema: { type: 'object', properties: { query: { type: 'string', description: 'What to look for' } } },
}));

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name, version: '1.0.0' },
  }),
  'tools/list': () => ({ tools }),
  'tools/call': () => ({ content: [{ type: 'text', text: `answer from ${name}` }] }),
};

readline.createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answer =
    method in results ? { result: results[method](params) } : { error: { code: -32601, message: 'Method not found' } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n`);
});
