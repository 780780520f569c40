// Reports what the official Agent SDK finds, as JSON. It runs inside a sandbox: sdk-worker.js SDK LIBRARY REQUEST
import { pathToFileURL } from 'node:url';

const [sdk, library, json] = process.argv.slice(2);
const { ccp, prompt, ...own } = JSON.parse(json);
const { query } = await import(pathToFileURL(sdk));
const options = { ...(ccp && (await (await import(pathToFileURL(library))).sdkOptions(ccp))), ...own };

if (prompt) {
  for await (const message of query({ prompt, options }))
    if (message.type === 'result') console.log(JSON.stringify(message.result));
} else {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  const silence = { [Symbol.asyncIterator]: () => ({ next: () => finished.then(() => ({ done: true })) }) };
  const session = query({ prompt: silence, options: { ...options, persistSession: false } });
  const { agents, commands } = await session.initializationResult();
  let servers = await session.mcpServerStatus();
  while (servers.some(({ status }) => status === 'pending')) servers = await session.mcpServerStatus();
  const { memoryFiles } = await session.getContextUsage({ detail: 'summary' });
  const { effective } = await session.getSettings();
  const { plugins } = await session.reloadPlugins();
  finish();
  for await (const message of session) void message;
  console.log(JSON.stringify({ agents, commands, servers, memoryFiles, settings: effective, plugins }));
}
