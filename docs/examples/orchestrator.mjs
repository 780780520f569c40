// Sorts tickets with a lean classifier, then has a worker look into each, in a throwaway copy of its profile.
// Run it with: node orchestrator.mjs 'first ticket' 'second ticket' …
import { query } from '@anthropic-ai/claude-agent-sdk';
import { sdkOptions, temporaryProfile } from 'ccp';

const AT_ONCE = 10;
const PATIENCE = Number(process.env.PATIENCE_SECONDS ?? 300) * 1000;

/** For each kind of ticket: the profile that pays, and what its worker may use. */
const TEAMS = {
  bug: { from: 'backend', masks: { onlyMcp: ['logs'], noPlugins: true }, tools: ['Read', 'Grep', 'ToolSearch'] },
  question: { from: 'support', masks: { noMcp: true }, tools: ['Read'] },
};

async function ask(prompt, options) {
  const abortController = new AbortController();
  const timer = setTimeout(() => abortController.abort(), PATIENCE);
  try {
    for await (const message of query({ prompt, options: { ...options, abortController } }))
      if (message.type === 'result') return message.result;
  } catch (error) {
    if (!abortController.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
  }
  return 'cancelled';
}

async function handle(ticket) {
  const kind = await ask(`Say "bug" or "question": ${ticket}`, await sdkOptions({ profile: 'triage', lean: true }));
  const { from, masks, tools } = kind.includes('bug') ? TEAMS.bug : TEAMS.question;
  const profile = await temporaryProfile({ from }); // On Node 24: await using profile = …
  try {
    return await ask(`Look into: ${ticket}`, { ...(await sdkOptions({ profile: profile.name, ...masks })), tools });
  } finally {
    await profile.remove();
  }
}

const tickets = process.argv.slice(2).values();
const work = async () => {
  for (const ticket of tickets) console.log(`${ticket}: ${await handle(ticket)}`);
};
await Promise.all(Array.from({ length: AT_ONCE }, work));
