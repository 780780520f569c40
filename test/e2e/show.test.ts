import { describe, expect } from 'vitest';
import { hooksRun, loggingHook, server, serversStarted, serverStarts } from '../support/fixtures.js';
import { test } from '../support/source.js';
import { backdate, changeSettings, expectFailure, inTerminal, isRunning } from '../support/test.js';

describe('show', () => {
  test('fits a screen, and runs, sweeps and reveals nothing', async ({ box, api, source }) => {
    changeSettings(box, source, { apiKeyHelper: 'echo helper >> ~/hooks.log', cleanupPeriodDays: 1 });
    box.write(
      {
        '.claude/settings.json': { hooks: loggingHook('project') },
        '.mcp.json': { mcpServers: { proj: server('proj') } },
      },
      'project',
    );
    box.write(
      {
        'projects/p/0e1f.jsonl': '{}',
        'skills/manual/SKILL.md': '---\ndescription: x\ndisable-model-invocation: true\n---\nx',
      },
      source,
    );
    backdate(`${source}/projects/p/0e1f.jsonl`, 400);

    const shown = await box.ccpJson('show');
    expect(shown).toMatchObject({
      account: 'key command',
      settingSources: ['user', 'project', 'local'],
      contextTokens: expect.any(Number),
    });
    expect(shown.servers.map(({ name, from }) => `${from} ${name}`)).toEqual([
      'profile notes',
      'profile web',
      'profile script',
      'project proj',
      'plugin plugin:foo:srv',
    ]);
    expect(shown.skills).toContainEqual({ name: 'manual', from: 'profile' });
    const { stdout } = await inTerminal(box, 'ccp show', { env: { NO_COLOR: '1' } }).done;
    expect(stdout.split('\n').length).toBeLessThanOrEqual(24);
    expect(stdout + JSON.stringify(shown)).not.toContain('SECRET');
    expect([hooksRun(box), serversStarted(box), box.exists(source, 'projects/p/0e1f.jsonl')]).toEqual([[], [], true]);
    expect(api.requests.filter(({ url }) => url.includes('messages'))).toEqual([]);
    expectFailure(await box.tryCcp('show --setting-sources usr'), 2, 'usr');
  });

  test('--connect measures the servers, and leaves none running', async ({ box, source }) => {
    changeSettings(box, source, { hooks: loggingHook('own') });
    const { servers } = await box.ccpJson('show --connect');
    const byName = Object.fromEntries(servers.map((entry) => [entry.name, entry]));
    expect(byName).toMatchObject({
      notes: { status: 'connected', tools: 20 },
      web: { status: 'failed' },
      'plugin:foo:srv': { tools: 1, from: 'plugin' },
    });
    expect(byName.notes.tokens).toBeGreaterThan(10 * byName['plugin:foo:srv'].tokens);
    expect(JSON.stringify(servers)).not.toContain('SECRET');
    expect((await inTerminal(box, 'ccp show --connect').done).stdout).toContain('████████');
    expect([serverStarts(box).filter(({ pid }) => isRunning(pid)), hooksRun(box)]).toEqual([[], []]);
  });
});
