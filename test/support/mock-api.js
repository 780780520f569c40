// A Messages API on loopback, as Anthropic and the cloud providers serve it. It records what reached it, and with which credential.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import { crc32 } from 'node:zlib';
import { generate } from 'selfsigned';

/** What a sign-in code is exchanged for, unless a test changes `login`. */
const LOGIN = {
  access_token: 'token-from-login',
  refresh_token: 'refresh-from-login',
  expires_in: 86_400,
  scope: 'user:inference user:profile',
  account: { uuid: 'made-up', email_address: 'someone@example.com' },
  organization: { uuid: 'made-up' },
};

/** `reply` gets each request and returns the content block to answer with. */
export async function startMockApi({
  usage = {},
  headers: added,
  connectors,
  reply = () => ({ type: 'text', text: 'pong' }),
} = {}) {
  const requests = [];
  const login = structuredClone(LOGIN);
  const server = http.createServer(async (incoming, response) => {
    const { url, headers } = incoming;
    const raw = await text(incoming).catch(() => undefined);
    // Its sender was killed.
    if (raw === undefined) return;
    // Of an AWS signature, the key's id and the region.
    const signed = headers.authorization?.replace(/^Bearer |^AWS4\S+ Credential=(\w+\/)\d+\/([\w-]+).*/, '$1$2');
    const credentials = [headers['x-api-key'], signed].filter(Boolean);
    const sendJson = (value) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (url.endsWith('/oauth/token')) return sendJson(login);
    if (connectors && url.startsWith('/v1/mcp_servers'))
      return sendJson({
        data: connectors.map((name) => ({
          type: 'mcp_server',
          id: name,
          display_name: name,
          url: 'http://127.0.0.1:9',
        })),
      });
    const isMessage = /(\/v1\/messages|\/invoke(-with-response-stream)?|:(streamR|r)awPredict)(\?|$)/.test(url);
    if (!isMessage && credentials.length === 0) return response.writeHead(404).end();

    const body = raw ? JSON.parse(raw) : {};
    const request = { url, headers, credentials, raw, bytes: Buffer.byteLength(raw), body, isMessage };
    requests.push(request);
    if (!isMessage) return response.writeHead(404).end();
    const answer = events(body.model ?? 'model', await reply(request), usage);
    if (/(invoke|:rawPredict)$/.test(url))
      return sendJson({ ...answer[0].message, content: [{ type: 'text', text: 'pong' }] });
    const isBedrock = url.endsWith('response-stream');
    const type = isBedrock ? 'application/vnd.amazon.eventstream' : 'text/event-stream';
    response.writeHead(200, { 'content-type': type, ...added });
    for (const event of answer)
      response.write(isBedrock ? bedrockFrame(event) : `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    server,
    requests,
    login,
    credentials: () => [...new Set(requests.flatMap((request) => request.credentials))],
    close: () => server.close().closeAllConnections(),
  };
}

const HOSTS = ['api.anthropic.com', 'platform.claude.com', 'acme.services.ai.azure.com'];

const makeCertificate = () =>
  generate([{ name: 'commonName', value: HOSTS[0] }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - 86_400_000),
    extensions: [
      { name: 'basicConstraints', cA: true },
      { name: 'subjectAltName', altNames: HOSTS.map((value) => ({ type: 2, value })) },
    ],
  });

/**
 * Makes a mock stand in for Claude's built-in endpoint throughout a sandbox. It acts as the HTTPS
 * proxy and answers every tunnel itself, so profiles need no endpoint setting and nothing leaves loopback.
 */
export async function startAnthropic(box, options) {
  const api = await startMockApi(options);
  const { private: key, cert } = await makeCertificate();
  box.write({ 'api.pem': cert }, box.root);
  const secure = tls.createServer({ key, cert });
  secure.on('secureConnection', (socket) => api.server.emit('connection', socket));
  api.server.on('connect', (_request, socket) => {
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    secure.emit('connection', socket);
  });
  Object.assign(box.env, { HTTPS_PROXY: api.url, NODE_EXTRA_CA_CERTS: box.path(box.root, 'api.pem') });
  return api;
}

/** AWS's event stream: lengths, headers and payload, each part with a checksum. */
function bedrockFrame(event) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const summed = (...parts) => Buffer.concat([...parts, word(crc32(Buffer.concat(parts)))]);
  const header = ([name, value]) => [name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)];
  const headers = Buffer.from(Object.entries({ ':event-type': 'chunk', ':message-type': 'event' }).flatMap(header));
  const payload = Buffer.from(JSON.stringify({ bytes: Buffer.from(JSON.stringify(event)).toString('base64') }));
  return summed(summed(word(16 + headers.length + payload.length), word(headers.length)), headers, payload);
}

let messages = 0;

function events(model, block, usage) {
  const isTool = block.type === 'tool_use';
  const id = `msg_${++messages}`;
  return [
    {
      type: 'message_start',
      message: {
        id,
        type: 'message',
        role: 'assistant',
        model,
        content: [],
        usage: { input_tokens: 10, output_tokens: 1, ...usage },
      },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: isTool ? { ...block, id: `toolu_${id}`, input: {} } : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: isTool
        ? { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }
        : { type: 'text_delta', text: block.text },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: isTool ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ];
}

/** A `reply` that calls one tool, then ends the turn once it has the result. */
export const callTool = (name, input) => (request) =>
  request.raw.includes('"tool_result"') ? { type: 'text', text: 'done' } : { type: 'tool_use', name, input };
