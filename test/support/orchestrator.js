// The manual's orchestrator, with its three profiles and a mock that answers as a model would.
import fs from 'node:fs';
import path from 'node:path';
import { login, server } from './fixtures.js';
import { startAnthropic } from './mock-api.js';
import { agentSdk, repo } from './tools.js';

/** A worker on a slow ticket never gets its answer. */
function reply({ raw }) {
  if (raw.includes('Look into: slow')) return new Promise(() => {});
  return { type: 'text', text: raw.includes('Look into') ? 'solved' : /crash-\d/.test(raw) ? 'bug' : 'question' };
}

export async function setUpOrchestrator(box) {
  const api = await startAnthropic(box, { reply });
  for (const name of ['triage', 'backend', 'support']) {
    const mcpServers = { logs: server('logs', 2), other: server('other', 2) };
    box.write({ ...login(`token-${name}`), '.claude.json': { mcpServers } }, await box.create(name));
  }
  box.write(
    {
      'orchestrator.mjs': fs.readFileSync(`${repo}/docs/examples/orchestrator.mjs`),
      'node_modules/@anthropic-ai/.keep': '',
    },
    'project',
  );
  fs.symlinkSync(repo, box.path('project/node_modules/ccp'));
  fs.symlinkSync(path.dirname(agentSdk()), box.path('project/node_modules/@anthropic-ai/claude-agent-sdk'));
  return api;
}

/** Half are bugs, and one in five is slow. */
export const tickets = (count) =>
  Array.from({ length: count }, (_, n) => `${n % 5 === 0 ? 'slow-' : ''}${n % 2 ? 'crash' : 'howto'}-${n}`);
